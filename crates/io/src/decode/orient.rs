//! The eight EXIF orientations.

use std::io::Cursor;

use exif::{Exif, In, Tag};
use gaborface_tensor::{Image, Point, Size};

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

/// How stored pixels are turned upright: an exchange of the axes, then a reversal of the columns or
/// the rows. The default changes nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Orientation {
    transposes: bool,
    reverses_x: bool,
    reverses_y: bool,
}

impl Orientation {
    /// The orientation that EXIF numbers `tag`, from 1 to 8.
    pub fn from_exif(tag: u8) -> Option<Self> {
        (1..=8).contains(&tag).then_some(Self {
            transposes: tag >= 5,
            reverses_x: matches!(tag, 2 | 3 | 6 | 7),
            reverses_y: matches!(tag, 3 | 4 | 7 | 8),
        })
    }

    /// Its number in EXIF.
    pub fn to_exif(self) -> u8 {
        let reversal = [[1, 2], [4, 3]][usize::from(self.reverses_y)][usize::from(self.reverses_x)];
        reversal + 4 * u8::from(self.transposes)
    }

    /// This, followed by a quarter turn anticlockwise.
    #[must_use]
    pub fn then_quarter_turn(self) -> Self {
        let Self { transposes, reverses_x, reverses_y } = self;
        Self { transposes: !transposes, reverses_x: reverses_y, reverses_y: !reverses_x }
    }

    /// This, followed by an exchange of top and bottom, or else of left and right.
    #[must_use]
    pub fn then_mirror(self, top_and_bottom: bool) -> Self {
        let reverses_x = self.reverses_x ^ !top_and_bottom;
        Self { reverses_x, reverses_y: self.reverses_y ^ top_and_bottom, ..self }
    }

    /// The orientation that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        let exchanged = Self { reverses_x: self.reverses_y, reverses_y: self.reverses_x, ..self };
        if self.transposes { exchanged } else { self }
    }

    /// The size of a `stored` image once it is turned.
    pub fn size(self, stored: Size) -> Size {
        if self.transposes { Size::new(stored.height, stored.width) } else { stored }
    }

    /// Where `point` lands, in an image whose stored coordinates run from zero to `far_corner`.
    pub fn point(self, point: Point, far_corner: Point) -> Point {
        let exchange = |at: Point| if self.transposes { Point::new(at.y, at.x) } else { at };
        let (Point { x, y }, far) = (exchange(point), exchange(far_corner));
        Point::new(
            if self.reverses_x { far.x - x } else { x },
            if self.reverses_y { far.y - y } else { y },
        )
    }

    /// Turns a `stored` image.
    pub fn apply<P: Copy + Default>(self, stored: Image<P>) -> Image<P> {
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
