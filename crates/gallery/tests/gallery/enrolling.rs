use std::ops::ControlFlow;

use gaborface_gallery::{Cause, Enrolled, Gallery, ModelChoice, Portrait, Refusal, Size};

use crate::{Fixture, face, faces, picture, trained_model};

#[test]
fn the_same_picture_again_changes_nothing() {
    let mut fixture = Fixture::new(3, 2);
    let before = fixture.bytes();
    let mut random = fastrand::Rng::with_seed(1);
    let resized = gaborface_preprocess::resize(picture(1, 0).view(), Size::new(150, 150)).unwrap();
    let noisy = resized.view().map(|grey| grey.saturating_add(random.u8(..4)));
    let copies = [face(1, 1), Portrait::new(noisy.view(), None).unwrap()];
    let outcomes = fixture.gallery.enroll(copies.map(|copy| ("person 1", copy))).unwrap();
    assert!(matches!(outcomes[..], [Ok(Enrolled::Already), Ok(Enrolled::Already)]));
    assert!(fixture.bytes() == before);
}

#[test]
fn one_picture_under_two_names_is_refused_and_the_rest_go_in() {
    let mut fixture = Fixture::new(1, 1);
    let batch = [("Bo", face(0, 0)), ("Bo", face(5, 0)), ("Cy", face(5, 0)), (" ", face(6, 0))];
    let outcomes = fixture.gallery.enroll(batch).unwrap();
    assert!(matches!(&outcomes[0], Err(Refusal::OtherName(name)) if name == "person 0"));
    assert!(matches!(outcomes[1], Ok(Enrolled::Added)));
    assert!(matches!(&outcomes[2], Err(Refusal::OtherName(name)) if name == "Bo"));
    assert!(matches!(outcomes[3], Err(Refusal::Name(_))));
    assert_eq!(fixture.names(), ["Bo", "person 0"]);
}

#[test]
fn names_are_normalised_and_stay_text() {
    let mut fixture = Fixture::new(0, 0);
    let names = ["Zoe\u{308}", " Zo\u{eb} ", "O'Brien'); DROP TABLE faces; --", "007", "../x"];
    fixture.gallery.enroll((0..).zip(names).map(|(i, name)| (name, face(i, 0)))).unwrap();
    assert_eq!(fixture.names(), ["../x", "007", names[2], "Zo\u{eb}"]);

    fixture.gallery.rename("Zoe\u{308}", "李").unwrap();
    assert_eq!(fixture.best(&face(0, 0)).0, "李");
    let mut refusal = |old, new| fixture.gallery.rename(old, new).unwrap_err().cause;
    assert!(matches!(refusal("李", "007"), Cause::NameTaken(_)));
    assert!(matches!(refusal("7", "Bond"), Cause::NoSuchPerson(_)));
    assert!(matches!(refusal("007", "a\nb"), Cause::Refused(Refusal::Name(_))));
}

#[test]
fn a_gallery_moves_between_models_without_the_photos() {
    let (mut fixture, probe) = (Fixture::new(3, 2), face(1, 9));
    let (learned, model) = (fixture.best(&probe), trained_model(true));
    fixture.gallery.enroll_with(faces(0, 0), ModelChoice::Trained(&model)).unwrap();
    let templates = |shots: &[u64]| {
        model.templates(&shots.iter().map(|&shot| picture(1, shot)).collect::<Vec<_>>()).unwrap()
    };
    let direct = model.scores(&templates(&[9]), &templates(&[0, 1])).unwrap();
    assert!((fixture.best(&probe).1 - direct[(0, 0)].max(direct[(0, 1)])).abs() < 1e-4);

    fixture.gallery.enroll([("Ada", face(7, 0))]).unwrap();
    fixture.gallery.enroll_with([("Bo", face(8, 0))], ModelChoice::Trained(&model)).unwrap();
    assert_eq!([7, 8].map(|person| fixture.best(&face(person, 0)).0), ["Ada", "Bo"]);
    fixture.gallery.remove(["Ada", "Bo"]).unwrap();
    assert!(fixture.gallery.model().unwrap().to_bytes().unwrap() == model.to_bytes().unwrap());

    fixture.gallery.enroll_with(faces(0, 0), ModelChoice::Learn).unwrap();
    assert_eq!(fixture.best(&probe), learned);
}

#[test]
fn a_model_with_no_threshold_is_refused() {
    let choice = ModelChoice::Trained(&trained_model(false));
    let error = Fixture::new(0, 0).gallery.enroll_with(faces(1, 1), choice).unwrap_err();
    assert!(matches!(error.cause, Cause::Model(gaborface::Error::NotCalibrated)));
}

#[test]
fn a_large_gallery_relearns_only_after_growing_or_losing_a_training_face() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut crowd = (0..).map(|index| {
        let noise = gaborface::Image::from_fn(Size::new(24, 30), |_, _| random.u8(..));
        (format!("{index}"), Portrait::new(noise.view(), None).unwrap())
    });
    let Fixture { mut gallery, folder: _kept, .. } = Fixture::new(0, 0);
    let learned = |gallery: &Gallery| gallery.model().unwrap().summary().faces;
    for (more, expected) in [(300, 300), (2, 300), (73, 375), (1, 375)] {
        gallery.enroll(crowd.by_ref().take(more)).unwrap();
        assert_eq!(learned(&gallery), expected);
    }
    for (name, expected) in [("375", 375), ("0", 374)] {
        gallery.remove([name]).unwrap();
        assert_eq!(learned(&gallery), expected);
    }
    gallery.check().unwrap();
}

#[test]
fn an_interrupted_change_leaves_the_old_state() {
    let mut fixture = Fixture::new(2, 1);
    let before = fixture.bytes();
    for stage in ["storing", "learning", "templates", "saving"] {
        fixture.gallery.watch(move |progress| {
            if progress.stage == stage { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let error = fixture.gallery.enroll([("Ada", face(7, 0))]).unwrap_err();
        assert!(matches!(error.cause, Cause::Interrupted));
        assert!(fixture.bytes() == before);
    }
}

#[test]
fn the_gallery_is_free_while_faces_are_being_found() {
    let mut fixture = Fixture::new(1, 1);
    let path = fixture.path.clone();
    let slow = (1..3).map(|person| {
        let other = [(format!("other {person}"), face(10 + person, 0))];
        Gallery::open(&path).unwrap().enroll(other).unwrap();
        (format!("slow {person}"), face(person, 0))
    });
    fixture.gallery.enroll(slow).unwrap();
    assert_eq!(fixture.names(), ["other 1", "other 2", "person 0", "slow 1", "slow 2"]);
}
