//! Thresholds from the scores of people whom the fit did not see.
//!
//! A stranger meets every face of the gallery. So for a false-alarm rate a per probe and G faces,
//! each pair may pass with probability 1 − (1 − a)^(1/G). That treats a person's photos as
//! independent, which errs on the safe side. So small a probability usually lies beyond the
//! measured scores; their upper tail is then continued as an exponential, which falls more slowly
//! than a Gaussian.

use serde::{Deserialize, Serialize};

use crate::held_out::Split;
use crate::training::{self, TrainingSet};
use crate::{Error, Method, Model, Recipe, Result};

/// The fewest training people with whom [`TrainOptions::calibrate`](crate::TrainOptions) has an
/// effect. With fewer, not even two are held out.
pub const FEWEST_PEOPLE_TO_CALIBRATE: usize = 8;

/// The most faces on either side of the pairs that are scored.
const MOST_FACES: usize = 1500;

/// A measured quantile needs this many scores above it, from this many pairs of people.
const FEWEST_SCORES_ABOVE: f64 = 50.0;
const FEWEST_PAIRS_OF_PEOPLE_ABOVE: f64 = 4.0;

/// The probability of the first quantile, and the factor from each to the next.
const FIRST_RATE: f64 = 0.5;
const RATE_STEP: f64 = 0.8;

/// The tail starts at this probability or below, even if there are too few scores to support it.
const TAIL_RATE: f64 = 0.2;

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
    /// Wholly or mostly the scores of people whom the fit did not see.
    Calibrated {
        /// How many such people there were.
        people: usize,
    },
    /// Wholly or mostly the recipe's conservative constants, because there were too few people.
    BuiltIn,
}

/// The upper half of the distribution of strangers' scores.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Calibration {
    people: usize,
    /// The scores exceeded with probability `FIRST_RATE` · `RATE_STEP`ⁱ.
    quantiles: Vec<f64>,
    /// By how much the scores above the last quantile exceed it, on average.
    mean_excess: f64,
}

#[derive(Default)]
pub(crate) struct ImpostorScores(Vec<f32>);

impl ImpostorScores {
    /// An even sample of `faces`, few enough to score all their pairs.
    pub fn thinned(faces: &[usize]) -> Vec<usize> {
        faces.iter().copied().step_by(faces.len().div_ceil(MOST_FACES).max(1)).collect()
    }

    pub fn extend(&mut self, scores: impl IntoIterator<Item = f32>) {
        self.0.extend(scores);
    }

    pub fn into_calibration(self, people: usize, pairs_of_people: usize) -> Option<Calibration> {
        let Self(mut scores) = self;
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        let count = scores.len() as f64;
        let supported = (FEWEST_SCORES_ABOVE / count)
            .max(FEWEST_PAIRS_OF_PEOPLE_ABOVE / pairs_of_people as f64);
        let rates = std::iter::successors(Some(FIRST_RATE), |rate| Some(rate * RATE_STEP));
        let ranks: Vec<usize> = rates
            .take_while(|&rate| rate >= supported.min(TAIL_RATE))
            .map(|rate| (rate * count) as usize)
            .collect();
        let above = &scores[..ranks.last().copied().filter(|&rank| rank > 0)?];
        let quantiles: Vec<f64> = ranks.iter().map(|&rank| f64::from(scores[rank])).collect();
        let mean = above.iter().map(|&score| f64::from(score)).sum::<f64>() / above.len() as f64;
        Some(Calibration { people, mean_excess: mean - quantiles.last()?, quantiles })
    }
}

