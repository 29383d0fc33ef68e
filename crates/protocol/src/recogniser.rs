//! What an experiment asks of a recogniser.

use gaborface::{Geometry, Labels, Matrix};
use gaborface_report::Picture;

use crate::{Reporter, Result, TrialData};

/// A method that learns from some faces and scores others. [`Recipe`](gaborface::Recipe) is one.
///
/// Errors of your own go into [`Error::Recogniser`](crate::Error::Recogniser).
pub trait Recogniser {
    /// What results call it.
    fn name(&self) -> String;

    /// All that a reader needs to repeat it, for the report.
    fn settings(&self) -> Result<String>;

    /// Its crop, which the faces that it is given will cover. Tan and Triggs' is the default.
    fn crop(&self) -> Geometry {
        Geometry::SQUARE
    }

    /// Finds out, before any long work, whether it can run with training faces of these people.
    fn check(&self, _training: &Labels) -> Result<()> {
        Ok(())
    }

    /// Learns from the trial's training faces alone, and scores its probes against its gallery.
    fn run(&self, data: &TrialData<'_>, progress: Reporter<'_>) -> Result<TrialScores>;
}

/// What a recogniser made of one trial.
#[derive(Debug, Clone, Default)]
pub struct TrialScores {
    /// A row for each usable probe, and a column for each usable gallery face. Higher means more
    /// alike. An entry that [is not used](TrialData::is_used) may be −∞.
    pub scores: Matrix,
    /// What it learned from.
    pub training: Training,
    /// What training chose, and left out.
    pub notes: Vec<String>,
    /// Pictures of what it makes of the first probe, for a report that shows faces.
    pub stages: Vec<Picture>,
}

/// The size of a training.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Training {
    /// The faces that were learned from.
    pub faces: usize,
    /// The people among them.
    pub people: usize,
    /// The length of the resulting templates, if it is known.
    pub template_bytes: Option<usize>,
}

impl From<Matrix> for TrialScores {
    /// The scores of a recogniser that learns nothing from the trial.
    fn from(scores: Matrix) -> Self {
        Self { scores, ..Self::default() }
    }
}
