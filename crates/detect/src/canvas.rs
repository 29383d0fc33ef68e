//! The network's input, and resampling a photo onto it.

use std::ops::Range;

use gaborface_tensor::{Point, Size};

use crate::Photo;

/// The network takes sides that are multiples of this.
const SIDE_STEP: usize = 32;

/// An affine map from a canvas to a photo.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    /// Where (0, 0) lands.
    pub origin: Point,
    /// How far one pixel to the right moves in the photo.
    pub right: Point,
    /// How far one pixel down does: as far, and at a right angle.
    pub down: Point,
}

impl View {
    /// The view with these axes that shows `target` of the photo at `position` on the canvas.
    pub(crate) fn through(position: Point, target: Point, right: Point, down: Point) -> Self {
        let origin =
            Self { origin: target, right, down }.to_photo(Point::new(-position.x, -position.y));
        Self { origin, right, down }
    }

    #[inline(always)]
    pub(crate) fn to_photo(self, Point { x, y }: Point) -> Point {
        let Self { origin, right, down } = self;
        Point::new(origin.x + x * right.x + y * down.x, origin.y + x * right.y + y * down.y)
    }

    /// The same view of the photo cut at `corner` and then shrunk by `factor`.
    pub(crate) fn of_shrunk(self, corner: Point, factor: f32) -> Self {
        let scaled = |point: Point| Point::new(point.x / factor, point.y / factor);
        let first_centre = (factor - 1.0) / 2.0;
        let origin = Point::new(
            self.origin.x - corner.x - first_centre,
            self.origin.y - corner.y - first_centre,
        );
        Self { origin: scaled(origin), right: scaled(self.right), down: scaled(self.down) }
    }
}

/// Planes of blue, green and red, from 0 to 255.
pub(crate) struct Canvas {
    size: Size,
    planes: Vec<f32>,
}

impl Canvas {
    /// The smallest black canvas that the network takes and that holds `size`.
    pub(crate) fn holding(size: Size) -> Self {
        let size = Size::new(
            size.width.next_multiple_of(SIDE_STEP),
            size.height.next_multiple_of(SIDE_STEP),
        );
        Self { size, planes: vec![0.0; 3 * size.area()] }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn planes(&self) -> &[f32] {
        &self.planes
    }

    /// Paints `columns`, from top to bottom, with a view of a photo that is not empty. The photo
    /// is first averaged over whole blocks to about the view's scale, and is black outside.
    pub(crate) fn paint(&mut self, columns: Range<usize>, photo: Photo<'_>, view: View) {
        let factor = view.right.distance(Point::default()).round();
        if factor < 2.0 {
            return self.interpolate(columns, photo, view);
        }
        let corners = [columns.start, columns.end]
            .map(|x| [0, self.size.height].map(|y| view.to_photo(Point::new(x as f32, y as f32))));
        let span = |coordinate: fn(&Point) -> f32, limit: usize| {
            let reached = corners.as_flattened().iter().map(coordinate);
            let first = reached.clone().fold(f32::MAX, f32::min) - factor;
            let last = reached.fold(f32::MIN, f32::max) + factor;
            (first as usize).min(limit)..(last as usize).min(limit)
        };
        let across = span(|point| point.x, photo.size().width);
        let down = span(|point| point.y, photo.size().height);
        if !across.is_empty() && !down.is_empty() {
            let region = photo.crop(across.start, down.start, Size::new(across.len(), down.len()));
            let small = region.shrink(factor as usize);
            let view = view.of_shrunk(Point::new(across.start as f32, down.start as f32), factor);
            self.interpolate(columns, Photo { bytes: small.view(), ..photo }, view);
        }
    }

    fn interpolate(&mut self, columns: Range<usize>, photo: Photo<'_>, view: View) {
        let (width, area) = (self.size.width, self.size.area());
        let (blue, rest) = self.planes.split_at_mut(area);
        let (green, red) = rest.split_at_mut(area);
        for y in 0..self.size.height {
            for x in columns.clone() {
                let (point, at) =
                    (view.to_photo(Point::new(x as i32 as f32, y as f32)), y * width + x);
                [red[at], green[at], blue[at]] = match photo.channels {
                    1 => [bilinear::<1>(photo, point)[0]; 3],
                    _ => bilinear::<3>(photo, point),
                };
            }
        }
    }
}

#[inline(always)]
fn bilinear<const CHANNELS: usize>(photo: Photo<'_>, point: Point) -> [f32; CHANNELS] {
    let size = photo.bytes.size();
    let (Some((left, right, across)), Some((top, bottom, down))) =
        (neighbours(point.x, size.width / CHANNELS), neighbours(point.y, size.height))
    else {
        return [0.0; CHANNELS];
    };
    let above = photo.bytes.row(top).as_chunks::<CHANNELS>().0;
    let below = photo.bytes.row(bottom).as_chunks::<CHANNELS>().0;
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let mut values = [0.0; CHANNELS];
    for (channel, value) in values.iter_mut().enumerate() {
        let upper = mix(above[left][channel].into(), above[right][channel].into(), across);
        let lower = mix(below[left][channel].into(), below[right][channel].into(), across);
        *value = mix(upper, lower, down);
    }
    values
}

/// The pixels on either side of `position` and the share of the second, unless it lies outside.
#[inline(always)]
fn neighbours(position: f32, count: usize) -> Option<(usize, usize, f32)> {
    let first = position as i32;
    let inside = position >= -0.5 && position < count as i64 as f32 - 0.5;
    inside.then(|| {
        let share = if position > 0.0 { position - first as f32 } else { 0.0 };
        ((first as usize).min(count - 1), (first as usize + 1).min(count - 1), share)
    })
}

#[cfg(test)]
mod tests {
    use gaborface_tensor::Image;

