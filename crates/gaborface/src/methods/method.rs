//! The one shape of a method: settings that learn, and a learned part that encodes.

use std::fmt::Debug;

use gaborface_subspace::linalg;
use gaborface_tensor::{Labels, Matrix, Progress, Watcher};

use crate::calibration::{Calibration, Threshold};
use crate::error::{Error, Result};
use crate::face::Face;
use crate::sources::{Extractor, Input};
use crate::summary::Note;
use crate::templates::Rows;

/// A method's settings.
pub(crate) trait Learner {
    /// What training gives. Its layout is part of the model's file format.
    type Learned: Encoder
    where
        Self: Sized;

    /// Checks every setting, without training.
    fn check(&self, input: Input) -> Result<()>;

    /// About the most memory that training takes at once, beside the crops.
    fn training_bytes(&self, input: Input, faces: f64, people: f64) -> Result<f64>;

    fn train(&self, input: Input, set: &TrainingSet<'_>) -> Result<Fitted<Self::Learned>>
    where
        Self: Sized;

    /// The features that `learned` encodes. It may come from a file, so this also checks it.
    fn extractors(&self, input: Input, learned: &Self::Learned) -> Result<Vec<Extractor>>
    where
        Self: Sized;

    /// Whether [`train`](Self::train) measures strangers' scores, so that no second model need be
    /// trained for that.
    fn calibrates_itself(&self) -> bool {
        false
    }

    /// The score that a pair of strangers passes with probability `rate`, after training on so many
    /// people.
    fn threshold(
        &self,
        measured: Option<&Calibration>,
        _people: usize,
        rate: f64,
    ) -> Option<Threshold> {
        Some(measured?.threshold(rate))
    }
}

/// What a method has learned.
pub(crate) trait Encoder: Debug {
    /// The number of values in a template.
    fn dimensions(&self) -> usize;

    /// One template for each of a batch of crops.
    fn encode(&self, extractors: &[Extractor], faces: &[Face<'_>]) -> Result<Rows>;

    /// The templates of no faces.
    fn no_rows(&self) -> Rows {
        Rows::Real(Matrix::zeros(0, self.dimensions()))
    }

    fn scores(&self, probes: &Rows, gallery: &Rows) -> Result<Matrix> {
        let dimensions = self.dimensions();
        match probes {
            Rows::Real(_) => {
                Ok(linalg::inner_products(probes.real(dimensions)?, gallery.real(dimensions)?)?)
            }
            Rows::Compact(_) => probes.compact(dimensions)?.scores(gallery.compact(dimensions)?),
        }
    }
}

/// The outcome of training.
pub(crate) struct Fitted<Learned> {
    pub learned: Learned,
    pub note: Option<Note>,
    pub calibration: Option<Calibration>,
}

/// Crops with their labels, and where to report.
#[derive(Clone)]
pub(crate) struct TrainingSet<'a> {
    /// The recipe's name, for messages.
    pub recipe: &'a str,
    pub faces: Vec<Face<'a>>,
    pub labels: Labels,
    pub watcher: Option<&'a Watcher<'a>>,
}

impl TrainingSet<'_> {
    pub fn select(&self, faces: &[usize]) -> Self {
        let labels = self.labels.select(faces);
        Self { faces: faces.iter().map(|&face| self.faces[face]).collect(), labels, ..*self }
    }

    /// Fails if training is to stop.
    pub fn report(&self, stage: &'static str, done: usize, total: usize) -> Result<()> {
        let flow = self.watcher.map(|watcher| watcher(Progress { stage, done, total }));
        if flow.is_some_and(|flow| flow.is_break()) { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub fn require_people(&self, needed: usize) -> Result<()> {
        let found = self.labels.classes();
        if found < needed {
            return Err(Error::TooFewPeople { recipe: self.recipe.into(), needed, found });
        }
        Ok(())
    }

    pub fn require_repeats(&self) -> Result<()> {
        if self.labels.classes() == self.labels.len() {
            return Err(Error::OneImageEach { recipe: self.recipe.into() });
        }
        Ok(())
    }
}
