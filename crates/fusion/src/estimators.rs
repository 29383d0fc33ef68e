//! The learned fusions of scores as a [`Fit`] and a [`Transform`]. The targets say whether each pair
//! is genuine, and the result has one column.

use gaborface_tensor::{Fit, Matrix, MatrixView, Transform};

use crate::error::{self, FusionError};
use crate::{Llr, LlrParams, Plsr, PlsrParams, ScoreFusion, WeightedSum, ZScore};

/// Settings of the z-score sum rule, which has none to choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct ZScoreParams {}

impl<Targets: ?Sized> Fit<Targets> for ZScoreParams {
    type Fitted = ZScore;
    type Error = FusionError;

    fn fit(&self, scores: MatrixView<'_>, _: &Targets) -> Result<ZScore, FusionError> {
        ZScore::fit(scores)
    }
}

impl Fit<[bool]> for LlrParams {
    type Fitted = Llr;
    type Error = FusionError;

    fn fit(&self, scores: MatrixView<'_>, genuine: &[bool]) -> Result<Llr, FusionError> {
        error::exactly("targets", scores.rows(), genuine.len())?;
        let [genuine, impostor] = [true, false].map(|kind| {
            let pairs: Vec<_> = (0..genuine.len()).filter(|&pair| genuine[pair] == kind).collect();
            scores.select_rows(&pairs)
        });
        self.fit(genuine.view(), impostor.view())
    }
}

impl Fit<[bool]> for PlsrParams {
    type Fitted = Plsr;
    type Error = FusionError;

    fn fit(&self, scores: MatrixView<'_>, genuine: &[bool]) -> Result<Plsr, FusionError> {
        self.fit(scores, &Vec::from_iter(genuine.iter().map(|&genuine| f32::from(genuine))))
    }
}

macro_rules! transforms {
    ($($fusion:ty),+) => {$(
        impl Transform for $fusion {
            type Error = FusionError;

            fn transform(&self, scores: MatrixView<'_>) -> Result<Matrix, FusionError> {
                let fused = self.fuse_rows(scores)?;
                Ok(Matrix::new(fused, scores.rows(), 1).expect("one score for each row"))
            }
        }
    )+};
}

transforms!(Llr, Plsr, WeightedSum, ZScore);
