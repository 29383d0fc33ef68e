use gaborface::{Basis, Error, Image, Labels, Model, Recipe, TrainOptions};

use crate::{faces, scores, small};

fn calibrated(name: &str, people: u64) -> Model {
    // The constants of `quick` are for its own crop.
    let recipe = if name == "quick" { Recipe::builtin(name).unwrap() } else { small(name) };
    let (training, labels) = faces(&recipe, 0..people, 0..3);
    recipe.train_with(&training, &labels, TrainOptions { calibrate: true, progress: None }).unwrap()
}

/// The share of `probes` whose best score against `gallery` reaches the threshold for `rate`.
fn share_named(model: &Model, probes: &[Image<u8>], gallery: &[Image<u8>], rate: f64) -> f64 {
    let threshold = model.threshold(rate, gallery.len()).unwrap().score;
    let scores = scores(model, probes, gallery);
    let named = scores.iter_rows().filter(|row| row.iter().any(|&score| score >= threshold));
    named.count() as f64 / probes.len() as f64
}

#[test]
fn a_calibrated_threshold_keeps_its_rate_and_survives_storage() {
    for name in ["gabor-lbp", "best", "quick"] {
        let model = calibrated(name, 40);
        let threshold = model.threshold(0.1, 10).unwrap();
        assert!(matches!(threshold.basis, Basis::Calibrated { .. }), "{name}");
        let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert_eq!(loaded.threshold(0.1, 10).unwrap(), threshold);

        let (gallery, _) = faces(model.recipe(), 100..110, 0..1);
        let (strangers, _) = faces(model.recipe(), 200..300, 0..1);
        let (own, _) = faces(model.recipe(), 100..110, 1..3);
        let false_alarms = share_named(&model, &strangers, &gallery, 0.1);
        assert!(false_alarms <= 0.2, "{name}: {false_alarms}");
        assert!(share_named(&model, &own, &gallery, 0.1) > 0.5, "{name}");
    }
}

#[test]
fn with_two_people_enrolled_a_third_stays_unknown() {
    let model = calibrated("quick", 40);
    let shots = |people, shots| faces(model.recipe(), people, shots).0;
    let gallery = shots(100..102, 0..3);
    let named = |people| share_named(&model, &shots(people, 5..8), &gallery, 0.01);
    assert!(named(100..102) > 0.5);
    assert_eq!(named(102..103), 0.0);
}

#[test]
fn the_threshold_rises_with_the_gallery_and_falls_with_the_rate() {
    for model in [calibrated("quick", 0), calibrated("quick", 2), calibrated("gabor-lbp", 12)] {
        let at = |rate, faces| model.threshold(rate, faces).unwrap().score;
        assert!(at(0.5, 1) < at(0.01, 1) && at(0.01, 1) < at(0.01, 50));
        assert!(at(0.01, 50) < at(1e-9, 1_000_000));
        for rate in [0.0, 0.6, f64::NAN] {
            assert!(matches!(model.threshold(rate, 1), Err(Error::Rate(_))));
        }
    }
}

#[test]
fn too_few_people_get_constants_or_a_clear_refusal() {
    assert_eq!(calibrated("quick", 2).threshold(0.01, 6).unwrap().basis, Basis::BuiltIn);
    assert!(matches!(calibrated("gabor-lbp", 4).threshold(0.01, 1), Err(Error::NotCalibrated)));
}

#[test]
fn repeated_pictures_do_not_move_the_threshold() {
    let recipe = Recipe::builtin("quick").unwrap();
    let (once, labels) = faces(&recipe, 0..5, 0..2);
    let threshold = |repeats: usize| {
        let picked = || (0..10).chain(std::iter::repeat_n(3, repeats));
        let labels = Labels::new(picked().map(|face| labels.ids()[face]));
        recipe
            .train(picked().map(|face| &once[face]), &labels)
            .unwrap()
            .threshold(0.01, 10)
            .unwrap()
    };
    assert_eq!(threshold(0), threshold(6));
}
