//! Thresholds from the scores of people whom the fit did not see.

use serde::{Deserialize, Serialize};

use crate::held_out::Split;
use crate::training::{self, TrainingSet};
use crate::{Error, Model, Recipe, Result};

/// With fewer people, fewer than two are held out.
pub(crate) const FEWEST_PEOPLE: usize = 8;

/// A decision threshold, and what it rests on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Threshold {
    /// Scores at or above this are matches.
    pub score: f32,
    /// Where it comes from.
    pub basis: Basis,
}

/// What a threshold rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// The scores of held-out people.
    Calibrated {
        /// How many people were held out.
        people: usize,
    },
    /// Conservative built-in constants, because there were too few people to hold out.
    BuiltIn,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Calibration {
    people: usize,
    top_scores: Vec<f32>,
    pairs: usize,
}

impl Calibration {
    pub fn fit(recipe: &Recipe, set: &TrainingSet<'_>) -> Result<Option<Self>> {
        if set.labels.classes() < FEWEST_PEOPLE {
            return Ok(None);
        }
        set.report("calibration", 0, 1);
        let split = Split::new(&set.labels);
        let model = training::fit(recipe, &set.select(&split.kept))?;
        let held_out = set.select(&split.held_out);
        let templates = model.templates_of_checked(&held_out.faces)?;
        let (scores, people) = (model.scores(&templates, &templates)?, held_out.labels.ids());
        let pairs = (0..people.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut top_scores: Vec<f32> =
            pairs.filter(|&(a, b)| people[a] != people[b]).map(|pair| scores[pair]).collect();
        top_scores.sort_by(|a, b| b.total_cmp(a));
        Ok(Some(Self { people: held_out.labels.classes(), pairs: top_scores.len(), top_scores }))
    }
}

pub(crate) fn threshold(model: &Model, rate: f64, gallery_faces: usize) -> Result<Threshold> {
    if !(rate > 0.0 && rate <= 0.5) {
        return Err(Error::Rate(rate));
    }
    let calibration = model.stored.calibration.as_ref().ok_or(Error::NotCalibrated)?;
    let allowed = rate / gallery_faces.max(1) as f64 * calibration.pairs as f64;
    let score = calibration.top_scores.get(allowed as usize).ok_or(Error::NotCalibrated)?.next_up();
    Ok(Threshold { score, basis: Basis::Calibrated { people: calibration.people } })
}
