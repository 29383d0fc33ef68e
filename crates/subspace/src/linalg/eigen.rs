use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{Mat, Par, diag::Diag};
use gaborface_tensor::{Matrix, MatrixView};

use super::{Cholesky, gather, inner_products, narrow, product, widen};
use crate::error::check_width;
use crate::{Result, SubspaceError};

/// Eigenvalues below this share of the largest are the rounding of `f32` products.
const NEGLIGIBLE: f64 = 1e-6;

/// Passes of subspace iteration. Five leave under 0.1% of the leading energy of face features.
const PASSES: usize = 5;

/// The significantly positive eigenvalues of a symmetric matrix, largest first, and their vectors.
#[derive(Debug, Clone)]
pub struct Eigen {
    /// The eigenvalues.
    pub values: Vec<f64>,
    /// One unit eigenvector a row, with its largest entry positive.
    pub vectors: Matrix<f64>,
}

impl Eigen {
    /// Decomposes `symmetric` in full.
    pub fn new(symmetric: MatrixView<'_, f64>) -> Result<Self> {
        let order = symmetric.rows();
        check_width(order, symmetric.cols())?;
        if !symmetric.iter_rows().flatten().all(|value| value.is_finite()) {
            return Err(SubspaceError::NotFinite);
        }
        let (mut values, mut columns) = (Diag::zeros(order), Mat::zeros(order, order));
        // Threads only pay on large matrices.
        let alone = order < 1500 || rayon::current_num_threads() == 1;
        let (threads, settings) =
            (if alone { Par::Seq } else { Par::rayon(0) }, Default::default());
        let room =
            self_adjoint_evd_scratch::<f64>(order, ComputeEigenvectors::Yes, threads, settings);
        self_adjoint_evd(
            gather(symmetric, &mut None).transpose(),
            values.as_mut(),
            Some(columns.as_mut()),
            threads,
            MemStack::new(&mut MemBuffer::new(room)),
            settings,
        )
        .map_err(|_| SubspaceError::NotFinite)?;

        let descending = (0..order).rev().map(|i| values[i]);
        let floor = NEGLIGIBLE * descending.clone().fold(0.0, f64::max);
        let values: Vec<f64> = descending.take_while(|&value| value > floor).collect();
        let vectors = Matrix::from_fn(values.len(), order, |row, i| columns[(i, order - 1 - row)]);
        Ok(Self { values, vectors }.with_fixed_signs())
    }

    /// Up to `count` leading pairs of a positive semi-definite matrix. Where they are a small
    /// share of a large matrix, they come from seeded subspace iteration, and the last few are
    /// approximate.
    pub fn leading(symmetric: MatrixView<'_>, count: usize) -> Result<Self> {
        let order = symmetric.rows();
        let width = count.saturating_add(count / 6).saturating_add(16);
        if order < 384 || width > order / 2 {
            return Ok(Self::new(widen(symmetric).view())?.truncated(count));
        }
        let mut random = fastrand::Rng::with_seed(order as u64);
        let mut basis = Matrix::from_fn(width, order, |_, _| random.f32() - 0.5);
        for _ in 0..PASSES {
            let mut image = widen(product(basis.view(), symmetric)?.view());
            Cholesky::orthonormalise(&mut image).map_err(|_| SubspaceError::NotFinite)?;
            basis = narrow(image.view());
        }
        let restricted = inner_products(product(basis.view(), symmetric)?.view(), basis.view())?;
        let Self { values, vectors } = Self::new(widen(restricted.view()).view())?.truncated(count);
        let vectors = widen(product(narrow(vectors.view()).view(), basis.view())?.view());
        Ok(Self { values, vectors }.with_fixed_signs())
    }

    /// Keeps at most the first `count` pairs.
    pub fn truncated(mut self, count: usize) -> Self {
        if count < self.values.len() {
            self.values.truncate(count);
            self.vectors = self.vectors.view().slice_rows(0..count).to_matrix();
        }
        self
    }

    /// The vectors, each multiplied by `factor` of its eigenvalue.
    pub fn scaled_vectors(&self, factor: impl Fn(f64) -> f64) -> Matrix {
        let factors: Vec<f64> = self.values.iter().map(|&value| factor(value)).collect();
        let entry = |row, col| (self.vectors[(row, col)] * factors[row]) as f32;
        Matrix::from_fn(self.vectors.rows(), self.vectors.cols(), entry)
    }

    fn with_fixed_signs(mut self) -> Self {
        for vector in self.vectors.iter_rows_mut() {
            let largest = vector.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs()));
            if largest.is_some_and(|entry| entry < 0.0) {
                vector.iter_mut().for_each(|entry| *entry = -*entry);
            }
        }
        self
    }
}
