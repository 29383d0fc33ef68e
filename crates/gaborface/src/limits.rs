//! Bounds on what a recipe may ask for one face. A model's file carries a recipe, so these also
//! bound what a file from elsewhere can make us do.

use gaborface_gabor::Wavelet;
use gaborface_tensor::Size;

use crate::error::require;
use crate::{Error, Result};

/// The longest side of a crop, in pixels.
pub(crate) const LONGEST_SIDE: usize = 1024;

/// The longest name, in bytes. It may name a folder.
pub(crate) const LONGEST_NAME: usize = 100;

/// The most values in one set of features or maps: 16 MB a face.
const MOST_VALUES: usize = 1 << 22;

/// The most Gabor filters times pixels.
const MOST_RESPONSES: usize = 1 << 26;

pub(crate) fn check_values(values: usize) -> Result<()> {
    require(
        values <= MOST_VALUES,
        &format!(
            "one set of features has {values} values a face, and the limit is {MOST_VALUES}; use a \
             smaller crop `size`, a larger `cell` or `stride`, or fewer filters"
        ),
    )
}

/// Call this before `wavelet` is planned for images of `size`, since planning makes its kernels.
pub(crate) fn check_filtering(wavelet: &Wavelet, size: Size) -> Result<()> {
    wavelet.validate().map_err(Error::recipe)?;
    require(
        wavelet.filters().saturating_mul(size.area()) <= MOST_RESPONSES,
        &format!(
            "{} filters on {size} pixels exceed the limit of {MOST_RESPONSES} responses; use a \
             smaller crop `size`, or fewer `scales` or `orientations`",
            wavelet.filters()
        ),
    )
}
