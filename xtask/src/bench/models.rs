//! Contests of whole recipes: training, templates, search and model files.

use anyhow::Result;
use gaborface::{
    Eyes, Face, Image, Index, Labels, Landmarks, Model, Point, Portrait, Recipe, Route,
    SearchParams, Size, TrainOptions,
};
use gaborface_synth::{Person, Shot};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use serde_json::json;

use super::contest::{Contest, Same};
use super::inputs::Crowd;
use crate::peers::Array;

/// The faces that `search` learns from; their number hardly affects its time.
const SMALL_TRAINING_SET: usize = 300;

fn crops(recipe: &Recipe, faces: &[Image<u8>]) -> Result<Vec<Image<u8>>> {
    faces.par_iter().map(|face| Ok(recipe.crop_face(face.view(), None)?)).collect()
}

fn training_set(name: &str, count: usize) -> Result<(Recipe, Vec<Image<u8>>, Labels)> {
    let (recipe, (faces, labels)) = (Recipe::builtin(name)?, Crowd::render().faces(0, count));
    let faces = crops(&recipe, &faces)?;
    Ok((recipe, faces, labels))
}

fn trained(name: &str, count: usize) -> Result<(Model, Vec<Image<u8>>)> {
    let (recipe, faces, labels) = training_set(name, count)?;
    Ok((recipe.train(&faces, &labels)?, faces))
}

/// `gabor-lbp`, from crops to the scores of all pairs of test faces.
pub fn end_to_end(contest: &mut Contest<'_>, training: usize, test: usize) -> Result<()> {
    let crowd = Crowd::render();
    let (training, labels) = crowd.faces(0, contest.scaled(training));
    let (test, _) = crowd.faces(training.len(), contest.scaled(test));
    let arrays =
        [Array::faces("training", &training), Array::labels(&labels), Array::faces("test", &test)];
    contest.enter(json!({}), &arrays)?;
    let scores = contest.time(|| {
        let model = Recipe::builtin("gabor-lbp")?.train(&training, &labels)?;
        let templates = model.templates(&test)?;
        Ok(model.scores(&templates, &templates)?)
    })?;
    contest.check(Same::Values(0.02), scores.as_slice())
}

/// From a probe's pixels to the nearest person. Both sides must name the same one.
pub fn search(contest: &mut Contest<'_>, recipe: &str, count: usize) -> Result<()> {
    let (recipe, crowd) = (Recipe::builtin(recipe)?, Crowd::render());
    let (faces, labels) = crowd.faces(0, contest.scaled(count));
    let wanted = faces.len() / 2;
    // The same shot with other grain, so that any sound method finds it.
    let probe = crowd.face(labels.ids()[wanted], wanted + 5);
    let enrolled = crops(&recipe, &faces)?;
    let training = Vec::from_iter(0..SMALL_TRAINING_SET.min(faces.len()));
    let arrays =
        [Array::faces("gallery", &faces), Array::labels(&labels), Array::image("probe", &probe)];
    contest.enter(json!({}), &arrays)?;
    let (options, people) =
        (TrainOptions { calibrate: true, progress: None }, labels.select(&training));
    let model = recipe.train_with(&enrolled[..training.len()], &people, options)?;
    let names = Vec::from_iter(labels.ids().iter().map(usize::to_string));
    let (templates, params) = (model.templates(&enrolled)?, SearchParams::default());
    let index = Index::of_templates(&model, &names, &templates, &[Route::WholeCrop], params)?;
    let nearest = contest.time(|| {
        let found = index.search(&model.templates([&recipe.crop_face(probe.view(), None)?])?)?;
        Ok(labels.ids()[found[0].candidates[0].photo as usize])
    })?;
    contest.check(Same::Task(0.0), &[nearest as f32])
}

pub fn train(contest: &mut Contest<'_>, recipe: &str, count: usize) -> Result<()> {
    let (recipe, faces, labels) = training_set(recipe, contest.scaled(count))?;
    contest.count_memory();
    contest.time(|| Ok(recipe.train(&faces, &labels)?)).map(drop)
}

/// One template, by a model of `count` faces.
pub fn template(contest: &mut Contest<'_>, recipe: &str, count: usize) -> Result<()> {
    let (model, faces) = trained(recipe, contest.scaled(count))?;
    contest.count_memory();
    contest.time(|| Ok(model.templates(&faces[..1])?)).map(drop)
}

/// One template by the built-in model, from a colour photo's five landmarks.
pub fn general_template(contest: &mut Contest<'_>) -> Result<()> {
    let points = [(104.0, 112.0), (146.0, 113.0), (129.0, 136.0), (108.0, 155.0), (142.0, 156.0)];
    let points = points.map(|(x, y)| Point::new(x, y));
    let landmarks = Landmarks { eyes: Eyes::new(points[0], points[1]), points: Some(points) };
    let grey = Person::new(1).render(&Shot::new(1, 0.3), Size::new(250, 250), landmarks.eyes);
    let colour = grey.view().map(|level| [level, level - level / 6, level - level / 4]);
    let face = Face::from(&grey).with_colour(colour.view()).with_landmarks(Some(landmarks));
    let model = gaborface_general::model();
    contest.count_memory();
    contest.time(|| Ok(model.templates([&Portrait::of(face)?])?)).map(drop)
}

/// Loads a model of `count` faces from a file that the system has cached.
pub fn load(contest: &mut Contest<'_>, recipe: &str, count: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("model");
    trained(recipe, contest.scaled(count))?.0.save(&path)?;
    contest.count_memory();
    contest.time(|| Ok(Model::load(&path)?)).map(drop)
}

/// A batch of templates, against the same on one thread.
pub fn threads(contest: &mut Contest<'_>, recipe: &str, count: usize) -> Result<()> {
    let (model, faces) = trained(recipe, contest.scaled(count))?;
    let batch = move || {
        let templates = model.templates(&faces)?;
        Ok(templates.values(templates.len() - 1))
    };
    let (alone, copy) = (ThreadPoolBuilder::new().num_threads(1).build()?, batch.clone());
    contest.enter_rust("one thread", move || alone.install(&copy), <[f32]>::to_vec);
    contest.count_memory();
    let last = contest.time(batch)?;
    contest.check(Same::Values(0.01), &last)
}
