mod convolution;
mod kernels;
mod properties;
mod refusals;

use gaborface_tensor::simd::{self, Arch};
use gaborface_tensor::{Image, Size};

use crate::bank::{Bank, Route, Stage};
use crate::hybrid::Hybrid;
use crate::polyphase::Polyphase;
use crate::spectral::Spectral;

/// Seeded noise from −1 to 1.
fn noise(width: usize, height: usize) -> Image<f32> {
    let mut random = fastrand::Rng::with_seed((width * 1000 + height) as u64);
    Image::from_fn(Size::new(width, height), |_, _| 2.0 * random.f32() - 1.0)
}

/// An instruction set, and a route to take in place of the cheapest.
type Way = (Arch, Option<fn(&Stage, Size) -> Route>);

/// Each instruction set with each route. The direct one is the cheapest for small kernels.
fn ways() -> impl Iterator<Item = (String, Way)> {
    let hybrid: fn(&Stage, Size) -> Route = |Stage { scale, lattice, .. }, size| {
        let layout = Polyphase::new(lattice.extended(size), lattice.step, scale.radius());
        Route::Hybrid(Hybrid::new(scale.clone(), *lattice, layout))
    };
    let spectral: fn(&Stage, Size) -> Route =
        |stage, size| Route::Spectral(Spectral::new(stage.scale.clone(), stage.lattice, size));
    let routes = [("cheapest", None), ("hybrid", Some(hybrid)), ("spectral", Some(spectral))];
    simd::available().into_iter().flat_map(move |(set, arch)| {
        routes.map(|(name, route)| (format!("{set}, {name}"), (arch, route)))
    })
}

impl Bank {
    /// The same bank, run in another way.
    fn on(&self, (arch, route): Way) -> Self {
        let mut bank = self.clone();
        bank.arch = arch;
        if let Some(route) = route {
            let rerouted = |stage: &Stage| Stage {
                scale: stage.scale.clone(),
                lattice: stage.lattice,
                route: route(stage, self.size),
            };
            bank.stages = self.stages.iter().map(rerouted).collect();
        }
        bank
    }
}
