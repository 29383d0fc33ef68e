//! Rotation, uniform scaling and shift in the plane.

use gaborface_tensor::{Eyes, Point};
use nalgebra::{Point2, Similarity2, Vector2};

use crate::PreprocessError;
use crate::error::check_setting;

/// The map p ↦ scale · R(angle) · p + shift. With y down, positive angles turn clockwise.
///
/// ```
/// use gaborface_preprocess::{Point, Similarity};
///
/// let from = [Point::new(0.0, 0.0), Point::new(1.0, 0.0)];
/// let to = [Point::new(5.0, 5.0), Point::new(5.0, 7.0)];
/// let transform = Similarity::from_points(&from, &to)?;
/// assert_eq!(transform.scale(), 2.0);
/// assert_eq!(transform.apply(Point::new(0.0, 1.0)), Point::new(3.0, 5.0));
/// # Ok::<(), gaborface_preprocess::PreprocessError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Similarity(pub(crate) Similarity2<f64>);

impl Similarity {
    /// Scales and turns by `angle` radians about the origin, then moves the origin to `shift`.
    pub fn new(scale: f32, angle: f32, shift: Point) -> Result<Self, PreprocessError> {
        check_setting("the scale", scale, 1e-6..=1e6)?;
        check_setting("the angle", angle, -1e6..=1e6)?;
        Ok(Self(Similarity2::new(centroid(&[shift])?, angle.into(), scale.into())))
    }

    /// The transform that takes the eyes `from` exactly onto the eyes `to`.
    pub fn from_eyes(from: Eyes, to: Eyes) -> Result<Self, PreprocessError> {
        Self::from_points(&[from.left(), from.right()], &[to.left(), to.right()])
    }

    /// The transform T with the least Σ |T(fromᵢ) − toᵢ|². It never mirrors.
    pub fn from_points(from: &[Point], to: &[Point]) -> Result<Self, PreprocessError> {
        if from.len() != to.len() || from.len() < 2 {
            return Err(PreprocessError::PointCount { from: from.len(), to: to.len() });
        }
        let (from_centre, to_centre) = (centroid(from)?, centroid(to)?);
        // As complex numbers about their centroids, scale · e^(i angle) = Σ conj(p) q / Σ |p|².
        let (mut product, mut spread) = (Vector2::zeros(), 0.0);
        for (&from, &to) in from.iter().zip(to) {
            let (from, to) = (vector(from) - from_centre, vector(to) - to_centre);
            product += Vector2::new(from.dot(&to), from.perp(&to));
            spread += from.norm_squared();
        }
        let scale = product.norm() / spread;
        if !scale.is_normal() {
            return Err(PreprocessError::CoincidentPoints);
        }
        let mut transform = Similarity2::new(Vector2::zeros(), product.y.atan2(product.x), scale);
        transform.isometry.translation.vector = to_centre - transform * from_centre;
        Ok(Self(transform))
    }

    /// Where `point` goes.
    #[inline(always)]
    pub fn apply(&self, point: Point) -> Point {
        let moved = self.0 * Point2::from(vector(point));
        Point::new(moved.x as f32, moved.y as f32)
    }

    /// The transform that undoes this one.
    pub fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    /// This transform followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self(next.0 * self.0)
    }

    /// The factor by which lengths grow.
    pub fn scale(&self) -> f32 {
        self.0.scaling() as f32
    }

    /// The rotation in radians, from −π to π.
    pub fn angle(&self) -> f32 {
        self.0.isometry.rotation.angle() as f32
    }
}

#[inline(always)]
fn vector(point: Point) -> Vector2<f64> {
    Vector2::new(point.x.into(), point.y.into())
}

fn centroid(points: &[Point]) -> Result<Vector2<f64>, PreprocessError> {
    let sum: Vector2<f64> = points.iter().copied().map(vector).sum();
    let finite = sum.x.is_finite() && sum.y.is_finite();
    finite.then(|| sum / points.len() as f64).ok_or(PreprocessError::NonFinitePoint)
}
