//! Local DCT features, the second feature set of Arar, Gao, Ekenel and Akarun (2012).
//!
//! The image is cut into blocks of N×N pixels, and each gets the orthonormal DCT-II
//!
//! C(u, v) = a(u) a(v) Σ I(x, y) cos((2x + 1) uπ / 2N) cos((2y + 1) vπ / 2N),
//!
//! with a(0) = √(1/N) and a(u) = √(2/N) otherwise. Coefficients are taken in JPEG's zig-zag order:
//! (u, v) = (0, 0), (1, 0), (0, 1), (0, 2), (1, 1), (2, 0), …, with u across and v down.
//!
//! Blocks are grouped into regions, so that each region can have its own classifier. The output
//! holds the regions row by row, each region's blocks row by row, and each block's coefficients.
//! An image that is not a whole number of regions is extended by repeating its edges.
//!
//! A [`DctNormaliser`] then divides each coefficient by its deviation over all training blocks, and
//! scales each block to unit length.
//!
//! ```
//! use gaborface_dct::{DctNormaliser, DctParams, DctPlan, Image, MatrixView, Size};
//!
//! let face = Image::from_fn(Size::new(128, 160), |x, y| (x * y % 251) as u8);
//! let plan = DctPlan::new(DctParams::default(), face.size())?;
//! assert_eq!((plan.regions(), plan.region_len()), (20, 16 * 10));
//!
//! let mut features = plan.extract(face.view())?;
//! let normaliser = DctNormaliser::fit(plan.params(), MatrixView::from_row(&features))?;
//! normaliser.apply(&mut features)?;
//! let first_block: f32 = features[..10].iter().map(|value| value * value).sum();
//! assert!((first_block - 1.0).abs() < 1e-6);
//! # Ok::<(), gaborface_dct::DctError>(())
//! ```

mod error;
mod normaliser;
mod plan;
#[cfg(test)]
mod tests;
mod transform;

pub use error::DctError;
pub use gaborface_tensor::{
    Fit, Image, ImageView, Matrix, MatrixView, Pixel, ShapeError, Size, Transform,
};
pub use normaliser::DctNormaliser;
pub use plan::{DctParams, DctPlan, DctScratch, dct_features};
