//! Pose normalisation: turning a face to the front, by a generic head and five landmarks.
//!
//! In units of the eye distance from the eyes' midpoint, with u to the right and v down, the head is
//! half an ellipsoid with a Gaussian for a nose:
//!
//! z = 1.15 √(1 − (u / 1.25)² − ((v − 0.3) / 2.1)²) + 0.33 exp(−u² / (2 · 0.22²) − (v − 0.55)² / (2 · 0.28²))
//!
//! An affine camera takes the head's five points to the face's. It is fitted by ridge regression
//! towards the alignment by the eyes, since five points say little and are noisy. Each pixel of the
//! crop then shows the place in the photo to which the camera takes that point of the head.

use gaborface_tensor::{Image, ImageView, Landmarks, Pixel, Point, simd};
use nalgebra::{Matrix2x4, Matrix4, Matrix4x5, Matrix5x2, Vector4};

use crate::error::check_setting;
use crate::warp::{Flow, warp_displaced};
use crate::{Geometry, PreprocessError, Similarity};

/// The five landmarks of the average frontal face, as (u, v).
const AVERAGE_FACE: [(f32, f32); 5] =
    [(-0.5, 0.035), (0.5, 0.035), (0.0, 0.6), (-0.403, 1.045), (0.403, 1.045)];

/// A landmark further than this from its usual place, in eye distances, counts as only this far.
const FURTHEST: f32 = 1.0;

/// Settings of pose normalisation. Each is a ridge, in squared eye distances: the larger, the
/// closer that part of the camera stays to the alignment by the eyes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct PoseParams {
    /// On stretching and shearing in the plane.
    pub plane_ridge: f32,
    /// On the shift that grows with depth, which is what turning and nodding cause.
    pub depth_ridge: f32,
}

gaborface_tensor::setters!(PoseParams {
    with_plane_ridge(plane_ridge: f32),
    with_depth_ridge(depth_ridge: f32),
});

impl Default for PoseParams {
    fn default() -> Self {
        Self { plane_ridge: 0.2, depth_ridge: 0.02 }
    }
}

/// Cuts out one face, turned to the front with the default settings. For many, keep a [`PosePlan`].
pub fn normalise_pose<T: Pixel>(
    image: ImageView<'_, T>,
    landmarks: Landmarks,
    geometry: &Geometry,
) -> Result<Image<T>, PreprocessError> {
    PosePlan::new(PoseParams::default(), *geometry)?.fit(landmarks)?.crop(image)
}

/// Pose normalisation made ready for one crop.
///
/// ```
/// use gaborface_preprocess::{Eyes, Geometry, Image, Landmarks, Point, PoseParams, PosePlan, Size};
///
/// let photo = Image::from_fn(Size::new(250, 250), |x, y| (x * y % 251) as u8);
/// // The nose lies to the right of the eyes' midpoint.
/// let points = [(104., 112.), (146., 112.), (134., 136.), (110., 154.), (143., 154.)];
/// let points = points.map(|(x, y)| Point::new(x, y));
/// let landmarks = Landmarks { eyes: Eyes::new(points[0], points[1]), points: Some(points) };
///
/// let plan = PosePlan::new(PoseParams::default(), Geometry::TALL)?;
/// let frontal = plan.fit(landmarks)?;
/// assert!(frontal.yaw() > 0.1);
/// assert_eq!(frontal.crop(photo.view())?.size(), Geometry::TALL.size);
/// # Ok::<(), gaborface_preprocess::PreprocessError>(())
/// ```
#[derive(Debug, Clone)]
pub struct PosePlan {
    geometry: Geometry,
    depth: Image<f32>,
    /// Takes the landmarks' displacements to the camera's coefficients on (u, v, z, 1).
    solver: Matrix4x5<f32>,
}

/// One face's camera: where each point of the frontal crop lies in its photo.
#[derive(Debug, Clone, Copy)]
pub struct Frontal<'a> {
    plan: &'a PosePlan,
    to_crop: Similarity,
    /// From (u, v, z, 1) to a displacement in pixels of the crop.
    camera: Matrix2x4<f32>,
    yaw: f32,
}

