use std::path::Path;

use gaborface::{Eyes, Geometry, Image, Point, Recipe, Size};
use gaborface_photos::Finder;
use gaborface_protocol::{FaceError, Faces, Images, Protocol, Reporter, Sample, Test, Trial};
use gaborface_synth::{Person, Shot};
use tempfile::TempDir;

const EYES: Eyes = Eyes::new(Point::new(104.0, 112.0), Point::new(146.0, 115.0));

/// A reddish photo of a rendered face, then a blank one.
fn protocol(folder: &Path, finder: Finder, eyes: Option<Eyes>) -> Protocol {
    let face = Person::new(1).render(&Shot::new(0, 0.0), Size::new(250, 250), EYES);
    let sample = |(id, image): (&str, Image<u8>)| {
        let path = folder.join(id);
        if !path.exists() {
            let colour = image.view().map(|grey| [grey, grey - grey / 8, grey - grey / 4]);
            gaborface_io::save_rgb(&path, colour.view()).unwrap();
        }
        Sample { id: id.into(), path, label: id.into(), eyes }
    };
    let samples = [("face.jpg", face), ("blank.jpg", Image::filled(Size::new(250, 250), 90))];
    let images = Images::Photos { finder: finder.into(), cache: Some(folder.join("cache")) };
    Protocol {
        trials: vec![Trial::new("all", vec![], vec![0, 1], vec![0])],
        tests: vec![Test::identification()],
        ..Protocol::new("two", "Two photos", samples.map(sample).into(), images)
    }
}

fn load(protocol: &Protocol) -> Faces<'_> {
    Faces::load(protocol, Geometry::SQUARE, Reporter::default()).unwrap()
}

#[test]
fn a_face_keeps_its_colour_and_its_eyes() {
    let folder = TempDir::new().unwrap();
    let protocol = protocol(folder.path(), Finder::for_crops(), Some(EYES));
    let faces = load(&protocol);
    let colour = gaborface::Features::Colour(Default::default());
    let recipe = Recipe::builtin("gabor-lbp").unwrap();
    let crop = recipe.crop(faces.face(0).unwrap()).unwrap();
    assert!(!recipe.extractor(&colour).unwrap().channel_images(&crop).unwrap().is_empty());
    assert_eq!(faces.crop(0).unwrap(), crop.to_image());
    assert_eq!((faces.photo(0).unwrap().1, faces.usable()), (Some(EYES), vec![0]));
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn detected_landmarks_are_cached_for_their_finder_alone() {
    let folder = TempDir::new().unwrap();
    let data = std::env::var_os("GABORFACE_DATA").expect("set $GABORFACE_DATA");
    let finder =
        || Finder::from_weights(Path::new(&data).join("models/yunet_s_640_640.onnx")).unwrap();
    let detected = protocol(folder.path(), finder(), None);
    let expected = finder().central(&detected.samples[0].path).unwrap().portrait;
    assert!(expected.parts().landmarks.unwrap().points.is_some());
    for cached in [0, 1] {
        let faces = load(&detected);
        let face = faces.face(0).unwrap();
        assert_eq!((faces.cached, face.landmarks()), (cached, expected.parts().landmarks));
        assert_eq!(face.to_floats(), expected.parts().grey.view().map(f32::from));
        assert!(matches!(faces.face(1), Err(gaborface_protocol::Error::Face(FaceError::Photo(_)))));
    }
    assert_eq!(load(&protocol(folder.path(), Finder::for_crops(), None)).cached, 0);
}
