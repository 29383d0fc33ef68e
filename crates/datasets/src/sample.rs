use gaborface_io::Entry;
use gaborface_tensor::{Eyes, Point};

/// No coordinate, in pixels, is as large as this.
const FARTHEST: f32 = 1e6;

/// One image of a database, whose `id` is unique within it. If the file is missing, `path` is where
/// it belongs. There are no `eyes` where images are crops already, or have no annotation.
pub type Sample = Entry<String>;

/// The point whose coordinates are written `x` and `y`, if both could be a photo's.
pub(crate) fn parse_point(x: &str, y: &str) -> Option<Point> {
    let parse = |text: &str| text.trim().parse().ok().filter(|value: &f32| value.abs() < FARTHEST);
    Some(Point::new(parse(x)?, parse(y)?))
}

/// The eyes of an annotation. Two equal points stand for none.
pub(crate) fn annotated_eyes(points: [Option<Point>; 2]) -> Option<Eyes> {
    let [first, second] = points;
    Some(Eyes::new(first?, second?)).filter(|eyes| eyes.distance() > 0.0)
}
