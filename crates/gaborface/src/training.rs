//! The steps of training that all methods share.

use std::fmt;

use gaborface_subspace::Kernel;
use gaborface_tensor::Labels;
use serde::{Deserialize, Serialize};

use crate::calibration::Calibration;
use crate::duplicates::Copies;
use crate::model::{Learned, Stored};
use crate::{Error, Face, Method, Model, Recipe, Result};

/// What to do during training, beyond the recipe.
#[derive(Clone, Copy, Default)]
pub struct TrainOptions<'a> {
    /// Also train without a quarter of the people, and keep their scores for
    /// [`Model::threshold`]. It takes about half as long again. The whitened method always
    /// calibrates itself.
    pub calibrate: bool,
    /// Called as each step starts.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

/// How far training has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as `features`.
    pub stage: &'static str,
    /// Steps of this stage that are finished.
    pub done: usize,
    /// Steps in this stage.
    pub total: usize,
}

/// What a model was trained on, and what happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrainingSummary {
    /// Faces that were used.
    pub faces: usize,
    /// The people among them.
    pub people: usize,
    /// Choices that training made, and faces that it left out.
    pub notes: Vec<Note>,
}

/// Something that the user of a trained model should be told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Note {
    /// These faces, numbered from 0 as given, were left out: each is the same picture as one under
    /// another name, which would weld the two people together.
    ConflictingDuplicates(Vec<usize>),
    /// This kernel did best on held-out training people.
    KernelChosen(Kernel),
    /// There were too few people to choose a kernel, so the first was used.
    KernelAssumed(Kernel),
    /// SFFS chose these wavelets, each a curvature and σ / π, on held-out training people.
    WaveletsChosen(Vec<(f64, f64)>),
    /// There were too few people for SFFS, LLR and PLSR, so these wavelets' scores are summed.
    SumRule(Vec<(f64, f64)>),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |wavelets: &[(f64, f64)]| {
            let names: Vec<_> =
                wavelets.iter().map(|(c, sigma)| format!("({c}, {sigma}π)")).collect();
            names.join(", ")
        };
        match self {
            Self::ConflictingDuplicates(faces) => {
                write!(f, "left out {} images that appear under more than one name", faces.len())
            }
            Self::KernelChosen(kernel) => write!(f, "kernel chosen on held-out people: {kernel}"),
            Self::KernelAssumed(kernel) => write!(f, "too few people to choose a kernel: {kernel}"),
            Self::WaveletsChosen(wavelets) => {
                write!(f, "wavelets chosen on held-out people: {}", list(wavelets))
            }
            Self::SumRule(wavelets) => {
                write!(f, "too few people for SFFS, LLR and PLSR: sum rule over {}", list(wavelets))
            }
        }
    }
}

/// Checked faces with their labels, and where to report.
#[derive(Clone)]
pub(crate) struct TrainingSet<'a> {
    pub faces: Vec<Face<'a>>,
    pub labels: Labels,
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl TrainingSet<'_> {
    pub fn select(&self, faces: &[usize]) -> Self {
        let labels = self.labels.select(faces);
        Self { faces: faces.iter().map(|&face| self.faces[face]).collect(), labels, ..*self }
    }

    pub fn report(&self, stage: &'static str, done: usize, total: usize) {
        if let Some(progress) = self.progress {
            progress(Progress { stage, done, total });
        }
    }

    pub fn require_people(&self, recipe: &Recipe, needed: usize) -> Result<()> {
        let found = self.labels.classes();
        if found < needed {
            return Err(Error::TooFewPeople { recipe: recipe.name.clone(), needed, found });
        }
        Ok(())
    }

    pub fn require_repeats(&self, recipe: &Recipe) -> Result<()> {
        if self.labels.classes() == self.labels.len() {
            return Err(Error::OneImageEach { recipe: recipe.name.clone() });
        }
        Ok(())
    }
}

pub(crate) fn train(
    recipe: &Recipe,
    faces: Vec<Face<'_>>,
    labels: &Labels,
    options: TrainOptions<'_>,
) -> Result<Model> {
    if labels.len() != faces.len() {
        return Err(Error::LabelCount { labels: labels.len(), faces: faces.len() });
    }
    let Copies { conflicting, repeated } = Copies::find(&faces, labels)?;
    // The papers' methods keep a person's repeated pictures, as their protocols do.
    let self_calibrating = matches!(recipe.method, Method::Whitened(_));
    let left_out =
        |face: &usize| conflicting.contains(face) || self_calibrating && repeated.contains(face);
    let kept: Vec<usize> = (0..faces.len()).filter(|face| !left_out(face)).collect();
    let set =
        TrainingSet { faces, labels: labels.clone(), progress: options.progress }.select(&kept);

    let as_given = |error: Error| error.renumbered(|face| kept[face]);
    let calibrate = options.calibrate && !self_calibrating;
    let calibration =
        if calibrate { Calibration::fit(recipe, &set).map_err(as_given)? } else { None };
    let mut model = fit(recipe, &set).map_err(as_given)?;
    let Stored { summary, calibration: stored, .. } = &mut model.stored;
    *stored = calibration.or(stored.take());
    if !conflicting.is_empty() {
        summary.notes.insert(0, Note::ConflictingDuplicates(conflicting.into_iter().collect()));
    }
    Ok(model)
}

pub(crate) fn fit(recipe: &Recipe, set: &TrainingSet<'_>) -> Result<Model> {
    let (learned, note, calibration) = match &recipe.method {
        Method::Holistic(method) => {
            let (model, note) = method.train(recipe, set)?;
            (Learned::Holistic(model), note, None)
        }
        Method::Curvature(method) => {
            let (model, note) = method.train(recipe, set)?;
            (Learned::Curvature(model), note, None)
        }
        Method::Stacked(method) => (Learned::Stacked(method.train(recipe, set)?), None, None),
        Method::Whitened(method) => {
            let (model, calibration) = method.train(recipe, set)?;
            (Learned::Whitened(model), None, calibration)
        }
    };
    let (faces, people) = (set.labels.len(), set.labels.classes());
    let summary = TrainingSummary { faces, people, notes: note.into_iter().collect() };
    Model::new(recipe.clone(), Stored { learned, summary, calibration })
}
