//! Learned linear maps, with one byte a weight.

use std::borrow::Cow;

use gaborface_subspace::Projection;
use gaborface_tensor::simd::{self, vectorised};
use gaborface_tensor::{Matrix, MatrixView};
use serde::{Deserialize, Serialize};

use crate::error::{Result, require};

const LARGEST_CODE: f32 = 127.0;

/// Up to this many samples, reading the weights takes longer than using them, so they stay bytes.
const FEW_SAMPLES: usize = 4;

/// Independent sums, enough to fill four of the widest registers.
const LANES: usize = 64;

/// The map x ↦ W (x − μ).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Linear {
    /// As format 1 stores it.
    Exact(Projection),
    /// Each row of W is its step times its codes.
    Rounded { mean: Vec<f32>, steps: Vec<f32>, codes: Matrix<i8> },
}

impl Linear {
    pub fn rounded(projection: &Projection) -> Self {
        let basis = projection.basis();
        let step = |row: &[f32]| row.iter().fold(1e-20, |most, w| w.abs().max(most)) / LARGEST_CODE;
        let steps: Vec<f32> = basis.iter_rows().map(step).collect();
        let code =
            |row: usize, col: usize| (basis.row(row)[col] / steps[row]).round_ties_even() as i8;
        let codes = Matrix::from_fn(basis.rows(), basis.cols(), code);
        Self::Rounded { mean: projection.mean().to_vec(), steps, codes }
    }

    pub fn outputs(&self) -> usize {
        match self {
            Self::Exact(projection) => projection.basis().rows(),
            Self::Rounded { codes, .. } => codes.rows(),
        }
    }

    pub fn projection(&self) -> Result<Cow<'_, Projection>> {
        Ok(match self {
            Self::Exact(projection) => Cow::Borrowed(projection),
            Self::Rounded { mean, steps, codes } => {
                let mut basis = codes.view().map(f32::from);
                for (row, step) in basis.iter_rows_mut().zip(steps) {
                    row.iter_mut().for_each(|weight| *weight *= step);
                }
                Cow::Owned(Projection::new(mean.clone(), basis)?)
            }
        })
    }

    pub fn apply(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        match self {
            Self::Rounded { mean, steps, codes }
                if samples.rows() <= FEW_SAMPLES
                    && [mean.len(), codes.cols()] == [samples.cols(); 2] =>
            {
                let mut mapped = Matrix::zeros(samples.rows(), codes.rows());
                for (index, sample) in samples.iter_rows().enumerate() {
                    let centred = Vec::from_iter(sample.iter().zip(mean).map(|(x, mean)| x - mean));
                    multiply(codes, steps, &centred, mapped.row_mut(index));
                }
                require(mapped.view().is_finite(), "what was learned for it is not finite")?;
                Ok(mapped)
            }
            _ => Ok(self.projection()?.transform(samples)?),
        }
    }
}

fn multiply(codes: &Matrix<i8>, steps: &[f32], vector: &[f32], out: &mut [f32]) {
    let (blocks, rest) = vector.as_chunks::<LANES>();
    vectorised(
        simd::arch(),
        #[inline(always)]
        || {
            for ((out, row), step) in out.iter_mut().zip(codes.iter_rows()).zip(steps) {
                let (mut sums, (row_blocks, row_rest)) = ([0.0; LANES], row.as_chunks::<LANES>());
                for (codes, values) in row_blocks.iter().zip(blocks) {
                    for lane in 0..LANES {
                        sums[lane] += f32::from(codes[lane]) * values[lane];
                    }
                }
                let mut total = 0.0;
                let folded: [f32; 16] =
                    std::array::from_fn(|k| sums[k] + sums[k + 16] + sums[k + 32] + sums[k + 48]);
                for lane in 0..4 {
                    total +=
                        (folded[lane] + folded[lane + 4]) + (folded[lane + 8] + folded[lane + 12]);
                }
                for (&code, value) in row_rest.iter().zip(rest) {
                    total += f32::from(code) * value;
                }
                *out = total * step;
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_samples_and_many_are_mapped_as_by_the_exact_weights() {
        let mut random = fastrand::Rng::with_seed(1);
        let basis = Matrix::from_fn(40, 301, |_, _| random.f32() - 0.5);
        let exact = Projection::new(vec![0.25; 301], basis).unwrap();
        let samples = Matrix::from_fn(FEW_SAMPLES + 1, 301, |_, _| random.f32() - 0.25);
        let (rounded, few) = (Linear::rounded(&exact), samples.view().slice_rows(0..FEW_SAMPLES));
        let differ_by = |a: &Matrix, b: &Matrix| {
            a.as_slice().iter().zip(b.as_slice()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
        };
        let many = rounded.apply(samples.view()).unwrap();
        // Each weight is off by up to 1/508, so a sum of 301 terms by about 0.006.
        assert!(differ_by(&many, &exact.transform(samples.view()).unwrap()) < 0.03);
        assert!(differ_by(&many, &rounded.apply(few).unwrap()) < 1e-4);
    }
}
