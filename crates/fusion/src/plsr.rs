use gaborface_tensor::MatrixView;
use nalgebra::{DMatrix, DVector};

use crate::error::{self, FusionError};
use crate::score_fusion::in_columns;
use crate::sum::Term;
use crate::{Moments, ScoreFusion, WeightedSum};

/// A component with less than this share of the total variance is rounding error.
const NEGLIGIBLE: f64 = 1e-12;

/// Settings of partial least squares regression with one target. The defaults, and the results,
/// are those of scikit-learn's `PLSRegression`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct PlsrParams {
    /// The most latent components to use. As many as there are classifiers give least squares.
    pub components: usize,
    /// Whether each classifier is first divided by its deviation.
    pub scale: bool,
}

gaborface_tensor::setters!(PlsrParams {
    with_components(components: usize),
    with_scale(scale: bool),
});

impl Default for PlsrParams {
    fn default() -> Self {
        Self { components: 2, scale: true }
    }
}

impl PlsrParams {
    /// Regresses `targets`, one for each row, on `scores`. For fusion, use 1 for a genuine pair and
    /// 0 for an impostor.
    pub fn fit(&self, scores: MatrixView<'_>, targets: &[f32]) -> Result<Plsr, FusionError> {
        if self.components == 0 {
            return Err(FusionError::Setting { name: "components", allowed: "at least 1" });
        }
        let classifiers = scores.cols();
        error::at_least("classifiers", 1, classifiers)?;
        error::exactly("targets", scores.rows(), targets.len())?;
        let mut joint = Moments::new(classifiers + 1)?;
        in_columns(scores, |first, columns| {
            joint.add(&[columns, &[&targets[first..][..columns[0].len()]]].concat())
        })?;

        let covariance = joint.covariance("pairs")?;
        let scales = DVector::from_fn(classifiers, |index, _| {
            let variance = covariance[(index, index)];
            if self.scale && variance > 0.0 { variance.sqrt().recip() } else { 1.0 }
        });
        let among = covariance.view((0, 0), (classifiers, classifiers));
        let with_target =
            covariance.column(classifiers).rows(0, classifiers).component_mul(&scales);
        let (weights, components) =
            self.regress(among.component_mul(&(&scales * scales.transpose())), with_target);
        if components == 0 {
            return Err(FusionError::NoSeparation);
        }
        let term = |index: usize| Term {
            mean: joint.mean()[index] as f32,
            weight: (weights[index] * scales[index]) as f32,
        };
        let offset = joint.mean()[classifiers] as f32;
        Ok(Plsr {
            sum: WeightedSum { offset, terms: (0..classifiers).map(term).collect() },
            components,
        })
    }

    /// NIPALS on XᵀX and Xᵀy alone: the coefficients, and the number of components found.
    fn regress(self, among: DMatrix<f64>, mut with_target: DVector<f64>) -> (DVector<f64>, usize) {
        let mut coefficients = DVector::zeros(with_target.len());
        let mut found: Vec<(DVector<f64>, DVector<f64>)> = Vec::new();
        let exhausted = NEGLIGIBLE * with_target.norm();
        while found.len() < self.components.min(among.nrows()) && with_target.norm() > exhausted {
            // The rotation does to X what the weight vector does to the deflated X.
            let weight = with_target.normalize();
            let mut rotation = weight.clone();
            for (earlier, loading) in &found {
                rotation -= earlier * loading.dot(&weight);
            }
            let spread = &among * &rotation;
            let variance = spread.dot(&rotation);
            if variance <= NEGLIGIBLE * among.trace() {
                break;
            }
            let slope = with_target.dot(&rotation) / variance;
            coefficients += &rotation * slope;
            with_target -= &spread * slope;
            found.push((rotation, spread / variance));
        }
        (coefficients, found.len())
    }
}

/// A fitted regression, whose fused score is the predicted target.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Plsr {
    sum: WeightedSum,
    components: usize,
}

impl Plsr {
    /// The components used: fewer than were asked for if the scores' rank is lower.
    pub fn components(&self) -> usize {
        self.components
    }

    /// The regression coefficient of each classifier's raw score.
    pub fn weights(&self) -> Vec<f32> {
        self.sum.weights()
    }
}

impl ScoreFusion for Plsr {
    fn fuse_into(&self, scores: &[&[f32]], fused: &mut [f32]) -> Result<(), FusionError> {
        self.sum.fuse_into(scores, fused)
    }
}
