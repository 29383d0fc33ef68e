//! Discriminative common vectors, linear (DCV) and in a kernel's feature space (KDCV), after
//! Cevikalp, Neamtu and Wilkes, as used by Tan and Triggs.
//!
//! The method projects onto the directions, within the span of the centred training samples, along
//! which no class varies: the null space of the within-class scatter. All training samples of a
//! class then fall on one point, its common vector. There are at most classes − 1 directions.
//!
//! The papers find them by two eigendecompositions. This crate needs none. A direction with
//! coefficients a is constant on each class exactly when K a is a combination of class
//! indicators, where K is the centred kernel matrix. So with Y the centred indicators of all
//! classes but one, the directions are A = K⁻¹ Y, made orthonormal in feature space. The basis
//! differs from the papers' by a rotation, which changes no distance and no cosine.
//!
//! A probe's kernel vector is centred like K, which eq. 8 of Tan and Triggs leaves out.
//!
//! ```
//! use gaborface_kdcv::{KdcvParams, Labels, Matrix};
//!
//! // Both classes vary along x, so only y is left.
//! let samples = Matrix::from_rows([[0.0, 0.0], [5.0, 0.0], [1.0, 2.0], [3.0, 2.0]])?;
//! let dcv = KdcvParams::LINEAR.fit(samples.view(), &Labels::new(["a", "a", "b", "b"]))?;
//! let common = dcv.transform(samples.view())?;
//! assert!((common[(0, 0)] - common[(1, 0)]).abs() < 1e-3);
//! assert!(((common[(0, 0)] - common[(2, 0)]).abs() - 2.0).abs() < 1e-3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fisher;

use gaborface_subspace::linalg::{self, Cholesky};
pub use gaborface_subspace::{InnerProducts, Kernel, KernelModel, KernelProjection, SubspaceError};
use gaborface_subspace::{KernelMap, check_labels};
pub use gaborface_tensor::{Fit, Labels, Matrix, MatrixView, ShapeError, Transform};

/// Ridges to try on K, as shares of its mean diagonal. The first nearly always serves; the others
/// cover the rounding in large matrices of low rank.
const RIDGES: [f64; 4] = [1e-6, 1e-5, 1e-4, 1e-3];

/// Why common vectors could not be found.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum KdcvError {
    /// The classes vary along every direction that the samples span.
    #[error(
        "the classes vary along every direction, so there are no common vectors; use more \
         features, a Gaussian kernel, or LDA"
    )]
    NoNullSpace,
    /// The samples, labels or kernel are unusable.
    #[error(transparent)]
    Input(#[from] SubspaceError),
}

/// Settings of KDCV. The default is a Gaussian kernel of width 4.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct KdcvParams {
    /// The kernel.
    pub kernel: Kernel,
}

gaborface_tensor::setters!(KdcvParams {
    with_kernel(kernel: Kernel),
});

impl KdcvParams {
    /// Plain DCV.
    pub const LINEAR: Self = Self { kernel: Kernel::Linear };

    /// KDCV under `kernel`.
    pub const fn new(kernel: Kernel) -> Self {
        Self { kernel }
    }

    /// Fits on the rows of `samples`.
    pub fn fit(&self, samples: MatrixView<'_>, labels: &Labels) -> Result<KernelModel, KdcvError> {
        KernelModel::fit(samples, |training| self.fit_inner_products(training, labels))
    }

    /// Fits on the centred training samples' products with each other.
    pub fn fit_inner_products(
        &self,
        training: InnerProducts,
        labels: &Labels,
    ) -> Result<KernelProjection, KdcvError> {
        let (map, matrix) = KernelMap::fit(self.kernel, training)?;
        Ok(KernelProjection::new(map, coefficients(matrix.view(), labels)?)?)
    }
}

impl Fit for KdcvParams {
    type Fitted = KernelModel;
    type Error = KdcvError;

    fn fit(&self, samples: MatrixView<'_>, labels: &Labels) -> Result<KernelModel, KdcvError> {
        self.fit(samples, labels)
    }
}

/// The discriminant directions for a centred kernel matrix of your own. Each row holds one
/// direction's coefficients, so a probe's coordinates are this matrix times its centred kernel
/// vector.
///
/// Where the null space has fewer than classes − 1 dimensions, as when one sample is in two
/// classes, the spare coordinates are close to zero.
pub fn coefficients(kernel_matrix: MatrixView<'_>, labels: &Labels) -> Result<Matrix, KdcvError> {
    check_labels(labels, kernel_matrix.rows())?;
    let (expected, found) = (kernel_matrix.rows(), kernel_matrix.cols());
    if expected != found {
        return Err(SubspaceError::Width { expected, found }.into());
    }
    if !kernel_matrix.is_finite() {
        return Err(SubspaceError::NotFinite.into());
    }
    let (factor, ridge) = factor(kernel_matrix)?;
    // With K = L Lᵀ, AᵀK A = I exactly when the rows of (LᵀA)ᵀ = (L⁻¹Y)ᵀ are orthonormal.
    let mut directions = centred_indicators(labels);
    factor.forward_rows(&mut directions)?;
    Cholesky::orthonormalise(&mut directions)?;
    factor.backward_rows(&mut directions)?;

    // Of each direction's unit length, ridge · ‖a‖² is owed to the ridge and not to the samples.
    let owed: f64 = directions.as_slice().iter().map(|a| ridge * a * a).sum();
    if directions.rows() as f64 - owed < 0.5 {
        return Err(KdcvError::NoNullSpace);
    }
    Ok(linalg::narrow(directions.view()))
}

/// Factors K plus a ridge, and plus a constant that removes the null vector of ones. Pivoting
/// would drop a duplicate together with its label, which is wrong when the labels differ.
fn factor(kernel_matrix: MatrixView<'_>) -> Result<(Cholesky, f64), SubspaceError> {
    let samples = kernel_matrix.rows();
    let mean_diagonal = linalg::trace(kernel_matrix) / samples as f64;
    if mean_diagonal == 0.0 {
        return Err(SubspaceError::NoVariation);
    }
    for ridge in RIDGES.map(|share| share * mean_diagonal) {
        let upper = linalg::build_by_rows(samples, samples, |row, values: &mut [f64]| {
            for (value, &k) in values.iter_mut().zip(kernel_matrix.row(row)).skip(row) {
                *value = f64::from(k) + mean_diagonal / samples as f64;
            }
            values[row] += ridge;
        });
        match Cholesky::new(upper) {
            Err(SubspaceError::Indefinite) => {}
            other => return Ok((other?, ridge)),
        }
    }
    Err(SubspaceError::Indefinite)
}

/// One row for each class but the last.
fn centred_indicators(labels: &Labels) -> Matrix<f64> {
    let mut indicators = Matrix::zeros(labels.classes() - 1, labels.len());
    for (row, members) in indicators.iter_rows_mut().zip(labels.members()) {
        row.fill(-(members.len() as f64) / labels.len() as f64);
        members.iter().for_each(|&sample| row[sample] += 1.0);
    }
    indicators
}
