//! The crate as a caller sees it.

mod contract;
mod linear;
mod llr;
mod selection;

use fastrand::Rng;
use gaborface_tensor::Matrix;
use nalgebra::{DMatrix, DVector};

/// A known distribution of score vectors: mean + mixing × standard normal.
struct Gaussian {
    mean: DVector<f64>,
    mixing: DMatrix<f64>,
}

impl Gaussian {
    fn new(mean: &[f64], mixing: &[f64]) -> Self {
        let mixing = DMatrix::from_row_slice(mean.len(), mean.len(), mixing);
        Self { mean: DVector::from_row_slice(mean), mixing }
    }

    fn draw(&self, pairs: usize, rng: &mut Rng) -> Matrix {
        let mut normal = |_, _| {
            (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
        };
        let noise = &self.mixing * DMatrix::from_fn(self.mean.len(), pairs, &mut normal);
        Matrix::from_fn(pairs, self.mean.len(), |pair, at| {
            (self.mean[at] + noise[(at, pair)]) as f32
        })
    }

    /// The log density of each row, but for a constant that depends on the dimension alone.
    fn log_densities(&self, scores: &Matrix) -> Vec<f64> {
        let centred = |at, pair| f64::from(scores[(pair, at)]) - self.mean[at];
        let centred = DMatrix::from_fn(scores.cols(), scores.rows(), centred);
        let white = self.mixing.clone().try_inverse().unwrap() * centred;
        let log_volume = self.mixing.determinant().abs().ln();
        white.column_iter().map(|pair| -0.5 * pair.norm_squared() - log_volume).collect()
    }
}

/// Three correlated classifiers whose genuine scores spread widely, as real ones do.
fn face_like() -> [Gaussian; 2] {
    [
        Gaussian::new(&[0.25, 0.2, 0.3], &[0.12, 0.0, 0.0, 0.09, 0.04, 0.0, 0.1, 0.0, 0.08]),
        Gaussian::new(&[0.0, 0.01, 0.1], &[0.04, 0.0, 0.0, 0.035, 0.02, 0.0, 0.02, 0.0, 0.05]),
    ]
}

/// The share of `genuine` above all but 1% of `impostor`.
fn verification_rate([genuine, mut impostor]: [Vec<f32>; 2]) -> f64 {
    let accepted = impostor.len() / 100;
    let threshold = *impostor.select_nth_unstable_by(accepted, |a, b| b.total_cmp(a)).1;
    genuine.iter().filter(|&&score| score > threshold).count() as f64 / genuine.len() as f64
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{found:?} is not {expected:?}");
}

fn columns(scores: &Matrix, kept: &[usize]) -> Matrix {
    Matrix::from_fn(scores.rows(), kept.len(), |row, col| scores[(row, kept[col])])
}
