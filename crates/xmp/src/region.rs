//! A face's place: in the upright photo's pixels, and in fractions of the stored image.

use gaborface_io::{ImageFile, Orientation};
use gaborface_tensor::{Point, Size};

/// A named face.
#[derive(Debug, Clone, PartialEq)]
pub struct Region {
    /// The person.
    pub name: String,
    /// The left edge, top edge, width and height, in pixels of the upright photo. The `Bounds` of a
    /// detected face convert to and from this with `into`.
    pub bounds: [f32; 4],
}

/// What places a region in a photo.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    /// The size of the upright photo.
    pub size: Size,
    /// How its stored pixels are turned upright.
    pub orientation: Orientation,
}

impl From<&ImageFile> for Frame {
    fn from(photo: &ImageFile) -> Self {
        Self { size: photo.size(), orientation: photo.orientation() }
    }
}

impl Frame {
    pub(crate) fn stored_size(self) -> Size {
        self.orientation.size(self.size)
    }

    /// The part of `bounds` that is in the photo, if any is.
    pub(crate) fn to_area(self, bounds: [f32; 4]) -> Option<Area> {
        let [x, y, width, height] = bounds;
        let share = |x: f32, y: f32| {
            let (across, down) = (x / self.size.width as f32, y / self.size.height as f32);
            Point::new(across.clamp(0.0, 1.0), down.clamp(0.0, 1.0))
        };
        let upright = Area::between(share(x, y), share(x + width, y + height));
        let is_sound = width > 0.0 && height > 0.0 && bounds.iter().all(|value| value.is_finite());
        (is_sound && upright.has_extent()).then(|| upright.turned(self.orientation.inverse()))
    }

    pub(crate) fn to_bounds(self, area: Area) -> [f32; 4] {
        let upright = area.turned(self.orientation);
        let ([Point { x, y }, _], Area { width, height, .. }) = (upright.corners(), upright);
        let (across, down) = (self.size.width as f32, self.size.height as f32);
        [x * across, y * down, width * across, height * down]
    }
}

/// A rectangle in fractions of an image's sides.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Area {
    pub centre: Point,
    pub width: f32,
    pub height: f32,
}

impl Area {
    fn between(a: Point, b: Point) -> Self {
        let centre = Point::new(a.x.midpoint(b.x), a.y.midpoint(b.y));
        Self { centre, width: (a.x - b.x).abs(), height: (a.y - b.y).abs() }
    }

    fn corners(self) -> [Point; 2] {
        let Self { centre: Point { x, y }, width, height } = self;
        [-0.5, 0.5].map(|side| Point::new(x + side * width, y + side * height))
    }

    fn turned(self, orientation: Orientation) -> Self {
        let [a, b] = self.corners().map(|corner| orientation.point(corner, Point::new(1.0, 1.0)));
        Self::between(a, b)
    }

    /// Whether each side shows in the six decimals that are written.
    pub fn has_extent(self) -> bool {
        self.width >= 1e-6 && self.height >= 1e-6
    }

    /// How far apart the centres are, in halves of the smaller sides. Programs draw boxes of very
    /// different sizes round a face, so the sizes themselves say little.
    pub fn offset(self, other: Self) -> f32 {
        let across = (self.centre.x - other.centre.x).abs() / self.width.min(other.width);
        let down = (self.centre.y - other.centre.y).abs() / self.height.min(other.height);
        2.0 * across.max(down)
    }

    /// Whether each holds the other's centre.
    pub fn is_same_face(self, other: Self) -> bool {
        self.offset(other) < 1.0
    }
}
