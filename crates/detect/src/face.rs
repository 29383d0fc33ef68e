use gaborface_tensor::{Eyes, Point};

/// An upright box. A face's box may reach outside the photo.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The distance to the right edge.
    pub width: f32,
    /// The distance to the bottom edge.
    pub height: f32,
}

impl Bounds {
    pub(crate) fn around(centre: Point, width: f32, height: f32) -> Self {
        Self { x: centre.x - width / 2.0, y: centre.y - height / 2.0, width, height }
    }

    /// The middle of the box.
    pub fn centre(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Width times height.
    pub fn area(self) -> f32 {
        self.width * self.height
    }

    /// The area that lies in both boxes.
    pub(crate) fn shared_area(self, other: Self) -> f32 {
        let width = (self.x + self.width).min(other.x + other.width) - self.x.max(other.x);
        let height = (self.y + self.height).min(other.y + other.height) - self.y.max(other.y);
        width.max(0.0) * height.max(0.0)
    }

    /// The area in both boxes over that in either (IoU), from 0 to 1.
    pub fn overlap(self, other: Self) -> f32 {
        let shared = self.shared_area(other);
        if shared > 0.0 { shared / (self.area() + other.area() - shared) } else { 0.0 }
    }

    /// Whether `point` lies in the box.
    pub fn contains(self, Point { x, y }: Point) -> bool {
        (self.x..=self.x + self.width).contains(&x) && (self.y..=self.y + self.height).contains(&y)
    }
}

/// The left edge, top edge, width and height.
impl From<[f32; 4]> for Bounds {
    fn from([x, y, width, height]: [f32; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Bounds> for [f32; 4] {
    fn from(Bounds { x, y, width, height }: Bounds) -> Self {
        [x, y, width, height]
    }
}

/// A face as the network first sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Detection {
    /// From the forehead to the chin, and from cheek to cheek.
    pub bounds: Bounds,
    /// From 0 to 1.
    pub confidence: f32,
    /// The eyes, the tip of the nose and the corners of the mouth; of each pair, the one on the
    /// image's left comes first. These eyes are too rough to align by: see
    /// [`Detector::refine`](crate::Detector::refine).
    pub points: [Point; 5],
}

/// A detection with eyes to align by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RefinedDetection {
    /// The box, confidence and five points.
    pub detection: Detection,
    /// The refined eyes.
    pub eyes: Eyes,
}
