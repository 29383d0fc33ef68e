//! The one shape of a method: settings that learn, and a learned part that encodes.

use std::fmt::Debug;

use gaborface_subspace::linalg;
use gaborface_tensor::{Labels, Matrix, Watcher, simd};

use crate::calibration::{Calibration, Threshold};
use crate::error::{Error, Result};
use crate::face::Face;
use crate::open_set::{Likeness, TransferRule};
use crate::sources::{Extractor, Input};
use crate::summary::Note;
use crate::templates::Rows;
use crate::watching;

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

    /// How its threshold carries over to other kinds of photo.
    fn transfer_rule(&self, reach: f32) -> TransferRule {
        TransferRule::of_trained(reach)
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

    /// Whether the mean of a person's templates tells them better than their best photo does.
    fn pools(&self) -> bool {
        false
    }

    /// How the scores of one of `rows` follow its cosines.
    fn scale(&self, rows: &Rows, face: usize) -> Scale {
        match rows {
            Rows::Real(rows) => Scale::linear(0.0, simd::dot(rows.row(face), rows.row(face))),
            Rows::Compact(rows) => {
                let stats = rows.stats(face);
                Scale::linear(stats.mean(), stats.deviation().recip())
            }
        }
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

/// A score is about `slope` × (cosine − `origin`).
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    origin: f32,
    pub slope: f32,
    /// The reach, if no cosine answers to a threshold.
    pub fixed_reach: Option<f32>,
}

impl Scale {
    pub fn linear(origin: f32, slope: f32) -> Self {
        Self { origin, slope: slope.max(f32::EPSILON), fixed_reach: None }
    }

    pub fn score_at(self, cosine: f32) -> f32 {
        self.slope * (cosine - self.origin)
    }

    /// 1 − the cosine at `threshold`. It stays above 0, so that a photo always matches itself.
    pub fn reach(self, threshold: f32) -> f32 {
        self.fixed_reach.unwrap_or(1.0 - self.origin - threshold / self.slope).clamp(0.02, 1.0)
    }

    /// The change of score that changes the similarity by `margin`.
    pub fn of_similarity(self, margin: f32) -> f32 {
        margin / (self.slope.recip() + Likeness::SCORE_WEIGHT)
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
        watching::report(self.watcher, stage, done, total)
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
