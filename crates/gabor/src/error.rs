use gaborface_tensor::Size;

/// Why a plan could not be made, or an image could not be filtered.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GaborError {
    /// A setting is out of range.
    #[error("the Gabor setting `{name}` is {value}; make it {allowed}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// The value that was given.
        value: String,
        /// The values that it may take.
        allowed: &'static str,
    },
    /// The kernels would not fit in a reasonable amount of memory.
    #[error(
        "the Gabor kernels would be too large; use fewer filters, a smaller size, sigma or \
         spacing, or a higher max_frequency or aspect_ratio"
    )]
    KernelsTooLarge,
    /// The image has no pixels.
    #[error("the image is empty; give one with at least one row and one column")]
    Empty,
    /// The image holds too few samples, cells or blocks.
    #[error("a {size} image is too small for a {name} of {value}; reduce it, or enlarge the image")]
    TooSmall {
        /// The image's size.
        size: Size,
        /// The setting that does not fit.
        name: &'static str,
        /// Its value, in pixels.
        value: usize,
    },
    /// The image or the output is beyond the limits.
    #[error(
        "a {size} image is beyond the limits of 65,535 pixels a side, 200 megapixels and 2³¹ \
         output values; shrink it, or use fewer filters"
    )]
    TooLarge {
        /// The image's size.
        size: Size,
    },
    /// The image has another size than the plan.
    #[error("the image is {found} but the plan is for {expected}; resize it, or make another plan")]
    WrongSize {
        /// The plan's size.
        expected: Size,
        /// The image's size.
        found: Size,
    },
    /// The output buffer has the wrong length.
    #[error("the output holds {found} values but needs {expected}; size it with `output_len`")]
    OutputLength {
        /// Values that the plan writes.
        expected: usize,
        /// Values that the buffer holds.
        found: usize,
    },
    /// All pixels are equal, or differ by less than 10⁻¹², so that responses cannot be standardised.
    #[error("the image is flat, so it has no texture to describe; check the photo and the crop")]
    Flat,
    /// A pixel is NaN or infinite, or so large that a squared response could be.
    #[error("the image holds a value that is NaN, infinite or beyond ±1e12; replace or rescale it")]
    NonFinite,
}

/// Refuses the setting `name` unless it is `valid`.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    value: impl std::fmt::Debug,
    allowed: &'static str,
) -> Result<(), GaborError> {
    valid.then_some(()).ok_or_else(|| GaborError::Setting {
        name,
        value: format!("{value:?}"),
        allowed,
    })
}
