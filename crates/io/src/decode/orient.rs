//! The eight EXIF orientations.

use gaborface_tensor::{Image, Point, Size};
use image::metadata::Orientation;

/// An exchange of the axes, then a reversal of the upright image's columns or rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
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

    pub(super) fn apply<P: Copy>(self, stored: Image<P>) -> Image<P> {
        if self == Self::default() {
            return stored;
        }
        let (size, stride) = (self.size(stored.size()), stored.size().width);
        let (step_x, step_y) = if self.transposes { (stride, 1) } else { (1, stride) };
        let pixels = stored.as_slice();
        Image::from_fn(size, |x, y| {
            let x = if self.reverses_x { size.width - 1 - x } else { x };
            let y = if self.reverses_y { size.height - 1 - y } else { y };
            pixels[x * step_x + y * step_y]
        })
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
