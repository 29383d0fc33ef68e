//! Recipes, training, scoring and the model file, on rendered faces.

mod cluster;
mod contract;
mod curvature;
mod file;
mod fixtures;
mod holistic;
mod index;
mod mutations;
mod recipes;
mod sources;
mod thresholds;

use gaborface::{Image, Labels, Matrix, Model, Recipe};
use gaborface_synth::{Person, Shot};

/// `shots` faces of each of `people`, person by person, as crops for `recipe`.
fn faces(
    recipe: &Recipe,
    people: std::ops::Range<u64>,
    shots: std::ops::Range<u64>,
) -> (Vec<Image<u8>>, Labels) {
    let each: Vec<(u64, u64)> = people.flat_map(|p| shots.clone().map(move |s| (p, s))).collect();
    let render = |&(person, shot): &(u64, u64)| {
        let shot = Shot::new(1000 * person + shot, 0.3);
        Person::new(person).render(&shot, recipe.crop.size, recipe.crop.eyes())
    };
    (each.iter().map(render).collect(), Labels::new(each.iter().map(|(person, _)| person)))
}

fn builtin_text(name: &str) -> String {
    std::fs::read_to_string(format!("recipes/{name}.toml")).unwrap()
}

/// A built-in recipe with some of its text replaced.
fn edited(name: &str, edits: &[(&str, &str)]) -> gaborface::Result<Recipe> {
    let mut text = builtin_text(name);
    for (old, new) in edits {
        assert!(text.contains(old), "{name} has no {old}");
        text = text.replace(old, new);
    }
    Recipe::from_toml(&text)
}

/// A built-in recipe on half-size crops, to keep the tests quick.
fn small(name: &str) -> Recipe {
    let mut recipe = Recipe::builtin(name).unwrap();
    let crop = &mut recipe.crop;
    let half = |side: usize| (side / 2).next_multiple_of(16);
    crop.size = gaborface::Size::new(half(crop.size.width), half(crop.size.height));
    (crop.eye_distance, crop.eye_row) = (crop.eye_distance / 2.0, crop.eye_row / 2.0);
    recipe
}

fn scores(model: &Model, probes: &[Image<u8>], gallery: &[Image<u8>]) -> Matrix {
    model.scores(&model.templates(probes).unwrap(), &model.templates(gallery).unwrap()).unwrap()
}

fn best_matches(scores: &Matrix) -> Vec<usize> {
    let best = |row: &[f32]| (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap();
    scores.iter_rows().map(best).collect()
}

/// The share of new shots of `people` that match an earlier shot of the right person.
fn rank1(model: &Model, people: std::ops::Range<u64>) -> f64 {
    let (gallery, enrolled) = faces(model.recipe(), people.clone(), 0..2);
    let (probes, truth) = faces(model.recipe(), people, 50..53);
    let found = best_matches(&scores(model, &probes, &gallery));
    let right = found.iter().zip(truth.ids()).filter(|&(&face, &id)| enrolled.ids()[face] == id);
    right.count() as f64 / probes.len() as f64
}