impl PosePlan {
    /// Checks the settings, and lays the head out on the crop's pixels.
    pub fn new(params: PoseParams, geometry: Geometry) -> Result<Self, PreprocessError> {
        geometry.validate()?;
        check_setting("plane_ridge", params.plane_ridge, 1e-4..=1e6)?;
        check_setting("depth_ridge", params.depth_ridge, 1e-4..=1e6)?;
        let head = AVERAGE_FACE.map(|(u, v)| Vector4::new(u, v, depth(u, v), 1.0));
        let head = Matrix4x5::from_columns(&head);
        let ridges = Vector4::new(params.plane_ridge, params.plane_ridge, params.depth_ridge, 0.0);
        let normal = head * head.transpose() + Matrix4::from_diagonal(&ridges);
        let inverse =
            normal.cast::<f64>().try_inverse().ok_or(PreprocessError::CoincidentPoints)?;
        let depth = Image::from_fn(geometry.size, |x, y| {
            let (u, v) = on_face(&geometry, Point::new(x as f32, y as f32));
            depth(u, v)
        });
        Ok(Self { geometry, depth, solver: inverse.cast() * head })
    }

    /// Fits the camera to a face. If only its eyes are known, it is taken to be frontal.
    pub fn fit(&self, landmarks: Landmarks) -> Result<Frontal<'_>, PreprocessError> {
        let to_crop = self.geometry.transform(landmarks.eyes)?;
        let mut displacements = Matrix5x2::zeros();
        for (row, (point, usual)) in landmarks.points.iter().flatten().zip(AVERAGE_FACE).enumerate()
        {
            let (u, v) = on_face(&self.geometry, to_crop.apply(*point));
            if !(u + v).is_finite() {
                return Err(PreprocessError::NonFinitePoint);
            }
            displacements[(row, 0)] = (u - usual.0).clamp(-FURTHEST, FURTHEST);
            displacements[(row, 1)] = (v - usual.1).clamp(-FURTHEST, FURTHEST);
        }
        let camera = (self.solver * displacements).transpose() * self.geometry.eye_distance;
        Ok(Frontal { plan: self, to_crop, camera, yaw: displacements[(2, 0)] })
    }
}

impl Frontal<'_> {
    /// How far the nose lies to the right of the face's midline, in eye distances. A head that is
    /// turned that way shows more of the half on the image's left.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// The face in `image`, turned to the front. It is sampled as [`warp`](crate::warp) does.
    pub fn crop<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Image<T>, PreprocessError> {
        let PosePlan { geometry, depth, .. } = self.plan;
        let along = |axis: usize| {
            let [across, down, deep, shift] = std::array::from_fn(|k| self.camera[(axis, k)]);
            let mut flow = depth.clone();
            for y in 0..geometry.size.height {
                let (u, v) = on_face(geometry, Point::new(0.0, y as f32));
                let (start, step) = (across * u + down * v + shift, across / geometry.eye_distance);
                for (x, z) in (0i32..).zip(flow.row_mut(y)) {
                    *z = start + step * x as f32 + deep * *z;
                }
            }
            flow
        };
        let flow = Flow { right: along(0), downward: along(1) };
        warp_displaced(simd::arch(), image, &self.to_crop, geometry.size, Some(&flow))
    }

    /// The map from a point of the crop to the place in the photo that it shows.
    pub fn to_photo(&self) -> impl Fn(Point) -> Point + '_ {
        let (PosePlan { geometry, depth, .. }, from_crop) = (self.plan, self.to_crop.inverse());
        move |point| {
            let nearest = |place: f32, side: usize| ((place + 0.5) as usize).min(side - 1);
            let (x, y) =
                (nearest(point.x, depth.size().width), nearest(point.y, depth.size().height));
            let (u, v) = on_face(geometry, point);
            let flow = self.camera * Vector4::new(u, v, depth.view().at(x, y), 1.0);
            from_crop.apply(Point::new(point.x + flow.x, point.y + flow.y))
        }
    }
}

