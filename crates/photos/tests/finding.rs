//! Each route from a photo to its faces, on rendered ones.

use std::path::PathBuf;

use gaborface::Geometry;
use gaborface_io::{
    Entry, ImageFile, Orientation, Photos, encode_rgb, read_rgb, save_rgb, to_grey,
};
use gaborface_photos::{Bounds, Cause, Finder, FoundFace, Rgb, Source, Turn, WeightsError};
use gaborface_synth::{Person, Shot};
use gaborface_tensor::{Eyes, Image, Point, Size};

fn eyes_at(x: f32, y: f32, distance: f32) -> Eyes {
    Eyes::new(Point::new(x - distance / 2.0, y), Point::new(x + distance / 2.0, y))
}

/// A reddish photo of one face.
fn photo(size: Size, eyes: Eyes) -> Image<Rgb> {
    let grey = Person::new(1).render(&Shot::new(0, 0.0), size, eyes);
    grey.view().map(|grey| [grey, grey - grey / 6, grey - grey / 4])
}

fn is_reddish(face: &FoundFace) -> bool {
    face.portrait.parts().colour.as_ref().is_some_and(|colour| {
        let Size { width, height } = colour.size();
        let [red, green, blue] = colour.view().at(width / 2, height / 2);
        red > green && green > blue
    })
}

fn detecting() -> Finder {
    let data = PathBuf::from(std::env::var_os("GABORFACE_DATA").expect("set $GABORFACE_DATA"));
    Finder::from_weights(data.join("models/yunet_s_640_640.onnx")).unwrap()
}

#[test]
fn a_file_its_bytes_and_its_pixels_give_one_face() {
    let (folder, eyes) = (tempfile::tempdir().unwrap(), eyes_at(120.0, 90.0, 50.0));
    let (path, pixels) = (folder.path().join("a.png"), photo(Size::new(240, 200), eyes));
    save_rgb(&path, pixels.view()).unwrap();
    let encoded = ImageFile::from_bytes("a", &std::fs::read(&path).unwrap()).unwrap();
    let wide = Image::from_fn(Size::new(300, 200), |x, y| pixels.view().at(x.min(239), y));
    let strided = wide.view().crop(0, 0, pixels.size()).unwrap();

    let finder = Finder::for_crops();
    let listed = finder.subject(&Entry { eyes: Some(eyes), ..Entry::new(&path, None) }).unwrap();
    let whole = finder.subject(&path).unwrap();
    assert_eq!((listed.eyes(), listed.crop_size()), (Some(eyes), None));
    assert_eq!((whole.eyes(), whole.crop_size()), (None, Some(pixels.size())));
    assert!(is_reddish(&listed) && is_reddish(&whole));
    for source in [Source::from(&encoded), (&pixels).into(), strided.into()] {
        assert_eq!(finder.central(Source::with_eyes(source, eyes)).unwrap(), listed);
        assert_eq!(finder.faces(source).unwrap(), std::slice::from_ref(&whole));
    }
}

#[test]
fn a_grey_photo_has_no_colour_however_it_is_stored() {
    let grey = Person::new(1).crop(&Shot::new(0, 0.0));
    let face = Finder::for_crops().subject(&grey.view().map(|grey| [grey; 3])).unwrap();
    assert_eq!(face, Finder::for_crops().subject(&grey).unwrap());
    assert_eq!(face.portrait.parts().colour, None);
}

