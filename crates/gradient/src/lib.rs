//! Rectified oriented derivatives of an image, averaged in cells.
//!
//! Unlike the modulus of a Gabor filter, they keep the sign of the contrast: a dark line is not a
//! bright one. With u = (cos θ, sin θ), x to the right and y down:
//!
//! | [`Order`] | Channel k, of n | Responds to |
//! |---|---|---|
//! | edges | max(0, ∇I·u − ‖∇I‖ cos δ) / (1 − cos δ), with θ = k δ and δ = 2π / n | the image brightening towards θ, give or take δ: a histogram of oriented gradients |
//! | lines | max(0, ±∂²I/∂u²), with θ = 2π k / n; + for k < n / 2 | a dark line across θ (+), or a bright one (−) |
//!
//! Edges use central differences. Lines use second differences of the image after a 5×5 binomial
//! blur. The image's edge pixels repeat outside it. The output is one map for each channel, row by
//! row. Pixels beyond the last whole cell are left out.
//!
//! ```
//! use gaborface_gradient::{GradientParams, GradientPlan, Image, Order, Size};
//!
//! // The image brightens downward by 3 a pixel, which is the second of four directions.
//! let ramp = Image::from_fn(Size::new(4, 12), |_, y| 3 * y as u8);
//! let params = GradientParams::new(Order::Edges, 4, 4);
//! let maps = GradientPlan::new(params, ramp.size())?.extract(ramp.view())?;
//! let middle_cell: Vec<f32> = maps.chunks(3).map(|map| map[1].round()).collect();
//! assert_eq!(middle_cell, [0.0, 3.0, 0.0, 0.0]);
//! # Ok::<(), gaborface_gradient::GradientError>(())
//! ```

mod derivatives;
mod plan;

pub use gaborface_tensor::{Image, ImageView, Pixel, ShapeError, Size};
pub use plan::{GradientParams, GradientPlan, Order};

/// The maps of one image. For many images of one size, keep a [`GradientPlan`].
pub fn gradient_maps<T: Pixel>(
    image: ImageView<'_, T>,
    params: GradientParams,
) -> Result<Vec<f32>, GradientError> {
    GradientPlan::new(params, image.size())?.extract(image)
}

/// Why derivatives could not be taken.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GradientError {
    /// The number of channels is odd or out of range.
    #[error("{0} channels were asked for; give an even number from 4 to 64")]
    Channels(usize),
    /// No whole cell fits in the image.
    #[error("a cell of {cell} pixels does not fit a {size} image; use a cell from 1 to its side")]
    Cell {
        /// The side of a cell.
        cell: usize,
        /// The image's size.
        size: Size,
    },
    /// The image is not of the plan's size.
    #[error("the image is {found} but the plan is for {expected}; resize it or make another plan")]
    Size {
        /// The plan's size.
        expected: Size,
        /// The image's size.
        found: Size,
    },
    /// A pixel is NaN or infinite, or too large to square.
    #[error("a pixel is NaN, infinite or too large; repair or rescale the image")]
    NotFinite,
}
