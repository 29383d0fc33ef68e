use gaborface_tensor::Point;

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
