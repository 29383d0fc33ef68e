//! What a model's file holds beside the recipe. These layouts, and those of each method's learned
//! part, are the file format: bincode takes no added field.

use serde::{Deserialize, Serialize};

use crate::calibration::Calibration;
use crate::error::Result;
use crate::methods::Learned;
use crate::methods::curvature::CurvatureModel;
use crate::methods::holistic::HolisticModel;
use crate::methods::stacked::StackedFormat1;
use crate::methods::whitened::WhitenedModel;
use crate::open_set::OpenSetRule;
use crate::summary::TrainingSummary;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Stored {
    /// A checksum of what was learned from, which tells one model's templates from another's.
    pub fingerprint: u32,
    pub rule: Option<OpenSetRule>,
    pub summary: TrainingSummary,
    pub calibration: Option<Calibration>,
    pub learned: Learned,
}

#[derive(Deserialize)]
pub(crate) struct Format1 {
    summary: TrainingSummary,
    calibration: Option<Calibration>,
    learned: LearnedFormat1,
}

#[derive(Deserialize)]
enum LearnedFormat1 {
    Holistic(HolisticModel),
    Curvature(CurvatureModel),
    Stacked(StackedFormat1),
    Whitened(WhitenedModel),
}

impl Format1 {
    /// The file's `checksum` serves as the fingerprint.
    pub fn migrate(self, checksum: u32) -> Result<Stored> {
        let Self { summary, calibration, learned } = self;
        let learned = match learned {
            LearnedFormat1::Holistic(model) => Learned::Holistic(model),
            LearnedFormat1::Curvature(model) => Learned::Curvature(model),
            LearnedFormat1::Stacked(model) => Learned::Stacked(model.migrate()?),
            LearnedFormat1::Whitened(model) => Learned::Whitened(model),
        };
        Ok(Stored { fingerprint: checksum, rule: None, summary, calibration, learned })
    }
}
