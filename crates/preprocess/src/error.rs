use std::ops::RangeInclusive;

use gaborface_tensor::simd::vectorised;
use gaborface_tensor::{ImageView, Pixel, Size, simd};

/// The most pixels that an image may have.
const MAX_PIXELS: usize = 200_000_000;

/// The longest side, so that an `f32` still resolves positions between pixels.
const MAX_SIDE: usize = 1_000_000;

/// Why an image could not be aligned, resized or normalised.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PreprocessError {
    /// A setting lies outside its range.
    #[error("{name} is {value}; choose a value from {} to {}", .range.start(), .range.end())]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// Its value.
        value: f32,
        /// The values that it may take.
        range: RangeInclusive<f32>,
    },
    /// An image has too few pixels.
    #[error("a size of {size} is too small; each side needs at least {least} px")]
    TooSmall {
        /// The image's size.
        size: Size,
        /// The shortest side that would do.
        least: usize,
    },
    /// An image has too many pixels.
    #[error("a size of {0} is over the limit of {limit} megapixels or {MAX_SIDE} px a side; use a smaller one", limit = MAX_PIXELS / 1_000_000)]
    TooLarge(Size),
    /// An image or a mask does not have the plan's size.
    #[error("the plan is for {expected} pixels, not {found}; resize, or make another plan")]
    WrongSize {
        /// The plan's size.
        expected: Size,
        /// The size that was given.
        found: Size,
    },
    /// The output buffer has another length than the image.
    #[error("the output holds {found} values; give it {expected}, one for each pixel")]
    OutputLength {
        /// The pixels in the image.
        expected: usize,
        /// The buffer's length.
        found: usize,
    },
    /// A pixel is NaN or infinite.
    #[error("the image holds NaN or an infinite value; replace those pixels")]
    NonFinite,
    /// A pixel is negative, so it has no power or logarithm.
    #[error("the image holds a negative value; give brightness, before any centring")]
    Negative,
    /// The image has no contrast to normalise.
    #[error("the image is blank; use one that shows a face")]
    Flat,
    /// The mask leaves nothing.
    #[error("the mask hides every pixel; set it to true on the pixels to keep")]
    EmptyMask,
    /// A coordinate is NaN or infinite.
    #[error("an eye or other point is NaN or infinite; give its position in pixels")]
    NonFinitePoint,
    /// The points fix no scale or rotation.
    #[error("the eyes or other points coincide; give positions in pixels, at least one apart")]
    CoincidentPoints,
    /// The points do not make two or more pairs.
    #[error("{from} points cannot be fitted to {to}; give equally many, and at least two")]
    PointCount {
        /// Points to move.
        from: usize,
        /// Points to move them to.
        to: usize,
    },
    /// No part of the crop shows the image.
    #[error("the crop lies wholly outside the {0} image; check that the eyes belong to it")]
    Outside(Size),
}

pub(crate) fn check_setting(
    name: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), PreprocessError> {
    if range.contains(&value) {
        Ok(())
    } else {
        Err(PreprocessError::Setting { name, value, range })
    }
}

/// Refuses sides shorter than `least`, and sizes over the limit.
pub(crate) fn check_size(size: Size, least: usize) -> Result<(), PreprocessError> {
    if size.width.min(size.height) < least {
        Err(PreprocessError::TooSmall { size, least })
    } else if size.area() > MAX_PIXELS || size.width.max(size.height) > MAX_SIDE {
        Err(PreprocessError::TooLarge(size))
    } else {
        Ok(())
    }
}

pub(crate) fn check_finite<T: Pixel>(image: ImageView<'_, T>) -> Result<(), PreprocessError> {
    let finite = vectorised(
        simd::arch(),
        #[inline(always)]
        || image.is_finite(),
    );
    finite.then_some(()).ok_or(PreprocessError::NonFinite)
}
