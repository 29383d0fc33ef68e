//! The model and the threshold, as several commands take and describe them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gaborface::{Basis, Face, Labels, Model, Recipe, Threshold};
use gaborface_gallery::{Portrait, SearchParams};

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
    /// A trained model; without one, the recipe `quick` is used untrained
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub rate: RateArgs,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let rate = number.trim().parse().ok().map(|number: f64| number / whole);
    rate.filter(|&rate| rate > 0.0 && rate <= 0.5)
        .ok_or("give a rate above 0 and at most 0.5, such as 0.01 or 1%")
}

/// The model in `file`, or else the recipe `quick` with nothing learned.
pub fn model(file: Option<&Path>) -> Result<Model> {
    Ok(match file {
        Some(path) => Model::load(path)?,
        None => Recipe::builtin("quick")?.train(Vec::<Face<'_>>::new(), &Labels::default())?,
    })
}

pub fn is_calibrated(threshold: Threshold) -> bool {
    matches!(threshold.basis, Basis::Calibrated { .. })
}

/// The threshold, what it aims at and what it rests on.
pub fn describe(threshold: Threshold, far: f64) -> String {
    let basis = match threshold.basis {
        Basis::Calibrated { people } => format!("calibrated on {people} people"),
        Basis::BuiltIn => "from built-in constants, as there are too few people to measure".into(),
    };
    let percent = (100.0 * far) as f32;
    format!("{:.3} for {percent}% false alarms, {basis}", threshold.score)
}

/// Says how to read the scores that follow.
pub fn announce(threshold: Threshold, far: f64, console: &Console) {
    let threshold = describe(threshold, far);
    console.note(format_args!("higher scores mean more alike; the threshold is {threshold}"));
}

/// The verdict on two faces.
pub struct Comparison {
    pub score: f32,
    pub threshold: Threshold,
}

impl Comparison {
    pub fn new(model: &Model, far: f64, first: &Portrait, second: &Portrait) -> Result<Self> {
        let template =
            |face: &Portrait| -> Result<_> { Ok(model.templates([&face.crop(model.recipe())?])?) };
        let score = model.scores(&template(first)?, &template(second)?)?[(0, 0)];
        Ok(Self { score, threshold: model.threshold(far, 1)? })
    }

    pub fn is_same(&self) -> bool {
        self.score >= self.threshold.score
    }
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verdict = if self.is_same() { "same person" } else { "different people" };
        write!(f, "{verdict}: score {:.3}, threshold {:.3}", self.score, self.threshold.score)
    }
}
