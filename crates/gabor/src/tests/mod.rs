mod convolution;
mod kernels;
mod properties;
mod refusals;

use gaborface_tensor::{Image, Size};

/// Seeded noise from −1 to 1.
fn noise(width: usize, height: usize) -> Image<f32> {
    let mut random = fastrand::Rng::with_seed((width * 1000 + height) as u64);
    Image::from_fn(Size::new(width, height), |_, _| 2.0 * random.f32() - 1.0)
}

impl crate::bank::Bank {
    /// The same bank on another instruction set.
    fn on(&self, arch: gaborface_tensor::simd::Arch) -> Self {
        let mut bank = self.clone();
        bank.arch = arch;
        bank
    }
}
