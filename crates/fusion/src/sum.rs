use gaborface_tensor::{Matrix, MatrixView, simd};

use crate::error::{self, FusionError};
use crate::score_fusion::CHUNK;
use crate::{Moments, ScoreFusion};

/// offset + Σ wᵢ (sᵢ − μᵢ).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WeightedSum {
    pub(crate) offset: f32,
    pub(crate) terms: Vec<Term>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Term {
    pub mean: f32,
    pub weight: f32,
}

impl Term {
    #[inline(always)]
    fn apply(self, score: f32) -> f32 {
        self.weight * (score - self.mean)
    }
}

impl WeightedSum {
    /// Σ wᵢ sᵢ, which needs no fitting. Weights of 1 give the plain sum rule.
    pub fn new(weights: &[f32]) -> Self {
        Self {
            offset: 0.0,
            terms: weights.iter().map(|&weight| Term { mean: 0.0, weight }).collect(),
        }
    }

    /// Each classifier's weight.
    pub fn weights(&self) -> Vec<f32> {
        self.terms.iter().map(|term| term.weight).collect()
    }
}

impl ScoreFusion for WeightedSum {
    fn fuse_into(&self, scores: &[&[f32]], fused: &mut [f32]) -> Result<(), FusionError> {
        error::columns(scores, self.terms.len(), fused.len())?;
        simd::vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                for (chunk, sums) in fused.chunks_mut(CHUNK).enumerate() {
                    sums.fill(self.offset);
                    for (&term, column) in self.terms.iter().zip(scores) {
                        for (sum, &score) in sums.iter_mut().zip(&column[chunk * CHUNK..]) {
                            *sum += term.apply(score);
                        }
                    }
                    error::finite(sums)?;
                }
                Ok(())
            },
        )
    }
}

/// Each classifier's mean and deviation. As a [`ScoreFusion`] it is the z-score sum rule,
/// Σ (sᵢ − μᵢ)/σᵢ.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ZScore(WeightedSum);

impl ZScore {
    /// Learns from training scores, genuine and impostor alike.
    pub fn fit(scores: MatrixView<'_>) -> Result<Self, FusionError> {
        Self::from_moments(&Moments::of(scores)?)
    }

    /// Learns from the moments of training scores.
    pub fn from_moments(moments: &Moments) -> Result<Self, FusionError> {
        let covariance = moments.covariance("pairs")?;
        let term = |index: usize| {
            let weight = covariance[(index, index)].sqrt().recip() as f32;
            let term = Term { mean: moments.mean()[index] as f32, weight };
            let constant = FusionError::Constant { what: "classifier", index };
            if weight.is_finite() { Ok(term) } else { Err(constant) }
        };
        let terms = (0..moments.classifiers()).map(term).collect::<Result<_, _>>()?;
        Ok(Self(WeightedSum { offset: 0.0, terms }))
    }

    /// The z-scores themselves, not summed.
    pub fn standardise(&self, scores: MatrixView<'_>) -> Result<Matrix, FusionError> {
        let terms = &self.0.terms;
        error::exactly("classifiers", terms.len(), scores.cols())?;
        let z_score =
            |pair, classifier: usize| terms[classifier].apply(scores.row(pair)[classifier]);
        let z_scores = Matrix::from_fn(scores.rows(), scores.cols(), z_score);
        error::finite(z_scores.as_slice())?;
        Ok(z_scores)
    }
}

impl ScoreFusion for ZScore {
    fn fuse_into(&self, scores: &[&[f32]], fused: &mut [f32]) -> Result<(), FusionError> {
        self.0.fuse_into(scores, fused)
    }
}
