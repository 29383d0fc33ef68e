use gaborface_tensor::Size;

use crate::mapping::MAX_UNGROUPED_POINTS;
use crate::operator::{POINTS, RADII};
use crate::plan::MAX_VALUES;

/// Why local binary patterns could not be computed or compared.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LbpError {
    /// The number of points does not fit a code.
    #[error("LBP cannot use {0} points; choose from {min} to {max}", min = POINTS.start(), max = POINTS.end())]
    Points(u32),
    /// The radius is out of range.
    #[error("LBP cannot use a radius of {0}; choose from {min} to {max} px", min = RADII.start(), max = RADII.end())]
    Radius(f32),
    /// The circle of [`local_binary_pattern`](crate::local_binary_pattern) is out of range.
    #[error(
        "LBP cannot use {points} points at a radius of {radius}; choose from 1 to {most} points, and from 0 to {widest} px",
        most = POINTS.end(),
        widest = RADII.end()
    )]
    Circle {
        /// The points that were asked for.
        points: u32,
        /// The radius that was asked for.
        radius: f64,
    },
    /// No method has this name.
    #[error("there is no LBP method `{0}`; choose default, ror, uniform, nri_uniform or var")]
    Method(String),
    /// The threshold of ternary patterns is not a positive number.
    #[error("ternary patterns cannot use a threshold of {0}; make it finite and above 0")]
    Threshold(f32),
    /// A grid has no cells, or its cells would have no pixels.
    #[error(
        "a grid of {grid} cells does not fit inside the border of a {size} image; use from 1 cell to 1 a pixel each way"
    )]
    Grid {
        /// The cells across and down.
        grid: Size,
        /// The image's size.
        size: Size,
    },
    /// The mapping would have too many bins for this number of points.
    #[error(
        "{0} points give too many bins; use a uniform mapping, or at most {MAX_UNGROUPED_POINTS} points"
    )]
    TooManyBins(u32),
    /// A cell has no pixels.
    #[error("an LBP cell of {0} is empty; make each side at least 1 px")]
    EmptyCell(Size),
    /// No pixel has all its neighbours within the image.
    #[error("a {size} image is too small for this LBP; each side needs at least {least} px")]
    TooSmall {
        /// The image's size.
        size: Size,
        /// The shortest side that would do.
        least: usize,
    },
    /// The image or its histograms would take too much memory.
    #[error(
        "LBP of a {0} image is over the limit of {MAX_VALUES} values; use a smaller image, larger cells or fewer bins"
    )]
    TooLarge(Size),
    /// The image does not have the plan's size.
    #[error("the LBP plan is for {expected} pixels, not {found}; resize, or make another plan")]
    WrongSize {
        /// The plan's size.
        expected: Size,
        /// The image's size.
        found: Size,
    },
    /// A buffer or a histogram has the wrong length.
    #[error("expected {expected} LBP values but found {found}; size both from the same plan")]
    Length {
        /// The length that is needed.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// A pixel is NaN or infinite.
    #[error("the image holds NaN or an infinite value; replace those pixels")]
    NonFinite,
    /// A histogram is empty, or holds something other than counts.
    #[error("a histogram is empty or has a negative or non-finite count; compare LBP histograms")]
    NotCounts,
}

pub(crate) fn check_length(expected: usize, found: usize) -> Result<(), LbpError> {
    if expected == found { Ok(()) } else { Err(LbpError::Length { expected, found }) }
}
