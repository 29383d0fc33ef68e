use std::fmt;

/// The width and height of an image, in pixels.
///
/// No pair converts to it, since arrays give their shape the other way round.
///
/// ```compile_fail
/// let size = gaborface_tensor::Size::from([480, 640]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Sides", into = "Sides"))]
pub struct Size {
    /// Columns.
    pub width: usize,
    /// Rows.
    pub height: usize,
}

impl Size {
    /// `width` columns by `height` rows.
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// The number of pixels. It saturates, so that an absurd size fails a length check.
    pub const fn area(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// Whether there are no pixels.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }
}

/// A size as it is stored: the width, then the height.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
struct Sides([usize; 2]);

#[cfg(feature = "serde")]
impl From<Sides> for Size {
    fn from(Sides([width, height]): Sides) -> Self {
        Self { width, height }
    }
}

#[cfg(feature = "serde")]
impl From<Size> for Sides {
    fn from(size: Size) -> Self {
        Self([size.width, size.height])
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

/// A position in an image. The centre of the top left pixel is (0, 0).
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point {
    /// Pixels to the right.
    pub x: f32,
    /// Pixels down.
    pub y: f32,
}

impl Point {
    /// The point (`x`, `y`).
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The Euclidean distance to `other`.
    pub fn distance(self, other: Self) -> f32 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

/// The two eye centres of a face, ordered by x.
///
/// Annotations disagree on whose left is meant, and some are swapped, so the order in which the
/// eyes are given is ignored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Eyes {
    left: Point,
    right: Point,
}

impl Eyes {
    /// The eyes at `a` and `b`, in either order.
    pub const fn new(a: Point, b: Point) -> Self {
        if a.x <= b.x { Self { left: a, right: b } } else { Self { left: b, right: a } }
    }

    /// The eye on the image's left, which is the subject's right eye.
    pub const fn left(self) -> Point {
        self.left
    }

    /// The eye on the image's right.
    pub const fn right(self) -> Point {
        self.right
    }

    /// The distance between the eyes.
    pub fn distance(self) -> f32 {
        self.left.distance(self.right)
    }

    /// The same eyes in another frame.
    pub fn map(self, transform: impl Fn(Point) -> Point) -> Self {
        Self::new(transform(self.left), transform(self.right))
    }
}

/// What is known of where a face's parts lie: its eyes, and perhaps five points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Landmarks {
    /// The eyes to align by.
    pub eyes: Eyes,
    /// The eyes as seen, the tip of the nose and the corners of the mouth; of each pair, the one on
    /// the image's left comes first. They tell how the head is turned.
    pub points: Option<[Point; 5]>,
}

impl Landmarks {
    /// The same landmarks in another frame, which must not be a mirror image.
    pub fn map(self, transform: impl Fn(Point) -> Point) -> Self {
        let points = self.points.map(|points| points.map(&transform));
        Self { eyes: self.eyes.map(transform), points }
    }
}

impl From<Eyes> for Landmarks {
    fn from(eyes: Eyes) -> Self {
        Self { eyes, points: None }
    }
}
