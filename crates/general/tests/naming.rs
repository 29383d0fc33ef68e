//! The built-in model's thresholds, on rendered faces. Those are far more alike than real ones.

use gaborface::{
    Error, Eyes, Index, Labels, Model, Note, Point, Portrait, Route, SearchParams, Size, Verdict,
};
use gaborface_general::{Training, model};
use gaborface_synth::{Person, Shot};

fn face(person: u64, shot: u64) -> Portrait {
    let eyes = Eyes::new(Point::new(40.0, 58.0), Point::new(80.0, 59.0));
    let photo = Person::new(person).render(
        &Shot::new(100 * person + shot, 0.15),
        Size::new(120, 140),
        eyes,
    );
    Portrait::new(photo.view(), Some(eyes)).unwrap()
}

fn index(model: &Model, photos: &[Portrait]) -> Index {
    Index::new(model, photos.iter().map(|photo| ("Ada", photo)), SearchParams::default()).unwrap()
}

#[test]
fn a_burst_of_photos_names_no_fewer_than_one_and_an_odd_photo_still_matches_itself() {
    let (one, probes) = ([face(0, 0)], Vec::from_iter((1..20).map(|shot| face(0, shot))));
    let named = |photos: &[Portrait]| {
        let index = index(model(), photos);
        probes.iter().filter(|probe| index.identify(probe).unwrap().name.is_some()).count()
    };
    assert!(named(&one) > 10 && named(&vec![face(0, 0); 8]) >= named(&one));
    let mostly_others = Vec::from_iter((0..30).map(|shot| face(u64::from(shot > 0), shot)));
    assert_eq!(index(model(), &mostly_others).identify(&one[0]).unwrap().name, Some("Ada"));
}

#[test]
fn in_one_photo_a_name_goes_to_one_face_unless_it_is_a_collage() {
    let photos = [face(0, 0)];
    let params = SearchParams { false_alarm_rate: 0.5, top: 1 };
    let index = Index::new(model(), photos.iter().map(|photo| ("Ada", photo)), params).unwrap();
    let margin = |face: &Portrait| {
        let found = index.identify(face).unwrap();
        found.candidates[0].score - found.threshold.score
    };
    let passing = (1..30).map(|person| face(person, 0)).filter(|face| margin(face) >= 0.0);
    let lookalike = passing.min_by(|a, b| margin(a).total_cmp(&margin(b))).unwrap();
    let found = index.identify_photo([&lookalike, &face(0, 1), &face(0, 0)]).unwrap();
    assert_eq!(
        Vec::from_iter(found.iter().map(|face| face.name)),
        [None, Some("Ada"), Some("Ada")]
    );
}

#[test]
fn adapting_needs_eight_people_and_loses_nothing() {
    let training = Vec::from_iter((0..32).map(|i| face(50 + i / 4, i % 4)));
    let labels = |faces: u64| Labels::new((0..faces).map(|i| i / 4));
    let plan = Training::suited_to(Route::Landmarks, 8).unwrap();
    assert!(matches!(
        plan.run(&training[..28], &labels(28), None),
        Err(Error::TooFewPeople { .. })
    ));
    let adapted = plan.run(&training, &labels(32), None).unwrap();
    let adapted = Model::from_bytes(&adapted.to_bytes().unwrap()).unwrap();
    assert!(matches!(adapted.summary().notes[..], [Note::Adapted { .. }]) && !adapted.is_general());

    let pairs = Vec::from_iter((0..12).map(|person| [face(person, 0), face(person, 1)]));
    let same = |model: &Model| {
        let verdicts = pairs.iter().map(|[a, b]| model.verify(a, b, 0.01).unwrap().verdict);
        verdicts.filter(|&verdict| verdict == Verdict::Same).count()
    };
    assert!(same(&adapted) >= same(model()) && same(model()) > 6);
    assert!(!adapted.verify(&pairs[0][0], &pairs[0][1], 0.01).unwrap().holds_on_any_kind);
}
