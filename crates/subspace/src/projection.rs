use gaborface_tensor::{Matrix, MatrixView};

use crate::centring::centred;
use crate::error::{check_finite, check_width};
use crate::{Result, linalg};

/// The linear map x ↦ W (x − μ).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Projection {
    mean: Vec<f32>,
    basis: Matrix,
}

impl Projection {
    /// The map with μ = `mean` and one row of W, `basis`, for each output.
    pub fn new(mean: Vec<f32>, basis: Matrix) -> Result<Self> {
        check_width(mean.len(), basis.cols())?;
        Ok(Self { mean, basis })
    }

    /// μ.
    pub fn mean(&self) -> &[f32] {
        &self.mean
    }

    /// W, with one direction in each row.
    pub fn basis(&self) -> MatrixView<'_> {
        self.basis.view()
    }

    /// Maps each row of `samples`.
    pub fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        let mapped = linalg::inner_products(centred(samples, &self.mean)?.view(), self.basis())?;
        check_finite(mapped.view())?;
        Ok(mapped)
    }

    /// This map followed by the matrix `next`, as one map.
    pub fn then(&self, next: MatrixView<'_>) -> Result<Self> {
        Self::new(self.mean.clone(), linalg::product(next, self.basis())?)
    }
}