/// (u, v) of a point of the crop.
fn on_face(geometry: &Geometry, Point { x, y }: Point) -> (f32, f32) {
    let middle = (geometry.size.width as f32 - 1.0) / 2.0;
    ((x - middle) / geometry.eye_distance, (y - geometry.eye_row) / geometry.eye_distance)
}

/// The ellipsoid's rim is rounded off by a softplus, since a cliff would tear the image.
fn depth(u: f32, v: f32) -> f32 {
    const RIM: f32 = 0.1;
    let inside = 1.0 - (u / 1.25).powi(2) - ((v - 0.3) / 2.1).powi(2);
    let nose = (-0.5 * ((u / 0.22).powi(2) + ((v - 0.55) / 0.28).powi(2))).exp();
    1.15 * (RIM * (inside / RIM).exp().ln_1p()).sqrt() + 0.33 * nose
}

#[cfg(test)]
mod tests {
    use gaborface_tensor::{Eyes, Size};

    use super::*;

    const GEOMETRY: Geometry =
        Geometry { size: Size::new(96, 128), eye_distance: 38.0, eye_row: 54.0 };

    /// Where a point of the head appears in a tilted photo, when the head is turned by `angle`.
    fn seen(u: f32, v: f32, angle: f32) -> Point {
        let x = u * angle.cos() + (depth(u, v) - depth(0.5, 0.0)) * angle.sin();
        Point::new(120.0 + 40.0 * x - 8.0 * v, 110.0 + 8.0 * x + 40.0 * v)
    }

    fn landmarks(angle: f32) -> Landmarks {
        let eyes = Eyes::new(seen(-0.5, 0.0, angle), seen(0.5, 0.0, angle));
        Landmarks { eyes, points: Some(AVERAGE_FACE.map(|(u, v)| seen(u, v, angle))) }
    }

    #[test]
    fn the_camera_finds_every_point_of_a_turned_head() {
        let free = PoseParams { plane_ridge: 1e-4, depth_ridge: 1e-4 };
        let plan = PosePlan::new(free, GEOMETRY).unwrap();
        let frontal = plan.fit(landmarks(0.4)).unwrap();
        for point in [(47.0, 76.0), (20.0, 60.0), (70.0, 100.0)].map(|(x, y)| Point::new(x, y)) {
            let (u, v) = on_face(&GEOMETRY, point);
            assert!(frontal.to_photo()(point).distance(seen(u, v, 0.4)) < 0.1);
        }
    }

    #[test]
    fn the_crop_shows_the_places_that_the_camera_gives() {
        let plan = PosePlan::new(PoseParams::default(), GEOMETRY).unwrap();
        let frontal = plan.fit(landmarks(-0.4)).unwrap();
        // Blurring and bilinear sampling leave a ramp as it is.
        let ramp = |Point { x, y }| x + 3.0 * y;
        let photo =
            Image::from_fn(Size::new(250, 250), |x, y| ramp(Point::new(x as f32, y as f32)));
        let crop = frontal.crop(photo.view()).unwrap();
        for (x, y) in (0..GEOMETRY.size.area()).map(|i| (i % 96, i / 96)) {
            let expected = ramp(frontal.to_photo()(Point::new(x as f32, y as f32)));
            assert!((crop.view().at(x, y) - expected).abs() < 0.01, "{x} {y}");
        }
    }

    #[test]
    fn eyes_alone_give_the_plain_alignment_and_a_nan_is_refused() {
        let plan = PosePlan::new(PoseParams::default(), GEOMETRY).unwrap();
        let photo = Image::from_fn(Size::new(250, 250), |x, y| (x * y % 251) as u8);
        let mut landmarks = landmarks(0.0);
        let crop = plan.fit(landmarks.eyes.into()).unwrap().crop(photo.view());
        assert_eq!(crop, crate::align(photo.view(), landmarks.eyes, &GEOMETRY));
        landmarks.points = Some([Point::new(f32::NAN, 0.0); 5]);
        assert!(plan.fit(landmarks).is_err());
    }
}
