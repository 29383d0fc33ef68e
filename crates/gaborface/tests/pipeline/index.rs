//! Naming and verifying under models that were trained here.

use gaborface::{
    Error, Image, Index, Kind, Labels, Model, Portrait, Recipe, Refusal, SearchParams,
    TrainOptions, Verdict,
};
use gaborface_synth::{CROP_EYES, Person, Shot};

use crate::{faces, small};

fn picture(person: u64, shot: u64) -> Image<u8> {
    Person::new(person).crop(&Shot::new(1000 * person + shot, 0.2))
}

fn face(person: u64, shot: u64) -> Portrait {
    Portrait::new(picture(person, shot).view(), None).unwrap()
}

fn trained(name: &str) -> Model {
    let mut recipe = small(name);
    if let gaborface::Method::Stacked(method) = &mut recipe.method {
        method.fill_up_to = 0;
    }
    let training = Vec::from_iter((0..120).map(|i| face(500 + i / 3, i % 3)));
    let options = TrainOptions { calibrate: true, progress: None };
    recipe.train_with(&training, &Labels::new((0..120).map(|i| i / 3)), options).unwrap()
}

fn index(model: &Model, people: u64, each: u64, of: fn(u64, u64) -> Portrait) -> Index {
    let faces = Vec::from_iter(
        (0..people * each).map(|i| ((i / each).to_string(), of(i / each, i % each))),
    );
    Index::new(model, faces.iter().map(|(name, face)| (name, face)), SearchParams::default())
        .unwrap()
}

/// The face before a bold backdrop, which fills all but the middle of the crop.
fn before_backdrop(person: u64, shot: u64) -> Portrait {
    let face = picture(person, shot);
    let pixel = |x: usize, y: usize| match (24..104).contains(&x) && (24..112).contains(&y) {
        true => face.view().at(x, y),
        false => 40 + 150 * ((x / 7 + y / 11) % 2) as u8,
    };
    Portrait::new(Image::from_fn(face.size(), pixel).view(), None).unwrap()
}

#[test]
fn more_photos_of_a_person_name_no_fewer_of_the_others() {
    let model = trained("best");
    let varied = |person, shot| {
        let picture = Person::new(person).crop(&Shot::new(1000 * person + shot, 0.6));
        Portrait::new(picture.view(), None).unwrap()
    };
    let faces = Vec::from_iter((0..30 * 14).map(|i| varied(i / 14, i % 14)));
    let named = [1, 3, 8].map(|each| {
        let among_three = |people: &[Portrait]| {
            let own = people.chunks(14).zip(["a", "b", "c"]);
            let enrolled =
                own.flat_map(|(own, name)| own[..each].iter().map(move |one| (name, one)));
            let index = Index::new(&model, enrolled, SearchParams::default()).unwrap();
            let probes = people.chunks(14).flat_map(|own| &own[8..]);
            probes.filter(|probe| index.identify(probe).unwrap().name.is_some()).count()
        };
        faces.chunks(3 * 14).map(among_three).sum::<usize>()
    });
    assert!(named.is_sorted() && named[0] < named[2], "{named:?}");
}

#[test]
fn a_shared_backdrop_passes_the_calibrated_threshold_but_gets_no_name() {
    for model in [Recipe::builtin("quick").unwrap().untrained().unwrap(), trained("best")] {
        let (name, index) = (&model.recipe().name, index(&model, 3, 3, before_backdrop));
        let strangers = Vec::from_iter((10..40).map(|person| before_backdrop(person, 0)));
        let found = Vec::from_iter(strangers.iter().map(|face| index.identify(face).unwrap()));
        let calibrated = model.threshold(0.01, 9).unwrap().score;
        let passing = found.iter().filter(|face| face.candidates[0].score >= calibrated).count();
        let named = found.iter().filter(|face| face.name.is_some()).count();
        assert!(passing >= 6 && named <= 1, "{name}: {passing} pass, and {named} are named");
        assert!(
            found
                .iter()
                .all(|face| face.name.is_some()
                    == (face.candidates[0].score >= face.threshold.score))
        );
        assert_eq!(index.identify(&before_backdrop(1, 2)).unwrap().name, Some("1"), "{name}");
    }
}

