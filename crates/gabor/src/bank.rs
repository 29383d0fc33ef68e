//! What all plans share: the checks, and the cheaper route for each scale.

use std::fmt;
use std::sync::Arc;

use gaborface_tensor::simd::{self, Arch};
use gaborface_tensor::{ImageView, Pixel, Size};
use pulp::{Simd, WithSimd};

use crate::direct::Direct;
use crate::lattice::Lattice;
use crate::polyphase::Polyphase;
use crate::sink::{Output, Sink};
use crate::spectral::Spectral;
use crate::wavelet::Scale;
use crate::{GaborError, Scratch, Wavelet};

const MAX_SIDE: usize = 65_535;
const MAX_PIXELS: usize = 200_000_000;
const MAX_OUTPUT: usize = 1 << 31;
/// Between this and its reciprocal, squared responses stay within the range of `f32`.
const MAX_VALUE: f32 = 1e12;

/// The grey level that stands at zero, like the outside of the image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Zero,
    Mean,
}

/// How one scale is filtered.
pub(crate) enum Route {
    Direct(Direct),
    Spectral(Spectral),
}

#[derive(Clone)]
pub(crate) struct Bank {
    pub wavelet: Wavelet,
    pub size: Size,
    /// The size of each output map.
    pub grid: Size,
    pub arch: Arch,
    pub scales: Arc<[(Lattice, Route)]>,
}

impl Bank {
    /// A bank whose scales are evaluated on `lattice(scale)`. All must have the same cells.
    pub fn new(
        wavelet: Wavelet,
        size: Size,
        lattice: impl Fn(&Scale) -> Result<Lattice, GaborError>,
    ) -> Result<Self, GaborError> {
        wavelet.validate()?;
        if size.is_empty() {
            return Err(GaborError::Empty);
        }
        let with_lattice = |scale| Ok((scale, lattice(&scale)?));
        let scales: Vec<_> = wavelet.each_scale().map(with_lattice).collect::<Result<_, _>>()?;
        let grid = scales[0].1.cells;
        if size.width.max(size.height) > MAX_SIDE
            || size.area() > MAX_PIXELS
            || grid.area().saturating_mul(wavelet.filters()) > MAX_OUTPUT
        {
            return Err(GaborError::TooLarge { size });
        }
        let route = |&(scale, lattice): &(Scale, Lattice)| {
            let spectral = Spectral::new(scale, lattice, size);
            if spectral.cost() < Direct::cost(&scale, &lattice) {
                return (lattice, Route::Spectral(spectral));
            }
            // Scales with one step share a layout, so that the image is stored once for them all.
            let peers = scales.iter().filter(|(_, other)| other.step == lattice.step);
            let radius = peers.fold(0, |radius, (peer, _)| peer.radius().max(radius));
            let layout = Polyphase::new(size, lattice.step, radius);
            (lattice, Route::Direct(Direct::new(&scale, lattice, layout)))
        };
        let scales = scales.iter().map(route).collect();
        Ok(Self { wavelet, size, grid, arch: simd::arch(), scales })
    }

    pub fn output_len(&self) -> usize {
        self.wavelet.filters() * self.grid.area()
    }

    pub fn steps(&self) -> impl Iterator<Item = usize> {
        self.scales.iter().map(|(lattice, _)| lattice.step)
    }

    pub fn run<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        origin: Origin,
        scratch: &mut Scratch,
        out: Output<'_>,
    ) -> Result<(), GaborError> {
        check_length(self.output_len(), out.len())?;
        if image.size().is_empty() {
            return Err(GaborError::Empty);
        }
        if image.size() != self.size {
            return Err(GaborError::WrongSize { expected: self.size, found: image.size() });
        }
        let pixels = scratch.pixels.take(self.size.area());
        for (floats, row) in pixels.chunks_exact_mut(self.size.width).zip(image.rows()) {
            floats.iter_mut().zip(row).for_each(|(float, pixel)| *float = pixel.to_f32());
        }
        self.filter(origin, scratch, out)
    }

    /// Brings each run of `len` values to mean 0 and variance 1.
    pub fn standardise(&self, values: &mut [f32], len: usize) {
        gaborface_tensor::simd::vectorised(
            self.arch,
            #[inline(always)]
            || {
                for run in values.chunks_exact_mut(len) {
                    simd::standardise(run);
                }
            },
        );
    }

    /// Not generic, so that the kernels are compiled once, in this crate.
    fn filter(
        &self,
        origin: Origin,
        scratch: &mut Scratch,
        out: Output<'_>,
    ) -> Result<(), GaborError> {
        self.arch.dispatch(Job { bank: self, origin, scratch, out })
    }
}

impl fmt::Debug for Bank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { wavelet, size, grid, .. } = self;
        write!(f, "{wavelet:?} from {size} to {grid}")
    }
}

pub(crate) fn check_length(expected: usize, found: usize) -> Result<(), GaborError> {
    if expected == found { Ok(()) } else { Err(GaborError::OutputLength { expected, found }) }
}

struct Job<'a, 'out> {
    bank: &'a Bank,
    origin: Origin,
    scratch: &'a mut Scratch,
    out: Output<'out>,
}

impl WithSimd for Job<'_, '_> {
    type Output = Result<(), GaborError>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { bank, origin, scratch, mut out } = self;
        let pixels = scratch.pixels.take(bank.size.area());
        check_values(pixels)?;
        if origin == Origin::Mean {
            subtract_mean(pixels, bank.size.width);
        }
        let filters = bank.wavelet.orientations;
        let mut layout = None;
        for (index, (lattice, route)) in bank.scales.iter().enumerate() {
            let maps = out.skip(index * filters * bank.grid.area());
            let mut sink = Sink::new(*lattice, filters, maps, &mut scratch.sums);
            match route {
                Route::Direct(direct) => {
                    let stored = scratch.stored.take(direct.layout.len());
                    if layout.replace(direct.layout) != Some(direct.layout) {
                        direct.layout.store(pixels, stored);
                    }
                    direct.run(simd, stored, &mut scratch.work, &mut sink);
                }
                Route::Spectral(spectral) => {
                    spectral.run(simd, pixels, &mut scratch.work, &mut sink)
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn check_values(pixels: &[f32]) -> Result<(), GaborError> {
    // No early exit, so that the loop vectorises.
    if !pixels.iter().fold(true, |all, pixel| all & (pixel.abs() <= MAX_VALUE)) {
        return Err(GaborError::NonFinite);
    }
    if pixels.iter().all(|pixel| (pixel - pixels[0]).abs() < MAX_VALUE.recip()) {
        return Err(GaborError::Flat);
    }
    Ok(())
}

#[inline(always)]
fn subtract_mean(pixels: &mut [f32], width: usize) {
    let mut total = 0.0;
    for row in pixels.chunks_exact(width) {
        total += f64::from(simd::sum_by(row, |pixel| pixel));
    }
    let mean = (total / pixels.len() as f64) as f32;
    for pixel in pixels {
        *pixel -= mean;
    }
}
