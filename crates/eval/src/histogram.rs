use std::ops::RangeInclusive;

use crate::scores::{BLOCK, Lists, Scores};
use crate::{Comparisons, EvalError};

const MOST_BINS: usize = 1 << 16;

/// Counts of genuine and impostor scores in the same equal bins, without failures to acquire.
#[derive(Debug, Clone, PartialEq)]
pub struct Histograms {
    /// From the lowest score to the highest, widened if those are equal.
    pub range: RangeInclusive<f64>,
    /// The genuine scores in each bin.
    pub genuine: Vec<u64>,
    /// The impostor scores in each bin.
    pub impostor: Vec<u64>,
}

impl Histograms {
    /// Counts two lists of scores into `bins` bins.
    pub fn new(genuine: &[f32], impostor: &[f32], bins: usize) -> Result<Self, EvalError> {
        Self::of(&Lists { genuine, impostor }, bins)
    }

    fn of(scores: &impl Scores, bins: usize) -> Result<Self, EvalError> {
        EvalError::check_count("bins", bins, MOST_BINS)?;
        let genuine_scores = scores.genuine();
        EvalError::check_scores(&genuine_scores)?;
        if genuine_scores.is_empty() {
            return Err(EvalError::NoGenuine);
        }
        let (mut low, mut high, mut seen) = (f32::MAX, f32::MIN, 0);
        let mut widen = |run: &[f32]| {
            let acquired = run.iter().map(|&score| if score < f32::MIN { f32::MAX } else { score });
            low = acquired.fold(low, f32::min);
            high = run.iter().copied().fold(high, f32::max);
            seen += run.len();
        };
        widen(&genuine_scores);
        scores.visit_impostors(0, 1, widen);
        if seen == genuine_scores.len() {
            return Err(EvalError::NoImpostors);
        }
        let (low, high) = match (f64::from(low), f64::from(high)) {
            (low, high) if low < high => (low, high),
            (low, high) if low == high => (low - low.abs().max(1.0), low + low.abs().max(1.0)),
            _ => (0.0, 1.0),
        };
        let scale = bins as f64 / (high - low);
        let count = |run: &[f32], counts: &mut [u64]| {
            for &score in run.iter().filter(|score| score.is_finite()) {
                counts[(((f64::from(score) - low) * scale) as u32 as usize).min(bins - 1)] += 1;
            }
        };
        let mut genuine = vec![0; bins];
        count(&genuine_scores, &mut genuine);
        Ok(Self {
            range: low..=high,
            genuine,
            impostor: scores.count_impostors(bins, BLOCK, count)?,
        })
    }
}

impl Comparisons<'_> {
    /// Counts the scores of the chosen pairs into `bins` bins.
    pub fn histograms(&self, bins: usize) -> Result<Histograms, EvalError> {
        Histograms::of(self, bins)
    }
}