#[test]
fn candidates_are_those_of_a_plain_search_and_pooling_only_raises_a_score() {
    for (model, pools) in [(trained("best"), true), (trained("gabor-lbp"), false)] {
        let index = index(&model, 12, 3, face);
        let photos = model.templates(&Vec::from_iter((0..36).map(|i| face(i / 3, i % 3)))).unwrap();
        let mut raised = 0;
        for probe in (0..12).map(|person| face(person, 9)) {
            let scores = model.scores(&model.templates([&probe]).unwrap(), &photos).unwrap();
            let candidates = index.identify(&probe).unwrap().candidates;
            assert!(candidates.is_sorted_by(|a, b| a.score >= b.score) && candidates.len() == 3);
            for candidate in candidates {
                let own = &scores.row(0)[3 * candidate.name.parse::<usize>().unwrap()..][..3];
                let best = own.iter().copied().fold(f32::MIN, f32::max);
                assert!((scores[(0, candidate.photo as usize)] - best).abs() < 1e-4);
                assert!(candidate.score > best - 1e-4);
                raised += usize::from(candidate.score > best + 1e-4);
            }
        }
        assert_eq!(raised > 0, pools);
    }
}

#[test]
fn people_across_several_chunks_are_all_found() {
    let model = trained("best");
    let rendered = model.templates(&Vec::from_iter((0..3).map(|person| face(person, 0)))).unwrap();
    // Everybody has the second face, but for one person at each end of a chunk.
    let rows = Vec::from_iter((0..2100).map(|row| match row {
        1023 => 0,
        2099 => 2,
        _ => 1,
    }));
    let names = Vec::from_iter((0..2100).map(|row| (row % 1500).to_string()));
    let routes = [gaborface::Route::WholeCrop];
    let index =
        Index::of_templates(&model, &names, &rendered.select(&rows), &routes, Default::default())
            .unwrap();
    let found = index.search(&rendered.select(&[0, 2])).unwrap();
    let best = Vec::from_iter(
        found.iter().map(|face| (face.candidates[0].name, face.candidates[0].photo)),
    );
    assert_eq!(best, [("1023", 1023), ("599", 2099)]);
}

#[test]
fn a_face_of_the_other_route_is_refused() {
    let model = Recipe::builtin("quick").unwrap().untrained().unwrap();
    let by_eyes =
        |person, shot| Portrait::new(picture(person, shot).view(), Some(CROP_EYES)).unwrap();
    assert!(matches!(
        index(&model, 1, 1, face).identify(&by_eyes(0, 0)),
        Err(Refusal::CropsEnrolled)
    ));
    assert!(matches!(
        index(&model, 1, 1, by_eyes).identify(&face(0, 0)),
        Err(Refusal::LandmarksEnrolled)
    ));
    let nobody = Index::new(&model, Vec::<(&str, &Portrait)>::new(), SearchParams::default());
    assert!(matches!(nobody, Err(Error::NobodyEnrolled)));
}

#[test]
fn a_trained_model_verifies_by_its_calibration_and_says_so() {
    let model = trained("best");
    let verify = |other: &Portrait| model.verify(&face(0, 0), other, 0.01).unwrap();
    let same = verify(&face(0, 1));
    assert_eq!((same.verdict, same.holds_on_any_kind), (Verdict::Same, false));
    assert_eq!(same.threshold, model.threshold(0.01, 1).unwrap());
    let verdicts = Vec::from_iter((1..30).map(|person| verify(&face(person, 0)).verdict));
    assert!(verdicts.contains(&Verdict::Different) && verdicts.contains(&Verdict::Unsure));
}

#[test]
fn a_fitted_rule_holds_on_its_kinds_and_survives_storage() {
    let model = trained("best");
    let (images, labels) = faces(model.recipe(), 0..40, 0..4);
    let templates = model.templates(&images).unwrap();
    let general = model
        .with_open_set_rule(&[Kind { templates: &templates, labels: &labels, tolerance: 1.0 }])
        .unwrap();
    let general = Model::from_bytes(&general.to_bytes().unwrap()).unwrap();
    assert!(general.is_general() && !model.is_general());
    let mut passed = [0; 2];
    for face in 0..160 {
        let (reference, route) = (templates.select(&[face]), gaborface::Route::Landmarks);
        let found = general.verify_templates(&templates, &reference, route, 0.01).unwrap();
        for (other, one) in found.iter().enumerate() {
            passed[usize::from(other / 4 == face / 4)] += usize::from(one.verdict == Verdict::Same);
        }
    }
    let false_matches = passed[0] as f64 / (160.0 * 156.0);
    assert!((0.005..0.02).contains(&false_matches) && passed[1] > 400, "{passed:?}");
}