impl Calibration {
    /// Trains without a quarter of the people, who then play the strangers: against each other,
    /// and against the training faces, since a gallery may hold either kind.
    pub fn fit(recipe: &Recipe, set: &TrainingSet<'_>) -> Result<Option<Self>> {
        if set.labels.classes() < FEWEST_PEOPLE_TO_CALIBRATE {
            return Ok(None);
        }
        set.report("calibration", 0, 1);
        let Split { kept, held_out } = Split::new(&set.labels);
        let rest = TrainingSet { progress: None, ..set.select(&kept) };
        let model =
            training::fit(recipe, &rest).map_err(|error| error.renumbered(|face| kept[face]))?;
        let templates = |faces: &[usize]| {
            let templates = model.templates_of_checked(&set.select(faces).faces);
            templates.map_err(|error| error.renumbered(|face| faces[face]))
        };
        let (strangers, known) =
            (ImpostorScores::thinned(&held_out), ImpostorScores::thinned(&kept));
        let (probes, labels) = (templates(&strangers)?, set.labels.select(&strangers));
        let (people, ids) = (labels.classes(), labels.ids());

        let among = model.scores(&probes, &probes)?;
        let pairs = (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let among = pairs.filter(|&(a, b)| ids[a] != ids[b]).map(|pair| among[pair]).collect();
        let against_known = model.scores(&probes, &templates(&known)?)?.into_vec();
        let both = [
            ImpostorScores(among).into_calibration(people, people * (people - 1) / 2),
            ImpostorScores(against_known).into_calibration(people, people * rest.labels.classes()),
        ];
        let strictness = |calibration: &Self| calibration.score_exceeded_with(1e-3);
        Ok(both.into_iter().flatten().max_by(|a, b| strictness(a).total_cmp(&strictness(b))))
    }

    fn score_exceeded_with(&self, rate: f64) -> f64 {
        let place = (rate / FIRST_RATE).log(RATE_STEP).max(0.0);
        match self.quantiles.get(place as usize..).unwrap_or_default() {
            [below, above, ..] => below + (above - below) * place.fract(),
            _ => {
                let steps_beyond = place + 1.0 - self.quantiles.len() as f64;
                let last = self.quantiles.last().copied().unwrap_or(f64::INFINITY);
                last - self.mean_excess * steps_beyond * RATE_STEP.ln()
            }
        }
    }
}

pub(crate) fn threshold(model: &Model, rate: f64, gallery_faces: usize) -> Result<Threshold> {
    if !(rate > 0.0 && rate <= 0.5) {
        return Err(Error::Rate(rate));
    }
    let pair_rate = -((-rate).ln_1p() / gallery_faces.max(1) as f64).exp_m1();
    let measured = model
        .stored
        .calibration
        .as_ref()
        .map(|calibration| (calibration.score_exceeded_with(pair_rate), calibration.people));
    let (score, basis) = match (&model.recipe().method, measured) {
        (Method::Whitened(method), _) => {
            let built_in = method.built_in_threshold(model.summary().people, pair_rate);
            let (measured, people) = measured.unwrap_or((built_in, 0));
            // The evidence grows with the number of pairs of people.
            let trust = (1.0 + (method.strangers.people / people as f64).powi(2)).recip();
            let basis = if trust >= 0.5 { Basis::Calibrated { people } } else { Basis::BuiltIn };
            (built_in + trust * (measured - built_in), basis)
        }
        (_, Some((score, people))) => (score, Basis::Calibrated { people }),
        (_, None) => return Err(Error::NotCalibrated),
    };
    let score = score as f32;
    if score.is_finite() { Ok(Threshold { score, basis }) } else { Err(Error::NotCalibrated) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_and_tail_follow_an_exponential_distribution() {
        let scores = (0..20_000).map(|rank| -((rank as f32 + 0.5) / 20_000.0).ln()).collect();
        let calibration = ImpostorScores(scores).into_calibration(100, 4950).unwrap();
        for rate in [0.5, 0.1, 3e-3, 1e-4, 1e-7] {
            let error = calibration.score_exceeded_with(rate) / -rate.ln() - 1.0;
            assert!(error.abs() < 0.02, "{rate}: {error}");
        }
    }

    #[test]
    fn a_handful_of_scores_is_no_calibration() {
        assert!(ImpostorScores(vec![0.1, 0.2, 0.3]).into_calibration(3, 3).is_none());
        assert!(ImpostorScores::default().into_calibration(0, 0).is_none());
    }
}
