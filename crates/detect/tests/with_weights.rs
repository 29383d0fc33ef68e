//! The detector with YuNet's weights, on rendered faces and on real photos.

use std::path::PathBuf;

use gaborface_detect::{DetectError, Detector, Photo, RefinedDetection};
use gaborface_synth::{Person, Shot};
use gaborface_tensor::{Eyes, Image, Point, Size};
use image::RgbImage;
use image::imageops::{self, FilterType};
use rayon::prelude::*;

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GABORFACE_DATA").expect("GABORFACE_DATA is not set")).join(path)
}

fn load(kind: &str) -> Detector {
    Detector::new(&std::fs::read(data(&format!("models/yunet_s_{kind}.onnx"))).unwrap()).unwrap()
}

fn portrait() -> RgbImage {
    image::open(data("photos/Al_Gore/Al_Gore_0001.jpg")).unwrap().into_rgb8()
}

fn faces(detector: &Detector, image: &RgbImage) -> Vec<RefinedDetection> {
    let size = Size::new(image.width() as usize, image.height() as usize);
    detector.faces(Photo::rgb(image, size).unwrap()).unwrap()
}

fn enlarged(image: &RgbImage, factor: u32) -> RgbImage {
    let pixel = |x, y| image[(x / factor, y / factor)];
    RgbImage::from_fn(factor * image.width(), factor * image.height(), pixel)
}

/// The larger of the two eyes' errors, in eye distances.
fn error(found: Eyes, expected: Eyes) -> f32 {
    let (left, right) =
        (found.left().distance(expected.left()), found.right().distance(expected.right()));
    left.max(right) / expected.distance()
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn both_files_decode_as_opencv_does() {
    let eyes = Eyes::new(Point::new(110.0, 80.0), Point::new(150.0, 84.0));
    let image = Person::new(1).render(&Shot::new(0, 0.0), Size::new(256, 192), eyes);
    // FaceDetectorYN.detect on the same pixels: the box, five points and the confidence.
    let expected: [f32; 15] = [
        88.592, 44.402, 78.844, 104.329, 110.482, 82.633, 148.784, 83.04, 128.873, 102.532,
        111.234, 116.462, 144.815, 119.909, 0.931,
    ];
    for kind in ["640_640", "dynamic"] {
        let [face] = load(kind).detect(Photo::from(&image)).unwrap()[..] else { panic!("{kind}") };
        let mut found = vec![face.bounds.x, face.bounds.y, face.bounds.width, face.bounds.height];
        found.extend(
            face.points.iter().flat_map(|point| [point.x, point.y]).chain([face.confidence]),
        );
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01), "{kind}: {found:?}");
    }
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn a_portrait_has_the_same_eyes_at_512_and_4096_pixels() {
    let head = imageops::crop_imm(&portrait(), 45, 45, 160, 160).to_image();
    let small = imageops::resize(&head, 512, 512, FilterType::Triangle);
    let detector = load("640_640");
    let ([small], [large]) =
        (&faces(&detector, &small)[..], &faces(&detector, &enlarged(&small, 8))[..])
    else {
        panic!("one face each")
    };
    let shrunk = large.eyes.map(|eye| Point::new((eye.x - 3.5) / 8.0, (eye.y - 3.5) / 8.0));
    assert!(error(shrunk, small.eyes) < 0.04, "{shrunk:?} {small:?}");
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn tight_crops_and_crowds_give_the_eyes_of_the_portrait() {
    let (detector, portrait) = (load("640_640"), portrait());
    let expected = faces(&detector, &portrait)[0].eyes;
    let moved = |face: &RefinedDetection, x: f32, y: f32| {
        face.eyes.map(|eye| Point::new(eye.x - x, eye.y - y))
    };
    let tight = imageops::crop_imm(&portrait, 80, 80, 92, 112).to_image();
    assert!(error(moved(&faces(&detector, &tight)[0], -80.0, -80.0), expected) < 0.06);

    let mut crowd = RgbImage::new(4000, 3000);
    imageops::replace(&mut crowd, &portrait, 3700, 2700);
    imageops::replace(&mut crowd, &enlarged(&portrait, 8), 0, 0);
    let found = faces(&detector, &crowd);
    assert!(found[0].eyes.distance() > 7.0 * expected.distance());
    assert!(
        found.iter().any(|face| error(moved(face, 3700.0, 2700.0), expected) < 0.06),
        "{found:?}"
    );
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn refined_eyes_are_nearer_the_listed_ones_than_raw_eyes() {
    let detector = load("640_640");
    let mut list = csv::Reader::from_path(data("photos/eyes.csv")).unwrap();
    let rows: Vec<(String, String, f32, f32, f32, f32)> =
        list.deserialize().step_by(20).map(Result::unwrap).collect();
    let errors = rows.par_iter().map(|&(ref path, _, x1, y1, x2, y2)| {
        let listed = Eyes::new(Point::new(x1, y1), Point::new(x2, y2));
        let found = faces(&detector, &image::open(data("photos").join(path)).unwrap().into_rgb8());
        let least = |eyes: fn(&RefinedDetection) -> Eyes| {
            found.iter().map(|face| error(eyes(face), listed)).fold(9.0, f32::min)
        };
        (
            least(|face| face.eyes),
            least(|face| Eyes::new(face.detection.points[0], face.detection.points[1])),
        )
    });
    let (refined, raw) = errors.reduce(|| (0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    assert!(refined < 0.8 * raw && refined < 0.11 * rows.len() as f32, "{refined} {raw}");
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn damage_to_the_graph_is_refused_or_runs_without_a_panic() {
    let weights = std::fs::read(data("models/yunet_s_640_640.onnx")).unwrap();
    let (photo, mut rng) = (Image::filled(Size::new(8, 8), 99), fastrand::Rng::with_seed(1));
    let mut refused = 0;
    for _ in 0..300 {
        let mut damaged = weights.clone();
        // The operators come first in the file, and then the first arrays.
        damaged[rng.usize(..16_000)] = rng.u8(..);
        match Detector::new(&damaged) {
            Ok(detector) => assert!(detector.detect(Photo::from(&photo)).is_ok()),
            Err(_) => refused += 1,
        }
    }
    assert!((50..300).contains(&refused), "{refused}");
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn blank_photos_have_no_faces_and_cut_weights_are_refused() {
    let detector = load("640_640");
    let search = |sides: [usize; 2]| {
        detector.faces(Photo::from(&Image::filled(Size::new(sides[0], sides[1]), 128)))
    };
    for sides in [[1, 1], [1, 30_000], [300, 2], [200, 200]] {
        assert_eq!(search(sides), Ok(Vec::new()));
    }
    assert_eq!(search([0, 5]), Err(DetectError::EmptyPhoto));
    let weights = std::fs::read(data("models/yunet_s_640_640.onnx")).unwrap();
    assert!(matches!(
        Detector::new(&weights[..weights.len() / 2]),
        Err(DetectError::Weights { .. })
    ));
}
