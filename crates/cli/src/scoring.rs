//! The model and the threshold, as several commands take and describe them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gaborface::{Basis, Model, Recipe, Route, SearchParams, Threshold, Verdict, Verification};

use crate::console::Console;

#[derive(clap::Args)]
pub struct RateArgs {
    /// The share of strangers that may pass for someone else, as 0.01 or 1%
    #[arg(
        long,
        value_name = "RATE",
        default_value_t = SearchParams::default().false_alarm_rate,
        value_parser = rate
    )]
    pub far: f64,
}

#[derive(clap::Args)]
pub struct ComparisonArgs {
    /// A trained model, or `general` [default: the built-in one; with --aligned, `quick` untrained]
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub rate: RateArgs,
}

pub fn rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let rate = number.trim().parse().ok().map(|number: f64| number / whole);
    rate.filter(|&rate| rate > 0.0 && rate <= 0.5)
        .ok_or("give a rate above 0 and at most 0.5, such as 0.01 or 1%")
}

impl ComparisonArgs {
    /// The model that was named, or the one that suits crops or photos.
    pub fn model(&self, aligned: bool) -> Result<Model> {
        let route = if aligned { Route::WholeCrop } else { Route::Landmarks };
        given_or_suited(self.model.as_deref(), route)
    }
}

pub fn given_or_suited(file: Option<&Path>, route: Route) -> Result<Model> {
    file.map_or_else(|| Ok(gaborface_general::untrained(route)?), load)
}

/// The model in a file or, if there is no file of its name, the built-in one.
pub fn load(path: &Path) -> Result<Model> {
    Ok(gaborface_general::load(path)?)
}

/// The model in `file`, or else the recipe `quick` with nothing learned.
pub fn model(file: Option<&Path>) -> Result<Model> {
    file.map_or_else(|| Ok(Recipe::builtin("quick")?.untrained()?), load)
}

/// A model in a few words. A gallery's own `learns`.
pub fn name(model: &Model, learns: bool) -> String {
    let (recipe, people) = (&model.recipe().name, model.summary().people);
    match (model.is_general(), learns) {
        (_, true) => format!("`{recipe}`, learned from the people enrolled"),
        (true, _) => format!("the built-in model ({:08x})", model.fingerprint()),
        _ => format!("a model of the recipe `{recipe}`, trained on {people} people"),
    }
}

pub fn is_calibrated(threshold: Threshold) -> bool {
    matches!(threshold.basis, Basis::Calibrated { .. })
}

/// The threshold, what it aims at and what it rests on.
pub fn describe(model: &Model, threshold: Threshold, far: f64) -> String {
    let basis = match threshold.basis {
        _ if model.is_general() => "calibrated on several kinds of photo".into(),
        Basis::Calibrated { people } => format!("calibrated on {people} people"),
        Basis::BuiltIn => "from built-in constants, as there are too few people to measure".into(),
    };
    let percent = (100.0 * far) as f32;
    format!("{:.3} for {percent}% false alarms, {basis}", threshold.score)
}

/// Says how to read a comparison, and how far to trust it.
pub fn announce(model: &Model, found: &Verification, far: f64, console: &Console) {
    let threshold = describe(model, found.threshold, far);
    console.note(format_args!("higher scores mean more alike; the threshold is {threshold}"));
    if !found.holds_on_any_kind {
        console.note(LIKE_ITS_TRAINING);
    }
}

pub const LIKE_ITS_TRAINING: &str = "that rate holds for photos like those that the model was trained on; on others it may be higher";

pub fn verdict(found: &Verification) -> (&'static str, String) {
    let (key, words) = match found.verdict {
        Verdict::Same => ("same", "same person"),
        Verdict::Different => ("different", "different people"),
        Verdict::Unsure => ("unsure", "unsure"),
    };
    (key, format!("{words}: score {:.3}, threshold {:.3}", found.score, found.threshold.score))
}

/// Said of a model whose threshold not even a photo and its copy reach.
pub const NAMES_NOBODY: &str = "this model was trained on too few people for this false-alarm rate: \
    not even a photo and its copy would match; train on more people or with no --recipe, or raise --far";
