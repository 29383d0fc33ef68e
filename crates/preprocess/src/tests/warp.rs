use gaborface_tensor::{Eyes, Image, Point, Size, simd};

use super::{assert_close, bilinear, noise};
use crate::warp::warp_on;
use crate::{Geometry, PreprocessError, Similarity, align, warp};

fn eyes([left_x, left_y, right_x, right_y]: [f32; 4]) -> Eyes {
    Eyes::new(Point::new(left_x, left_y), Point::new(right_x, right_y))
}

/// The transform under which one output pixel spans `step` source pixels, starting at `origin`.
fn stepping(step: f32, angle: f32, origin: Point) -> Similarity {
    Similarity::new(step, angle, origin).unwrap().inverse()
}

fn reference_warp(image: &Image<f32>, transform: &Similarity, size: Size) -> Image<f64> {
    Image::from_fn(size, |x, y| {
        let source = transform.inverse().apply(Point::new(x as f32, y as f32));
        bilinear(image.view(), source.x.into(), source.y.into())
    })
}

#[test]
fn enlarging_is_plain_bilinear_sampling() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let image = noise(rng.usize(1..50), rng.usize(1..50));
        let floats = image.view().map(f32::from);
        let origin = Point::new(rng.f32() * (image.size().width - 1) as f32, 0.0);
        let transform = stepping(0.1 + 0.9 * rng.f32(), 7.0 * rng.f32(), origin);
        let size = Size::new(rng.usize(1..80), rng.usize(1..20));
        let expected = reference_warp(&floats, &transform, size);
        // Positions are f32, good to 1e-5 pixels, on slopes of up to 255.
        assert_close(&warp(floats.view(), &transform, size).unwrap(), &expected, 0.01);
        assert_close(&warp(image.view(), &transform, size).unwrap(), &expected, 0.51);
    }
}

#[test]
fn shrinking_keeps_a_ramp_in_place_on_every_path() {
    let ramp = Image::from_fn(Size::new(400, 400), |x, y| (x + 2 * y) as f32);
    let size = Size::new(20, 16);
    for step in [1.1, 1.5, 2.0, 2.7, 4.0, 9.3] {
        let transform = stepping(step, 0.3, Point::new(110.3, 60.6));
        let warped = warp(ramp.view(), &transform, size).unwrap();
        assert_close(&warped, &reference_warp(&ramp, &transform, size), 0.03);
        for (name, arch) in simd::available() {
            assert_eq!(warp_on(arch, ramp.view(), &transform, size).unwrap(), warped, "{name}");
        }
    }
}

#[test]
fn shrinking_removes_detail_that_would_alias() {
    let checks =
        Image::from_fn(Size::new(300, 300), |x, y| if (x + y) % 2 == 0 { 200u8 } else { 0 });
    let size = Size::new(16, 16);
    for step in [2.0, 3.0, 7.5] {
        let warped = warp(checks.view(), &stepping(step, 0.0, Point::new(40.0, 40.0)), size);
        assert_close(&warped.unwrap(), &Image::filled(size, 100.0), 1.0);
    }
}

#[test]
fn nothing_jumps_as_the_scale_varies() {
    let image = noise(40, 40).view().map(f32::from);
    let at = |step| warp(image.view(), &stepping(step, 0.2, Point::new(9.0, 7.0)), Size::new(4, 4));
    let mut before = at(0.9).unwrap();
    for thousandths in 901..4200 {
        let after = at(thousandths as f32 / 1000.0).unwrap();
        // Samples move by up to 0.0043 pixels, on slopes of up to 255 each way.
        assert_close(&after, &before.view().map(f64::from), 1.5);
        before = after;
    }
}

#[test]
fn only_the_part_shown_is_read() {
    let inside = |position| (100..300).contains(&position);
    let pixel = |x, y| if inside(x) && inside(y) { 1.0 } else { f32::NAN };
    let image = Image::from_fn(Size::new(400, 400), pixel);
    let size = Size::new(32, 32);
    let from = |start| warp(image.view(), &stepping(5.0, 0.0, Point::new(start, 120.0)), size);
    assert_close(&from(120.0).unwrap(), &Image::filled(size, 1.0), 1e-5);
    assert_eq!(from(90.0), Err(PreprocessError::NonFinite));
}

#[test]
fn eyes_land_where_the_geometry_says() {
    assert_eq!(Geometry::SQUARE.eyes(), eyes([31.5, 38.0, 95.5, 38.0]));
    // Each pixel holds its own column, or row. The crops reach outside the image.
    let columns = Image::from_fn(Size::new(300, 200), |x, _| x as f32);
    let rows = Image::from_fn(columns.size(), |_, y| y as f32);
    for found in [eyes([140.0, 50.0, 100.0, 60.0]), eyes([50.0, 40.0, 250.0, 90.0])] {
        let [columns, rows] =
            [&columns, &rows].map(|image| align(image.view(), found, &Geometry::TALL).unwrap());
        for (x, eye) in [(31.5, found.left()), (95.5, found.right())] {
            let [x, y] = [&columns, &rows].map(|crop| bilinear(crop.view(), x, 60.0) as f32);
            assert!(Point::new(x, y).distance(eye) < 0.02);
        }
    }
}

#[test]
fn unusable_eyes_and_geometry_are_refused() {
    let image = noise(100, 100);
    let outside = PreprocessError::Outside(image.size());
    for (points, error) in [
        ([30.0, 40.0, 30.0, 40.0], PreprocessError::CoincidentPoints),
        ([0.3, 0.4, 0.7, 0.4], PreprocessError::CoincidentPoints),
        ([f32::NAN, 40.0, 70.0, 40.0], PreprocessError::NonFinitePoint),
        ([30.0, 40.0, f32::INFINITY, 40.0], PreprocessError::NonFinitePoint),
        ([300.0, 40.0, 340.0, 40.0], outside.clone()),
        // Tilted beyond a corner, where only the crop's bounding box meets the image.
        ([110.0, 140.0, 140.0, 110.0], outside),
    ] {
        assert_eq!(align(image.view(), eyes(points), &Geometry::SQUARE), Err(error));
    }
    let far_apart = align(image.view(), eyes([0.0, 0.0, 1e30, 0.0]), &Geometry::SQUARE);
    assert!(matches!(far_apart, Err(PreprocessError::Setting { .. })));
    let low_eyes = Geometry { eye_row: 128.0, ..Geometry::SQUARE };
    assert!(matches!(low_eyes.validate(), Err(PreprocessError::Setting { name: "eye_row", .. })));
}

#[test]
fn a_fit_averages_out_errors() {
    let truth = Similarity::new(1.7, -0.4, Point::new(12.0, -3.0)).unwrap();
    // Each point twice, with opposite errors.
    let from = [Point::new(0.0, 0.0), Point::new(9.0, 1.0), Point::new(4.0, 8.0)].repeat(2);
    let mut to: Vec<_> = from.iter().map(|&point| truth.apply(point)).collect();
    to.iter_mut().zip([1.0, -2.0, 0.5, -1.0, 2.0, -0.5]).for_each(|(to, error)| to.x += error);
    let fitted = Similarity::from_points(&from, &to).unwrap();
    assert!((fitted.scale() - 1.7).abs() < 1e-5 && (fitted.angle() + 0.4).abs() < 1e-5);
    let point = Point::new(5.0, -7.0);
    assert!(fitted.then(&truth.inverse()).apply(point).distance(point) < 1e-4);
    let unequal = Similarity::from_points(&from, &to[1..]);
    assert_eq!(unequal, Err(PreprocessError::PointCount { from: 6, to: 5 }));
}
