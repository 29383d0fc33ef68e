use std::path::PathBuf;

use gaborface_io::Entry;
use gaborface_tensor::{Eyes, Point};

/// No coordinate, in pixels, is as large as this.
const FARTHEST: f32 = 1e6;

/// One image of a database.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// The database's own name for the image, unique within it.
    pub id: String,
    /// The file or, if it is missing, where it belongs.
    pub path: PathBuf,
    /// The database's name for the person.
    pub person: String,
    /// The eyes. There are none where images are crops already, or have no annotation.
    pub eyes: Option<Eyes>,
}

/// A photo of a folder or a list is a sample, named by its path. One without a label is given back.
impl TryFrom<Entry> for Sample {
    type Error = Entry;

    fn try_from(entry: Entry) -> Result<Self, Entry> {
        let Entry { path, label: Some(person), eyes } = entry else { return Err(entry) };
        Ok(Self { id: gaborface_io::legible(&path), path, person, eyes })
    }
}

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
