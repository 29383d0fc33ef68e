use gaborface_tensor::Size;

use crate::plan::{MAX_BLOCK, MAX_PIXELS};

/// Why DCT features could not be computed or normalised.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DctError {
    /// The side of a block is out of range.
    #[error("a DCT block cannot be {0} px wide; choose from 2 to {MAX_BLOCK}")]
    Block(usize),
    /// A block does not have the coefficients that were asked for.
    #[error(
        "cannot keep {kept} DCT coefficients after skipping {skip}; keep at least 1, within the block's {available}"
    )]
    Coefficients {
        /// Coefficients to keep.
        kept: usize,
        /// Coefficients to skip.
        skip: usize,
        /// Coefficients in a block.
        available: usize,
    },
    /// A region is not a whole number of blocks.
    #[error("a DCT region of {region} is not made of whole blocks; use multiples of {block}")]
    Region {
        /// The region's size.
        region: Size,
        /// The side of a block.
        block: usize,
    },
    /// The image is smaller than a region.
    #[error("a {size} image is smaller than a DCT region of {region}; use smaller regions")]
    TooSmall {
        /// The image's size.
        size: Size,
        /// The region's size.
        region: Size,
    },
    /// The image has too many pixels.
    #[error("a {0} image is over the limit of {MAX_PIXELS} pixels; use a smaller one")]
    TooLarge(Size),
    /// The image does not have the plan's size.
    #[error("the DCT plan is for {expected} pixels, not {found}; resize, or make another plan")]
    WrongSize {
        /// The plan's size.
        expected: Size,
        /// The image's size.
        found: Size,
    },
    /// The output buffer has the wrong length.
    #[error("the output holds {found} values; give it the DCT plan's {expected}")]
    OutputLength {
        /// The plan's output length.
        expected: usize,
        /// The buffer's length.
        found: usize,
    },
    /// The features are not one or more whole blocks.
    #[error(
        "{found} values are not whole blocks of {coefficients} DCT coefficients; extract them with the same settings"
    )]
    PartialBlock {
        /// The number of values.
        found: usize,
        /// Coefficients in a block.
        coefficients: usize,
    },
    /// A value is NaN or infinite, or so large that a sum is.
    #[error("the input holds NaN, or an infinite or enormous value; replace those values")]
    NonFinite,
    /// The training blocks give no deviation to divide by.
    #[error("no DCT coefficient varies in the training set; give it images that are not blank")]
    NoVariation,
}
