//! Models that a released version wrote must open, and score as they did.

use std::fs;
use std::path::{Path, PathBuf};

use gaborface::{FORMAT_VERSION, Image, Method, Model, Recipe, Size, TrainOptions};

use crate::{faces, scores};

const CROP: Size = Size::new(32, 32);

fn folder(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/model-format-{version}"))
}

/// Every score of the probes with each other, then the threshold.
fn outcome(model: &Model, probes: &[u8]) -> Vec<f32> {
    let probe = |pixels: &[u8]| Image::new(pixels.to_vec(), CROP).unwrap();
    let probes: Vec<Image<u8>> = probes.chunks(CROP.area()).map(probe).collect();
    let mut outcome = scores(model, &probes, &probes).into_vec();
    outcome.push(model.threshold(0.01, 1).unwrap().score);
    outcome
}

#[test]
fn stored_models_score_as_they_did() {
    for (version, name) in (1..=FORMAT_VERSION).flat_map(|v| Recipe::BUILTIN.map(|name| (v, name)))
    {
        let file = |extension| folder(version).join(name).with_extension(extension);
        let probes = fs::read(folder(version).join("probes.grey")).unwrap();
        let found = outcome(&Model::load(file("model")).unwrap(), &probes);
        let text = fs::read_to_string(file("txt")).unwrap();
        let expected: Vec<f32> =
            text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        assert_eq!(found.len(), expected.len());
        // Instruction sets round differently, which can move a quantised value by one step.
        let close = |(found, was): (&f32, &f32)| (found - was).abs() < 5e-3 * expected[0].abs();
        assert!(found.iter().zip(&expected).all(close), "{name}: {found:?}, not {expected:?}");
    }
}

/// Raising `FORMAT_VERSION` calls for new fixtures beside the old: run this with
/// `GABORFACE_WRITE_FIXTURES=1`. Otherwise it checks that the tiny recipes still train.
#[test]
fn tiny_models_of_each_recipe_train() {
    let scratch = tempfile::tempdir().unwrap();
    let writing = std::env::var_os("GABORFACE_WRITE_FIXTURES").is_some();
    let out = if writing { folder(FORMAT_VERSION) } else { scratch.path().join("fixtures") };
    fs::create_dir(&out).expect("fixtures that exist are never written again");
    for name in Recipe::BUILTIN {
        let (recipe, people) = tiny(name);
        let (training, labels) = faces(&recipe, 0..people, 0..4);
        let options = TrainOptions { calibrate: true, progress: None };
        let model = recipe.train_with(&training, &labels, options).unwrap();
        let probes: Vec<u8> =
            faces(&recipe, 90..92, 0..2).0.into_iter().flat_map(Image::into_vec).collect();
        let outcome = outcome(&model, &probes);
        assert!(outcome[0] > outcome[2], "{name}: a face is most like itself");
        model.save(out.join(name).with_extension("model")).unwrap();
        let lines: String = outcome.iter().map(|value| format!("{value}\n")).collect();
        fs::write(out.join(name).with_extension("txt"), lines).unwrap();
        fs::write(out.join("probes.grey"), probes).unwrap();
    }
}

/// A recipe whose model is small, and enough people for it to use every stored part.
fn tiny(name: &str) -> (Recipe, u64) {
    let mut recipe = Recipe::builtin(name).unwrap();
    (recipe.crop.size, recipe.crop.eye_distance, recipe.crop.eye_row) = (CROP, 14.0, 12.0);
    match &mut recipe.method {
        Method::Curvature(method) => {
            (method.wavelets, method.blocks.cell) = (vec![(0.0, 0.5), (0.1, 0.5)], 16);
            method.classifier.discriminants = Some(8);
            return (recipe, 64);
        }
        Method::Stacked(method) => {
            (method.block, method.fill_up_to, method.first_layer.discriminants) = (2, 0, Some(4));
        }
        Method::Holistic(_) | Method::Whitened(_) => {}
    }
    (recipe, 8)
}
