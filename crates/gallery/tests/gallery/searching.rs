use gaborface_gallery::{Basis, Cause, Gallery, SearchParams};

use crate::{Fixture, face};

#[test]
fn one_photo_of_one_person_is_enough() {
    let identifier = Fixture::new(1, 1).gallery.identifier(SearchParams::default()).unwrap();
    assert_eq!(identifier.threshold().basis, Basis::BuiltIn);
    assert_eq!(identifier.identify(&face(0, 0)).unwrap().name, Some("person 0"));
}

#[test]
fn enrolled_people_are_named_and_strangers_are_not() {
    let fixture = Fixture::new(12, 3);
    let identifier = fixture.gallery.identifier(SearchParams::default()).unwrap();
    assert!(
        identifier.threshold().score
            >= fixture.gallery.model().unwrap().threshold(0.01, 36).unwrap().score
    );
    let name = |person| identifier.identify(&face(person, 9)).unwrap().name;
    let right = (0..12).filter(|&person| name(person) == Some(&format!("person {person}")));
    assert!(right.count() >= 9);
    assert!((20..50).filter_map(name).count() <= 2);
}

#[test]
fn each_candidate_has_the_best_score_of_their_photos() {
    let fixture = Fixture::new(4, 2);
    let (model, probe) = (fixture.gallery.model().unwrap(), face(2, 9));
    let template = |face: &gaborface_gallery::Portrait| {
        model.templates([&face.crop(model.recipe()).unwrap()]).unwrap()
    };
    let score = |person, shot| {
        model.scores(&template(&probe), &template(&face(person, shot))).unwrap()[(0, 0)]
    };
    let mut expected: Vec<_> =
        (0..4).map(|p| (format!("person {p}"), score(p, 0).max(score(p, 1)))).collect();
    expected.sort_by(|a, b| b.1.total_cmp(&a.1));

    for (top, listed) in [(0, 1), (2, 2), (usize::MAX, 4)] {
        let params = SearchParams { top, ..Default::default() };
        let identifier = fixture.gallery.identifier(params).unwrap();
        let found = identifier.identify_all(&[&face(0, 9), &probe]).remove(1).unwrap();
        assert_eq!(found.candidates.len(), listed);
        for (candidate, (name, score)) in found.candidates.iter().zip(&expected) {
            assert!(candidate.name == name && (candidate.score - score).abs() < 1e-3);
        }
    }
}

#[test]
fn an_enrolled_picture_scores_highest_and_is_known_for_a_copy() {
    let fixture = Fixture::new(2, 2);
    let identifier = fixture.gallery.identifier(SearchParams::default()).unwrap();
    let (copy, fresh) = (face(1, 1), face(1, 9));
    let best = |probe| identifier.identify(probe).unwrap().candidates[0];
    assert!(best(&copy).score > best(&fresh).score);
    assert!(fixture.gallery.has_picture(&best(&copy), &copy).unwrap());
    assert!(!fixture.gallery.has_picture(&best(&fresh), &fresh).unwrap());
}

#[test]
fn the_threshold_follows_the_rate_and_travels_with_the_file() {
    let fixture = Fixture::new(4, 2);
    let threshold = |gallery: &Gallery, false_alarm_rate| {
        let params = SearchParams { false_alarm_rate, top: 1 };
        gallery.identifier(params).map(|identifier| identifier.threshold().score)
    };
    let copy = fixture.folder.path().join("copy");
    std::fs::write(&copy, fixture.bytes()).unwrap();
    let usual = threshold(&fixture.gallery, 0.01).unwrap();
    assert_eq!(threshold(&Gallery::open(copy).unwrap(), 0.01).unwrap(), usual);
    assert!(threshold(&fixture.gallery, 0.001).unwrap() > usual);
    assert!(threshold(&fixture.gallery, f64::NAN).is_err());
    assert!(matches!(
        threshold(&Fixture::new(0, 0).gallery, 0.01).unwrap_err().cause,
        Cause::Empty
    ));
}