    use super::*;

    /// Averaging and interpolating leave a ramp as it is, so a photo whose red and green are its
    /// coordinates shows where each pixel of a view came from.
    #[test]
    fn a_view_shows_the_places_that_it_maps_to() {
        let ramps = Image::from_fn(Size::new(3 * 256, 256), |at, y| [at / 3, y, 77][at % 3] as u8);
        let photo = Photo::rgb(ramps.as_slice(), Size::new(256, 256)).unwrap();
        for (x, y, mirror) in
            [(0.4, 0.1, 1.0), (1.0, 0.0, -1.0), (2.2, -0.9, 1.0), (3.5, 2.0, -1.0)]
        {
            let (right, down) = (Point::new(mirror * x, mirror * y), Point::new(-y, x));
            let view = View::through(Point::new(48.0, 16.0), Point::new(120.3, 131.0), right, down);
            let mut canvas = Canvas::holding(Size::new(60, 30));
            canvas.paint(32..64, photo, view);
            for at in 0..64 * 32 {
                let place = view.to_photo(Point::new((at % 64) as f32, (at / 64) as f32));
                let expected = if at % 64 < 32 { [0.0; 3] } else { [77.0, place.y, place.x] };
                for (plane, expected) in canvas.planes().chunks(64 * 32).zip(expected) {
                    // Block means are rounded to bytes.
                    assert!((plane[at] - expected).abs() < 0.51, "{view:?} at {at}");
                }
            }
        }
    }

    #[test]
    fn fine_stripes_average_out_and_the_outside_is_black() {
        let stripes = Image::from_fn(Size::new(64, 64), |x, _| 200 * (x % 2) as u8);
        let (right, down) = (Point::new(4.0, 0.0), Point::new(0.0, 4.0));
        for (x, painted) in [(1.5, 16 * 16), (900.0, 0), (-900.0, 0), (f32::NAN, 0)] {
            let mut canvas = Canvas::holding(Size::new(1, 1));
            canvas.paint(
                0..32,
                Photo::from(&stripes),
                View { origin: Point::new(x, 1.5), right, down },
            );
            let count = |value| canvas.planes().iter().filter(|&&found| found == value).count() / 3;
            assert_eq!((count(100.0), count(0.0)), (painted, 32 * 32 - painted));
        }
    }
}