#[test]
fn a_portrait_covers_a_wide_crop_on_request() {
    let eyes = eyes_at(200.0, 200.0, 40.0);
    let pixels = photo(Size::new(400, 400), eyes);
    let wide = Geometry::new(Size::new(128, 128), 20.0, 50.0);
    let covers = |finder: Finder| {
        finder.subject(Source::with_eyes(&pixels, eyes)).unwrap().portrait.covers(&wide)
    };
    assert_eq!(
        [Finder::for_crops(), Finder::for_crops().covering(wide)].map(covers),
        [false, true]
    );
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let (finder, blank) = (Finder::for_crops(), Image::filled(Size::new(64, 48), 7));
    let error = finder.faces("absent.jpg").unwrap_err();
    assert!(matches!(error.cause, Cause::File(_)) && error.to_string().starts_with("absent.jpg: "));
    assert!(matches!(finder.faces(&blank).unwrap_err().cause, Cause::Portrait(_)));
    let error = finder.faces(Source::with_eyes(&blank, eyes_at(80.0, 20.0, 20.0))).unwrap_err();
    assert!(error.to_string().starts_with("a given eye lies outside this 64×48 photo"));
    assert!(matches!(Finder::from_weights("absent.onnx"), Err(WeightsError::File(_))));
    assert!(matches!(Finder::from_weights("Cargo.toml"), Err(WeightsError::Invalid { .. })));
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn a_face_in_a_large_jpeg_has_colour_and_five_points_at_full_size() {
    // The first is refined in the reduced copy, and the second at full size.
    for distance in [240.0, 60.0] {
        let eyes = eyes_at(1500.0, 700.0, distance);
        let bytes = encode_rgb("a.jpg", photo(Size::new(2400, 1800), eyes).view()).unwrap();
        let face = detecting().subject(&ImageFile::from_bytes("a", &bytes).unwrap()).unwrap();
        let [left, right, nose, ..] = face.landmarks.unwrap().points.unwrap();
        let errors = [left.distance(eyes.left()), right.distance(eyes.right())];
        assert!(errors.iter().all(|&error| error < 0.12 * distance), "{errors:?}");
        assert!(nose.y > left.y + 0.3 * distance && is_reddish(&face));
        assert!(face.portrait.parts().landmarks.unwrap().points.is_some());
    }
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn the_subject_is_the_largest_face_and_need_not_be_central() {
    let part = |distance| photo(Size::new(200, 240), eyes_at(100.0, 100.0, distance));
    let row = |parts: [Image<Rgb>; 3]| {
        Image::from_fn(Size::new(600, 240), |x, y| parts[x / 200].view().at(x % 200, y))
    };
    let (finder, group) = (detecting(), row([60.0, 30.0, 32.0].map(part)));
    let third = |face: FoundFace| face.bounds.centre().x as usize / 200;
    assert_eq!(finder.faces(&to_grey(group.view())).unwrap().len(), 3);
    assert_eq!(
        [finder.subject(&group), finder.central(&group)].map(Result::unwrap).map(third),
        [0, 1]
    );

    let error = finder.subject(&row([60.0, 30.0, 56.0].map(part))).unwrap_err();
    assert!(matches!(error.cause, Cause::SeveralFaces(2)));
    let wall = Image::from_fn(Size::new(99, 99), |x, _| x as u8);
    assert_eq!(finder.faces(&wall).unwrap(), []);
    assert!(matches!(finder.central(&wall).unwrap_err().cause, Cause::NoFace));
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn eyes_that_were_found_outside_the_photo_can_be_given_back() {
    let mut outside = 0;
    for x in (0..30).step_by(5) {
        let cut_off = photo(Size::new(200, 240), eyes_at(x as f32, 100.0, 70.0));
        for eyes in detecting().faces(&cut_off).unwrap().iter().flat_map(FoundFace::eyes) {
            let given = Finder::for_crops().subject(Source::with_eyes(&cut_off, eyes));
            assert_eq!(given.unwrap().eyes(), Some(eyes));
            outside += usize::from(eyes.left().x < 0.0);
        }
    }
    assert!(outside > 0);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn a_turned_photo_is_refused_with_its_remedy_and_a_turned_bystander_is_left_out() {
    let data = PathBuf::from(std::env::var_os("GABORFACE_DATA").unwrap());
    let photos = Photos::gather([data.join("kinds/essex")]).entries;
    let finder = detecting();
    assert!(!photos.is_empty());
    for entry in photos.iter().step_by(500) {
        let plain = read_rgb(&entry.path).unwrap();
        assert!(finder.subject(&plain).is_ok());
        let turned = |tag| Orientation::from_exif(tag).unwrap().apply(plain.clone());
        for (tag, remedy) in [(6, Turn::Anticlockwise), (3, Turn::Half), (8, Turn::Clockwise)] {
            let cause = finder.subject(&turned(tag)).unwrap_err().cause;
            assert!(
                matches!(cause, Cause::Turned(turn) if turn == remedy),
                "{}: {cause}",
                entry.id
            );
        }
        let (Size { width, height }, upside_down) = (plain.size(), turned(3));
        let row = Image::from_fn(Size::new(3 * width, height), |x, y| {
            if x < width { upside_down.view().at(x, y) } else { plain.view().at(x % width, y) }
        });
        let faces = finder.faces(&row).unwrap();
        assert!(faces.len() == 2 && faces.iter().all(|face| face.bounds.centre().x > width as f32));
    }
}

/// A JPEG of 12 megapixels with one large face at the left, and three about 30 pixels wide.
fn crowd() -> ImageFile {
    let mut crowd = Image::filled(Size::new(4000, 3000), [128; 3]);
    let faces = [(100, 150.0), (1000, 14.0), (2000, 14.0), (3900, 14.0)];
    for (left, distance) in faces {
        let side = (5.0 * distance) as usize;
        let face = photo(Size::new(side, side), eyes_at(2.5 * distance, 2.0 * distance, distance));
        for (y, row) in face.view().rows().enumerate() {
            crowd.row_mut(1000 + y)[left..left + side].copy_from_slice(row);
        }
    }
    ImageFile::from_bytes("a", &encode_rgb("a.jpg", crowd.view()).unwrap()).unwrap()
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn small_faces_are_found_on_request_or_by_their_boxes() {
    let (finder, crowd) = (detecting(), crowd());
    let [large] = &finder.faces(&crowd).unwrap()[..] else { panic!("one by default") };
    let all = detecting().smallest_face(30).faces(&crowd).unwrap();
    assert_eq!(all.len(), 4);
    assert_eq!(detecting().smallest_face(900).faces(&crowd).unwrap(), []);

    let Bounds { x, y, width, height } = large.bounds;
    let (loose, wall) = ([x - 99.0, y - 99.0, 2.0 * width, 2.0 * height], [9.0, 9.0, 99.0, 99.0]);
    let outside = [5000.0, 9.0, 99.0, 99.0];
    let boxes = [all[3].bounds, large.bounds, loose.into(), wall.into(), outside.into()];
    let found = finder.faces_in(&crowd, &boxes).unwrap();
    assert!(found[0].as_ref().unwrap().bounds.overlap(all[3].bounds) > 0.7);
    assert_eq!(found[1].as_ref().unwrap(), large);
    for refused in &found[2..] {
        assert!(matches!(refused.as_ref().unwrap_err().cause, Cause::NoFaceInBox(_)));
    }
    assert_eq!(&finder.face_in(&crowd, loose.into()).unwrap(), large);
    let error = Finder::for_crops().face_in(&crowd, large.bounds).unwrap_err();
    assert!(matches!(error.cause, Cause::BoxWithoutDetector));
}
