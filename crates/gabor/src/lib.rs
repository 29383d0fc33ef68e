//! Straight and curvature Gabor filter banks, and the features made from them.
//!
//! With x to the right and y down, the kernel of wave number k and orientation φ is
//!
//! ```text
//! ψ(x, y) = k²/σ² · exp(−k² (u² + v²) / 2σ²) · (exp(iku) − exp(−σ²/2))
//!       v = −x sin φ + y cos φ
//!       u =  x cos φ + y sin φ + c v²
//! ```
//!
//! Tan and Triggs (2007) use straight kernels, with c = 0; Arar, Gao, Ekenel and Akarun (2012)
//! curve them. A [`Wavelet`] holds σ, c and the values of k and φ. Its filters are numbered by scale,
//! finest first, and then by orientation.
//!
//! The papers leave three things open. Here a kernel is cut to a square that reaches three envelope
//! widths, 3σ/k, each way; the image is zero outside; and filtering is convolution, not correlation.
//! For whole maps, any list of [`GaborKernel`]s and any [`Border`] will do, in the terms of OpenCV
//! and scikit-image.
//!
//! | Plan | Gives, for each filter |
//! |---|---|
//! | [`MapPlan`] | the complex response, or its modulus, at every pixel |
//! | [`FilterPlan`] | the real response at every pixel |
//! | [`FeaturePlan`] | the modulus at every n-th pixel, standardised |
//! | [`PoolPlan`] | the mean modulus in each cell |
//! | [`BlockPlan`] | those means, gathered into standardised blocks |
//!
//! Threads share a plan, and each holds its own [`Scratch`].
//!
//! ```
//! use gaborface_gabor::{Image, PoolPlan, Pooling, Size, Wavelet};
//!
//! // Upright stripes with a period of 8 pixels: k = π/4, the third scale, and φ = 0.
//! let size = Size::new(64, 64);
//! let stripes = Image::from_fn(size, |x, _| if x % 8 < 4 { 1.0f32 } else { -1.0 });
//! let one_cell = Pooling::default().with_cell(64);
//! let means = PoolPlan::new(Wavelet::default(), size, one_cell)?.extract(stripes.view())?;
//! let strongest = (0..40).max_by(|&a, &b| means[a].total_cmp(&means[b]));
//! assert_eq!(strongest, Some(2 * 8));
//! # Ok::<(), gaborface_gabor::GaborError>(())
//! ```

mod bank;
mod blocks;
mod direct;
mod error;
mod features;
mod filter;
mod fir;
mod hybrid;
mod kernel;
mod lattice;
mod maps;
mod parts;
mod polyphase;
mod pool;
mod quadrant;
mod scale;
mod scratch;
mod sink;
mod spectral;
#[cfg(test)]
mod tests;
mod wavelet;

pub use blocks::{BlockPlan, Blocks};
pub use error::GaborError;
pub use features::{FeaturePlan, gabor_features};
pub use filter::{FilterPlan, gabor_filter};
pub use gaborface_tensor::{Border, Image, ImageView, Pixel, ShapeError, Size};
pub use kernel::GaborKernel;
pub use maps::{MapPlan, gabor_maps};
pub use pool::{Density, PoolPlan, Pooling};
pub use rustfft::num_complex::Complex32;
pub use scratch::Scratch;
pub use wavelet::Wavelet;
