//! The network's input: a view of a photo, resampled one row at a time.

use gaborface_tensor::simd::{self, MulAdd, whole_and_fraction};
use gaborface_tensor::{Image, Point, Size};

use crate::Photo;
use crate::network::Stream;
use crate::view::View;

/// The network takes sides that are multiples of this.
const SIDE_STEP: usize = 32;
/// Pixels that are interpolated together.
const BATCH: usize = SIDE_STEP;

/// The blue, green and red of each pixel, from 0 to 255, and black outside the photo.
pub(crate) struct Canvas<'a> {
    size: Size,
    photo: Photo<'a>,
    /// What is shown in place of the photo, if the view shrinks it.
    shrunk: Option<Image<u8>>,
    view: View,
    beside_mirror_image: bool,
}

impl<'a> Canvas<'a> {
    /// The smallest canvas that the network takes and that holds `size`. The part of the photo that
    /// it shows is first averaged over whole blocks, to about the view's scale.
    pub(crate) fn showing(photo: Photo<'a>, view: View, size: Size) -> Self {
        let side = |side: usize| side.next_multiple_of(SIDE_STEP);
        let size = Size::new(side(size.width), side(size.height));
        let factor = view.right.distance(Point::default()).round().max(1.0);
        let corners = [0, size.width]
            .map(|x| [0, size.height].map(|y| view.to_photo(Point::new(x as f32, y as f32))));
        let span = |coordinate: fn(&Point) -> f32, limit: usize| {
            let reached = corners.as_flattened().iter().map(coordinate);
            let first = reached.clone().fold(f32::MAX, f32::min) - factor;
            let last = reached.fold(f32::MIN, f32::max) + factor;
            (first as usize).min(limit)..(last as usize).min(limit)
        };
        let across = span(|point| point.x, photo.size().width);
        let down = span(|point| point.y, photo.size().height);
        let photo = photo.crop(across.start, down.start, Size::new(across.len(), down.len()));
        let needs_copy = factor > 1.0 || photo.bytes.raw_parts().is_none();
        let shrunk =
            (needs_copy && !photo.size().is_empty()).then(|| photo.shrink(factor as usize));
        let view = view.of_shrunk(Point::new(across.start as f32, down.start as f32), factor);
        Self { size, photo, shrunk, view, beside_mirror_image: false }
    }

    /// Twice as wide, with the mirror image on the right.
    pub(crate) fn beside_mirror_image(self) -> Self {
        Self { beside_mirror_image: true, ..self }
    }

    pub(crate) fn stream(&self) -> Stream<'_> {
        let bytes = self.shrunk.as_ref().map_or(self.photo.bytes, Image::view);
        let photo = Photo { bytes, ..self.photo };
        let width = self.size.width * (1 + usize::from(self.beside_mirror_image));
        let mut y = 0.0;
        Stream::new(Size::new(width, self.size.height), 3, move |row| {
            let (left, right) = row.as_chunks_mut().0.split_at_mut(self.size.width);
            simd::with_mul_add(
                simd::arch(),
                #[inline(always)]
                |mul_add| {
                    for (x, pixels) in (0..).step_by(BATCH).zip(left.as_chunks_mut().0) {
                        interpolate(mul_add, photo, self.view, Point::new(x as f32, y), pixels);
                    }
                },
            );
            right.iter_mut().zip(left.iter().rev()).for_each(|(right, left)| *right = *left);
            y += 1.0;
        })
    }
}

