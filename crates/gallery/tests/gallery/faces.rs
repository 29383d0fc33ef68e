//! Looking after single faces.

use std::path::Path;

use gaborface::Recipe;
use gaborface_gallery::{Cause, Doubt, FaceSource, Gallery, Image, ModelChoice, Portrait, Refusal};

use crate::{Fixture, face, picture};

fn ids(gallery: &Gallery, name: &str) -> Vec<i64> {
    gallery.faces(name).unwrap().iter().map(|face| face.id).collect()
}

fn source(path: &str) -> Option<FaceSource> {
    Some(FaceSource::new(path, [-1.5, 2.0, 30.0, 40.0]))
}

#[test]
fn a_source_is_kept_from_the_first_time_that_one_is_given_and_erased_with_its_face() {
    let mut fixture = Fixture::new(2, 1);
    assert_eq!(fixture.gallery.faces("person 0").unwrap()[0].source, None);
    let faces = [(0, "first.jpg"), (0, "second.jpg"), (1, "at the clinic.jpg")];
    let faces = faces.map(|(shot, path)| ("person 0", face(0, shot), source(path)));
    fixture.gallery.enroll_from(faces, ModelChoice::Keep).unwrap();
    let listed = fixture.gallery.faces("person 0").unwrap();
    let sources = Vec::from_iter(listed.iter().map(|face| face.source.clone()));
    assert_eq!(sources, [source("first.jpg"), source("at the clinic.jpg")]);
    assert!(sources[0].as_ref().is_some_and(|one| Path::is_absolute(&one.path)));

    let has_trace = |fixture: &Fixture| fixture.bytes().windows(6).any(|at| at == b"clinic");
    assert!(has_trace(&fixture));
    assert_eq!(fixture.gallery.remove_faces([listed[1].id, listed[1].id]).unwrap(), 1);
    assert!(!has_trace(&fixture));
    assert_eq!(fixture.gallery.model().unwrap().summary().faces, 2);

    let alter = "UPDATE sources SET path = CAST('other.jpg' AS BLOB)";
    rusqlite::Connection::open(&fixture.path).unwrap().execute_batch(alter).unwrap();
    assert!(matches!(fixture.gallery.check().unwrap_err().cause, Cause::Damaged(_)));
}

#[test]
fn faces_are_relabelled_and_names_merged_and_the_model_follows() {
    let Fixture { mut gallery, folder: _kept, .. } = Fixture::new(3, 2);
    let people = |gallery: &Gallery| gallery.model().unwrap().summary().people;
    assert_eq!((gallery.relabel([2], "Ada").unwrap(), people(&gallery)), (1, 4));
    assert_eq!((ids(&gallery, "person 0"), ids(&gallery, "Ａｄａ")), (vec![1], vec![2]));
    assert_eq!((gallery.merge("person 2", "Ada").unwrap(), people(&gallery)), (2, 3));
    assert_eq!(ids(&gallery, "Ada"), [2, 5, 6]);
    gallery.remove_faces([1]).unwrap();
    assert!(matches!(gallery.faces("person 0").unwrap_err().cause, Cause::NoSuchPerson(_)));
    gallery.check().unwrap();
}

#[test]
fn one_wrong_id_or_name_changes_nothing() {
    let mut fixture = Fixture::new(2, 1);
    let (before, gallery) = (fixture.bytes(), &mut fixture.gallery);
    assert!(matches!(gallery.remove_faces([1, 7]).unwrap_err().cause, Cause::NoSuchFace(7)));
    assert!(matches!(gallery.relabel([1, 7], "Ada").unwrap_err().cause, Cause::NoSuchFace(7)));
    let reserved = gallery.merge("person 0", "unknown").unwrap_err().cause;
    assert!(matches!(reserved, Cause::Refused(Refusal::ReservedName(_))));
    assert!(fixture.bytes() == before);
}

#[test]
fn a_photo_of_somebody_else_is_doubted_but_enrolled() {
    let mut fixture = Fixture::new(0, 0);
    let model = Recipe::builtin("quick").unwrap().untrained().unwrap();
    let calm = |person, shot| {
        let picture =
            gaborface_synth::Person::new(person).crop(&gaborface_synth::Shot::new(shot, 0.2));
        Portrait::new(picture.view(), None).unwrap()
    };
    let mut pixels = picture(9, 0).into_vec();
    pixels.reverse();
    let upside_down = Image::new(pixels, picture(9, 0).size()).unwrap();
    let right = (0..6).map(|shot| (["Ada", "Bo"][shot as usize % 2], calm(shot % 2, shot)));
    let wrong = [("Ada", calm(1, 50)), ("Bo", Portrait::new(upside_down.view(), None).unwrap())];
    let faces = [("", calm(5, 5))].into_iter().chain(right).chain(wrong);
    let faces = faces.map(|(name, portrait)| (name, portrait, None));
    let found = fixture.gallery.enroll_from(faces, ModelChoice::Trained(&model)).unwrap();
    assert_eq!(found.doubts, [(7, 7, Doubt::Like("Bo".into())), (8, 8, Doubt::UnlikeOwn)]);
    assert_eq!(fixture.gallery.counts().unwrap().photos, 8);
}

#[test]
fn another_processs_model_is_seen_at_once() {
    let fixture = Fixture::new(2, 1);
    assert_eq!(fixture.gallery.model().unwrap().summary().faces, 2);
    Gallery::open(&fixture.path).unwrap().enroll([("Ada", face(7, 0))]).unwrap();
    assert_eq!(fixture.gallery.model().unwrap().summary().faces, 3);
}
