use crate::EvalError;
use crate::scores::{accepted, share};

/// One pair of a list such as LFW's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoredPair {
    /// How alike the two faces are.
    pub score: f32,
    /// Whether they show one person.
    pub same: bool,
}

/// Accuracy over folds of pairs, as LFW defines it.
#[derive(Debug, Clone, PartialEq)]
pub struct FoldAccuracy {
    /// The share of right decisions in each fold.
    pub accuracies: Vec<f64>,
    /// Their mean.
    pub mean: f64,
    /// Their sample deviation over the square root of their number.
    pub standard_error: f64,
}

impl FoldAccuracy {
    /// Decides each fold at the threshold that is most accurate on all the others.
    pub fn new(folds: &[impl AsRef<[ScoredPair]>]) -> Result<Self, EvalError> {
        if folds.len() < 2 || folds.iter().any(|fold| fold.as_ref().is_empty()) {
            return Err(EvalError::Folds);
        }
        let mut accuracies = Vec::new();
        for (tested, fold) in folds.iter().map(AsRef::as_ref).enumerate() {
            let others = folds[..tested].iter().chain(&folds[tested + 1..]);
            let threshold = best_threshold(others.flat_map(AsRef::as_ref).copied().collect())?;
            let right = fold.iter().filter(|pair| accepted(pair.score, threshold) == pair.same);
            accuracies.push(share(right.count(), fold.len()));
        }
        let count = folds.len() as f64;
        let mean = accuracies.iter().sum::<f64>() / count;
        let variance =
            accuracies.iter().map(|each| (each - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Ok(Self { accuracies, mean, standard_error: (variance / count).sqrt() })
    }
}

/// The middle of the highest gap between scores that gives the most right decisions.
fn best_threshold(mut pairs: Vec<ScoredPair>) -> Result<f32, EvalError> {
    pairs.iter().try_for_each(|pair| EvalError::check_scores(&[pair.score]))?;
    pairs.retain(|pair| pair.score.is_finite());
    pairs.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
    let (mut gain, mut best_gain, mut threshold) = (0isize, 0, f32::INFINITY);
    for (at, pair) in pairs.iter().enumerate() {
        gain += if pair.same { 1 } else { -1 };
        let next = pairs.get(at + 1).map_or(f32::NEG_INFINITY, |next| next.score);
        if next < pair.score && gain > best_gain {
            (best_gain, threshold) = (gain, pair.score.midpoint(next).max(next.next_up()));
        }
    }
    Ok(threshold)
}