/// Finds the positions, fetches their neighbours, then blends: only the fetch is scalar.
#[inline(always)]
fn interpolate(
    mul_add: MulAdd,
    photo: Photo<'_>,
    view: View,
    first: Point,
    pixels: &mut [[f32; 3]; BATCH],
) {
    let (bytes, stride) = photo.bytes.raw_parts().expect("a canvas copies lent rows");
    let Size { width, height } = photo.size();
    let (right_edge, bottom_edge) = (width.max(1) as f32 - 1.0, height.max(1) as f32 - 1.0);
    let (mut starts, mut is_inside) = ([0; BATCH], [false; BATCH]);
    let (mut across, mut down) = ([0.0; BATCH], [0.0; BATCH]);
    for i in 0..BATCH {
        let Point { x, y } = view.to_photo(Point::new(first.x + i as i32 as f32, first.y));
        let (column, row);
        (column, across[i]) = whole_and_fraction(x, right_edge);
        (row, down[i]) = whole_and_fraction(y, bottom_edge);
        starts[i] = row as usize * stride + column as usize * photo.channels;
        is_inside[i] = (x >= -0.5) & (x < right_edge + 0.5) & (y >= -0.5) & (y < bottom_edge + 0.5);
    }

    // What lies beyond the last column or row has a weight of zero.
    let (mut upper, mut lower) = ([0; BATCH], [0; BATCH]);
    for i in 0..BATCH {
        upper[i] = eight_bytes(bytes, starts[i]);
        lower[i] = eight_bytes(bytes, starts[i] + stride);
    }

    let next_pixel = 8 * photo.channels;
    let shifts = if photo.channels == 3 { [16, 8, 0] } else { [0; 3] };
    let mix = |from: f32, to: f32, share: f32| mul_add.of(to - from, share, from);
    let mut planes = [[0.0; BATCH]; 3];
    for (plane, shift) in planes.iter_mut().zip(shifts) {
        let level = |word: u64, pixel: usize| (word >> (shift + pixel) & 255) as i32 as f32;
        for i in 0..BATCH {
            let top = mix(level(upper[i], 0), level(upper[i], next_pixel), across[i]);
            let bottom = mix(level(lower[i], 0), level(lower[i], next_pixel), across[i]);
            plane[i] = if is_inside[i] { mix(top, bottom, down[i]) } else { 0.0 };
        }
    }
    for i in 0..BATCH {
        pixels[i] = [planes[0][i], planes[1][i], planes[2][i]];
    }
}

/// The bytes from `start` on, the first lowest, with zeros beyond the end.
#[inline(always)]
fn eight_bytes(bytes: &[u8], start: usize) -> u64 {
    #[cold]
    fn near_the_end(rest: &[u8]) -> u64 {
        rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
    let rest = &bytes[start.min(bytes.len())..];
    rest.first_chunk().map_or_else(|| near_the_end(rest), |word| u64::from_le_bytes(*word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Averaging and interpolating leave a ramp as it is, so a photo whose red and green are its
    /// coordinates shows where each pixel of a view came from.
    #[test]
    fn a_view_and_its_mirror_image_show_the_places_that_they_map_to() {
        let ramps = Image::from_fn(Size::new(3 * 256, 256), |at, y| [at / 3, y, 77][at % 3] as u8);
        let photo = Photo::rgb(ramps.as_slice(), Size::new(256, 256)).unwrap();
        for (x, y, mirror) in
            [(0.4, 0.1, 1.0), (1.0, 0.0, -1.0), (2.2, -0.9, 1.0), (3.5, 2.0, -1.0)]
        {
            let (right, down) = (Point::new(mirror * x, mirror * y), Point::new(-y, x));
            let view = View::through(Point::new(16.0, 16.0), Point::new(120.3, 131.0), right, down);
            let canvas = Canvas::showing(photo, view, Size::new(28, 30)).beside_mirror_image();
            let map = canvas.stream().collect();
            assert_eq!(map.size, Size::new(64, 32));
            for (at, found) in map.values.chunks(3).enumerate() {
                let column = (at % 64).min(63 - at % 64);
                let place = view.to_photo(Point::new(column as f32, (at / 64) as f32));
                for (found, expected) in found.iter().zip([77.0, place.y, place.x]) {
                    // Block means are rounded to bytes.
                    assert!((found - expected).abs() < 0.51, "{view:?} at {at}");
                }
            }
        }
    }

    #[test]
    fn fine_stripes_average_out_and_the_outside_is_black() {
        let stripes = Image::from_fn(Size::new(64, 64), |x, _| 200 * (x % 2) as u8);
        let (right, down) = (Point::new(4.0, 0.0), Point::new(0.0, 4.0));
        for (x, painted) in [(1.5, 16 * 16), (900.0, 0), (-900.0, 0), (f32::NAN, 0)] {
            let view = View { origin: Point::new(x, 1.5), right, down };
            let canvas = Canvas::showing(Photo::from(&stripes), view, Size::new(1, 1));
            let values = canvas.stream().collect().values;
            let count = |value| values.iter().filter(|&&found| found == value).count() / 3;
            assert_eq!((count(100.0), count(0.0)), (painted, 32 * 32 - painted));
        }
    }
}
