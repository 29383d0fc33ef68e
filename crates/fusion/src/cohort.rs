use gaborface_tensor::simd;

use crate::error::{self, FusionError};

/// How a face scores against its nearest faces in a cohort of other people.
///
/// Some faces resemble everybody. Measuring a pair's score against the statistics of both faces
/// lets one threshold suit them all, and depends on no other test face.
///
/// ```
/// use gaborface_fusion::CohortStats;
///
/// let common = CohortStats::from_top(&[0.5, -0.2, 0.3, 0.0], 2)?; // 0.4 ± 0.1
/// let rare = CohortStats::from_top(&[0.0, -0.3, 0.2, -0.1], 2)?; // 0.1 ± 0.1
/// assert!((common.normalise(rare, 0.6) - (2.0 + 5.0) / 2.0).abs() < 1e-5);
/// # Ok::<(), gaborface_fusion::FusionError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "[f32; 2]", into = "[f32; 2]"))]
pub struct CohortStats {
    mean: f32,
    deviation: f32,
}

impl CohortStats {
    /// Statistics that were stored. The deviation must be positive.
    pub fn new(mean: f32, deviation: f32) -> Result<Self, FusionError> {
        error::finite(&[mean, deviation])?;
        let usable = deviation >= f32::MIN_POSITIVE;
        usable.then_some(Self { mean, deviation }).ok_or(FusionError::FlatCohort)
    }

    /// The mean and deviation of the `top` highest of a face's `scores` against the cohort, or of
    /// all if there are fewer.
    pub fn from_top(scores: &[f32], top: usize) -> Result<Self, FusionError> {
        let top = top.min(scores.len());
        error::at_least("cohort scores", 2, top)?;
        error::finite(scores)?;
        let mut scores = scores.to_vec();
        scores.select_nth_unstable_by(top - 1, |a, b| b.total_cmp(a));
        let best = || scores[..top].iter().map(|&score| f64::from(score));
        let mean = best().sum::<f64>() / top as f64;
        let variance = best().map(|score| (score - mean).powi(2)).sum::<f64>() / top as f64;
        Self::new(mean as f32, variance.sqrt() as f32)
    }

    /// The mean of the top scores.
    pub fn mean(self) -> f32 {
        self.mean
    }

    /// Their standard deviation.
    pub fn deviation(self) -> f32 {
        self.deviation
    }

    /// The normalised `cosine` between this face and `other`; exchanging them gives the same bits.
    ///
    /// It is the mean of their z-scores, but held below what either face scores with itself.
    #[inline(always)]
    pub fn normalise(self, other: Self, cosine: f32) -> f32 {
        let z_scores =
            |cosine: f32| [self, other].map(|face| (cosine - face.mean) / face.deviation);
        let ([first, second], [first_own, second_own]) = (z_scores(cosine), z_scores(1.0));
        simd::smaller(simd::smaller(first_own, second_own) - (1.0 - cosine), 0.5 * (first + second))
    }

    /// Normalises, in place, the cosines between this face and each of `others`.
    pub fn normalise_row(self, others: &[Self], scores: &mut [f32]) -> Result<(), FusionError> {
        error::exactly("scores", others.len(), scores.len())?;
        simd::vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                for (score, &other) in scores.iter_mut().zip(others) {
                    *score = self.normalise(other, *score);
                }
                error::finite(scores)
            },
        )
    }
}

impl TryFrom<[f32; 2]> for CohortStats {
    type Error = FusionError;

    fn try_from([mean, deviation]: [f32; 2]) -> Result<Self, FusionError> {
        Self::new(mean, deviation)
    }
}

impl From<CohortStats> for [f32; 2] {
    fn from(stats: CohortStats) -> Self {
        [stats.mean, stats.deviation]
    }
}
