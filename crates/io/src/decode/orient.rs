//! The eight EXIF orientations.

use std::io::Cursor;

use exif::{Exif, In, Tag};
use gaborface_tensor::{Image, Point, Size};
use image::metadata::Orientation;

/// Rows that are turned together: few enough that a cache line of each stays at hand.
const BAND: usize = 64;

/// The orientation in the first EXIF block of a JPEG or PNG.
pub(super) fn of_file(bytes: &[u8]) -> Option<Orientation> {
    orientation(|reader| reader.read_from_container(&mut Cursor::new(bytes)))
}

/// The orientation in an EXIF block. Some writers of WebP keep the prefix that it has in a JPEG.
pub(super) fn of_exif(block: Vec<u8>) -> Option<Orientation> {
    orientation(|reader| reader.read_raw(block.strip_prefix(b"Exif\0\0").unwrap_or(&block).into()))
}

/// Editors often break other fields, which is no reason to leave a photo on its side.
fn orientation(
    read: impl FnOnce(&exif::Reader) -> Result<Exif, exif::Error>,
) -> Option<Orientation> {
    let exif = read(exif::Reader::new().continue_on_error(true));
    let exif = exif.or_else(|error| error.distill_partial_result(drop)).ok()?;
    let tag = exif.get_field(Tag::Orientation, In::PRIMARY)?.value.get_uint(0)?;
    Orientation::from_exif(tag.try_into().ok()?)
}

/// An exchange of the axes, then a reversal of the upright image's columns or rows.
#[derive(Debug, Clone, Copy)]
pub(super) struct Turn {
    transposes: bool,
    reverses_x: bool,
    reverses_y: bool,
}

impl From<Orientation> for Turn {
    fn from(orientation: Orientation) -> Self {
        let tag = orientation.to_exif();
        Self {
            transposes: tag >= 5,
            reverses_x: matches!(tag, 2 | 3 | 6 | 7),
            reverses_y: matches!(tag, 3 | 4 | 7 | 8),
        }
    }
}

impl Turn {
    pub(super) fn size(self, stored: Size) -> Size {
        if self.transposes { Size::new(stored.height, stored.width) } else { stored }
    }

    pub(super) fn apply<P: Copy + Default>(self, stored: Image<P>) -> Image<P> {
        let mut image = if self.transposes { transposed(&stored) } else { stored };
        // Reversing all the pixels reverses both axes.
        if self.reverses_y {
            image.as_mut_slice().reverse();
        }
        if self.reverses_x != self.reverses_y {
            (0..image.size().height).for_each(|y| image.row_mut(y).reverse());
        }
        image
    }

    /// Where, in the `upright` image, the first pixel of a copy `factor` times smaller is centred.
    ///
    /// The last stored pixel of the copy may overhang the image, and a reversal puts it first.
    pub(super) fn origin_of_reduced(self, upright: Size, factor: usize) -> Point {
        let along = |length: usize, reversed: bool| {
            let overhang = if reversed { length.next_multiple_of(factor) - length } else { 0 };
            (factor - 1) as f32 / 2.0 - overhang as f32
        };
        Point::new(along(upright.width, self.reverses_x), along(upright.height, self.reverses_y))
    }
}

fn transposed<P: Copy + Default>(stored: &Image<P>) -> Image<P> {
    let Size { width, height } = stored.size();
    let mut image = Image::filled(Size::new(height, width), P::default());
    for (index, band) in stored.as_slice().chunks(BAND * width).enumerate() {
        let rows: Vec<&[P]> = band.chunks(width).collect();
        for x in 0..width {
            for (pixel, row) in image.row_mut(x)[index * BAND..].iter_mut().zip(&rows) {
                *pixel = row[x];
            }
        }
    }
    image
}
