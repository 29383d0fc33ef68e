//! Thresholds from the scores of people whom the fit did not see.
//!
//! A stranger meets every face of the gallery. So for a false-alarm rate a per probe and G faces,
//! each pair may pass with probability 1 − (1 − a)^(1/G). That treats a person's photos as
//! independent, which errs on the safe side. So small a probability usually lies beyond the
//! measured scores; their upper tail is then continued as an exponential, which falls more slowly
//! than a Gaussian.

use gaborface_tensor::{Labels, MatrixView};
use serde::{Deserialize, Serialize};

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
pub(crate) struct ImpostorScores(pub Vec<f32>);

impl ImpostorScores {
    /// An even sample of `faces`, few enough to score all their pairs.
    pub fn thinned(faces: &[usize]) -> Vec<usize> {
        faces.iter().copied().step_by(faces.len().div_ceil(MOST_FACES).max(1)).collect()
    }

    /// From the `scores` of some faces with each other.
    pub fn among(scores: MatrixView<'_>, labels: &Labels) -> Self {
        let ids = labels.ids();
        let pairs = (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        Self(pairs.filter(|&(a, b)| ids[a] != ids[b]).map(|(a, b)| scores.row(a)[b]).collect())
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
    /// The threshold that a pair of strangers passes with probability `rate`.
    pub fn threshold(&self, rate: f64) -> Threshold {
        let basis = Basis::Calibrated { people: self.people };
        Threshold { score: self.score_exceeded_with(rate) as f32, basis }
    }

    pub fn strictest(all: impl Iterator<Item = Self>) -> Option<Self> {
        all.max_by(|a, b| a.score_exceeded_with(1e-3).total_cmp(&b.score_exceeded_with(1e-3)))
    }

    pub fn people(&self) -> usize {
        self.people
    }

    pub fn score_exceeded_with(&self, rate: f64) -> f64 {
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
