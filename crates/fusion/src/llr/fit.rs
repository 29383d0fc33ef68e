//! From the moments of genuine and impostor scores to the ratio's coefficients, in `f64`.

use gaborface_tensor::MatrixView;
use nalgebra::{DMatrix, DVector};

use super::{Axis, Llr, Profile};
use crate::Moments;
use crate::error::{self, FusionError};

/// The least slope, as a share of the smaller of the slopes at the two means.
const LEAST_SLOPE: f64 = 0.1;
/// The low level lies this many deviations under the genuine mean, past all but 0.13% of them.
const LOW_DEVIATIONS: f64 = 3.0;
/// The high level lies this many deviations over the impostor mean, past all but 0.003% of them.
const HIGH_DEVIATIONS: f64 = 4.0;
/// The room for disagreement gained with each deviation of the level, for each unit of squared
/// distance between the means: so much that it soon stops mattering.
const OPENING: f64 = 10.0;

/// Settings of Gaussian log-likelihood ratio fusion.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct LlrParams {
    /// The share of each classifier's variance, averaged over both kinds of pair, that is added to
    /// both covariances. It makes near-identical classifiers count as one.
    pub ridge: f64,
}

gaborface_tensor::setters!(LlrParams {
    with_ridge(ridge: f64),
});

impl Default for LlrParams {
    fn default() -> Self {
        Self { ridge: 1e-4 }
    }
}

impl LlrParams {
    /// Fits one Gaussian to the scores of genuine pairs and one to those of impostors.
    pub fn fit(
        &self,
        genuine: MatrixView<'_>,
        impostor: MatrixView<'_>,
    ) -> Result<Llr, FusionError> {
        self.fit_moments(&Moments::of(genuine)?, &Moments::of(impostor)?)
    }

    /// The same from their moments, which takes no pass over the pairs.
    pub fn fit_moments(self, genuine: &Moments, impostor: &Moments) -> Result<Llr, FusionError> {
        if !(1e-9..=1e3).contains(&self.ridge) {
            return Err(FusionError::Setting { name: "ridge", allowed: "from 1e-9 to 1000" });
        }
        error::exactly("classifiers", genuine.classifiers(), impostor.classifiers())?;
        let (gaussians, scales) = self.standardised(genuine, impostor)?;
        let unscaled = |weights: DVector<f64>| weights.component_mul(&scales).cast().data.into();

        let (directions, variances) = gaussians.shared_axes()?;
        let means = directions.tr_mul(&gaussians.gap);
        let linear = means.component_div(&variances);
        let quadratic = variances.map(|variance| 0.5 - 0.5 / variance);
        let fisher = means.component_div(&variances.add_scalar(1.0));
        let axis = |index: usize| Axis {
            weights: unscaled(directions.column(index).into()),
            linear: linear[index] as f32,
            quadratic: quadratic[index] as f32,
            slope: (2.0 * quadratic[index] * means[index]) as f32,
            fisher: (fisher[index] / fisher.dot(&means)) as f32,
        };

        let level_weights = &gaussians.gap / gaussians.gap.norm_squared();
        let [genuine_deviation, impostor_deviation] = [&gaussians.genuine, &gaussians.impostor]
            .map(|covariance| level_weights.dot(&(covariance * &level_weights)).sqrt());
        let (slope_at_impostor, slope_at_genuine) = (linear.dot(&means), means.norm_squared());
        let steepest = slope_at_impostor.max(slope_at_genuine).max(1.0);
        let profile = Profile {
            constant: (-0.5 * (slope_at_impostor + variances.map(f64::ln).sum())) as f32,
            linear: slope_at_impostor as f32,
            quadratic: (0.5 * (slope_at_genuine - slope_at_impostor)) as f32,
            least_slope: (LEAST_SLOPE * slope_at_impostor.min(slope_at_genuine)) as f32,
            low_level: (1.0 - LOW_DEVIATIONS * genuine_deviation).min(0.0) as f32,
            high_level: (HIGH_DEVIATIONS * impostor_deviation).max(1.0) as f32,
            opening: (OPENING * steepest / genuine_deviation.min(impostor_deviation)) as f32,
        };
        Ok(Llr {
            impostor_mean: impostor.mean().iter().map(|&mean| mean as f32).collect(),
            axes: (0..means.len()).map(axis).collect(),
            level_weights: unscaled(level_weights),
            profile,
        })
    }

    /// Both Gaussians in units of each classifier's deviation, and the factors that lead there.
    fn standardised(
        self,
        genuine: &Moments,
        impostor: &Moments,
    ) -> Result<(Gaussians, DVector<f64>), FusionError> {
        let gap = genuine.mean() - impostor.mean();
        let genuine = genuine.covariance("genuine pairs")?;
        let impostor = impostor.covariance("impostor pairs")?;
        // The gap gives a scale to a classifier that only ever says yes or no; a constant one gets 0.
        let variances =
            (genuine.diagonal() + impostor.diagonal()) / 2.0 + gap.map(|gap| 1e-4 * gap * gap);
        let scales =
            variances.map(|variance| if variance > 0.0 { variance.sqrt().recip() } else { 0.0 });
        let gap = gap.component_mul(&scales);
        if gap.norm() < 1e-9 {
            return Err(FusionError::NoSeparation);
        }
        let ridge = DMatrix::from_diagonal_element(gap.len(), gap.len(), self.ridge);
        let [genuine, impostor] = [genuine, impostor]
            .map(|covariance| covariance.component_mul(&(&scales * scales.transpose())) + &ridge);
        Ok((Gaussians { gap, genuine, impostor }, scales))
    }
}

/// Two covariances, and the genuine mean minus the impostor mean.
struct Gaussians {
    gap: DVector<f64>,
    genuine: DMatrix<f64>,
    impostor: DMatrix<f64>,
}

impl Gaussians {
    /// Columns that whiten the impostors and decorrelate the genuine pairs, and the variance of
    /// the latter along each. On these axes the ratio has no cross terms, which for similar
    /// classifiers would be huge and cancel.
    fn shared_axes(&self) -> Result<(DMatrix<f64>, DVector<f64>), FusionError> {
        let whiten = self.impostor.clone().cholesky().and_then(|factor| factor.l().try_inverse());
        let whiten = whiten.ok_or(FusionError::Setting { name: "ridge", allowed: "larger" })?;
        let eigen = (&whiten * &self.genuine * whiten.transpose()).symmetric_eigen();
        Ok((whiten.tr_mul(&eigen.eigenvectors), eigen.eigenvalues))
    }
}
