//! The two kinds of pixel that decoding gives.

use gaborface_tensor::{Image, Size};

use crate::Cause;

/// Red, green and blue.
pub type Rgb = [u8; 3];

pub(super) trait Colour: Copy + Default {
    const IS_GREY: bool;

    fn from_rgb(rgb: Rgb) -> Self;

    fn from_grey(grey: u8) -> Self;

    fn as_bytes_mut(pixels: &mut [Self]) -> &mut [u8];
}

impl Colour for u8 {
    const IS_GREY: bool = true;

    /// Rec. 601 luma with 16-bit weights that sum to one, so that greys keep their value.
    #[inline(always)]
    fn from_rgb(rgb: Rgb) -> Self {
        let [red, green, blue] = rgb.map(u32::from);
        ((19_595 * red + 38_470 * green + 7_471 * blue + 32_768) >> 16) as u8
    }

    #[inline(always)]
    fn from_grey(grey: u8) -> Self {
        grey
    }

    fn as_bytes_mut(pixels: &mut [Self]) -> &mut [u8] {
        pixels
    }
}

impl Colour for Rgb {
    const IS_GREY: bool = false;

    #[inline(always)]
    fn from_rgb(rgb: Rgb) -> Self {
        rgb
    }

    #[inline(always)]
    fn from_grey(grey: u8) -> Self {
        [grey; 3]
    }

    fn as_bytes_mut(pixels: &mut [Self]) -> &mut [u8] {
        pixels.as_flattened_mut()
    }
}

/// The image of a decoder's `pixels`, which must fill `size`.
pub(super) fn collect<P: Colour>(
    pixels: impl Iterator<Item = P>,
    size: Size,
) -> Result<Image<P>, Cause> {
    Image::new(pixels.collect(), size).map_err(|_| Cause::damaged("pixels are missing"))
}
