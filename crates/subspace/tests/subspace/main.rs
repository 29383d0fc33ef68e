//! The subspace methods against plain `f64` linear algebra, and against misuse.

mod contract;
mod discriminants;
mod linalg;
mod principal;

use gaborface_tensor::{Labels, Matrix, MatrixView};
use nalgebra::DMatrix;

fn random(rows: usize, cols: usize, seed: u64) -> Matrix {
    let mut random = fastrand::Rng::with_seed(seed);
    Matrix::from_fn(rows, cols, |_, _| 2.0 * random.f32() - 1.0)
}

/// Samples scattered about one centre a class, more widely in the later features.
fn classes(count: usize, each: usize, features: usize, seed: u64) -> (Matrix, Labels) {
    let (centres, noise) =
        (random(count, features, seed), random(count * each, features, seed + 1));
    let spread = |col: usize| 0.1 + col as f32 / features as f32;
    let entry = |row, col| 3.0 + centres[(row % count, col)] + spread(col) * noise[(row, col)];
    (
        Matrix::from_fn(count * each, features, entry),
        Labels::new((0..count * each).map(|i| i % count)),
    )
}

fn exact(matrix: MatrixView<'_>) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.rows(), matrix.cols(), |row, col| matrix.row(row)[col].into())
}

fn centred_on(samples: &DMatrix<f64>, training: &DMatrix<f64>) -> DMatrix<f64> {
    let mean = training.row_mean();
    DMatrix::from_fn(samples.nrows(), samples.ncols(), |row, col| samples[(row, col)] - mean[col])
}

#[track_caller]
fn assert_close(found: &DMatrix<f64>, expected: &DMatrix<f64>, tolerance: f64) {
    assert_eq!(found.shape(), expected.shape());
    let error = (found - expected).amax() / expected.amax();
    assert!(error <= tolerance, "relative error {error:e} exceeds {tolerance:e}");
}
