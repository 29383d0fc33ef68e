//! Learned linear maps, with one byte a weight.

use std::borrow::Cow;

use gaborface_subspace::Projection;
use gaborface_tensor::simd;
use gaborface_tensor::{Matrix, MatrixView};
use serde::{Deserialize, Serialize};

use crate::error::{Result, require};

const LARGEST_CODE: f32 = 127.0;

/// Up to this many samples, reading the weights takes longer than using them, so they stay bytes.
const FEW_SAMPLES: usize = 4;

/// Weights in the widest register.
const LANES: usize = 16;

/// Rows that are summed side by side, so that no multiply-add waits for the one before.
const ROWS: usize = 4;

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
                    && [mean.len(), codes.cols()] == [samples.cols(); 2]
                    && samples.cols() >= LANES =>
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

/// `vector` has at least [`LANES`] values.
fn multiply(codes: &Matrix<i8>, steps: &[f32], vector: &[f32], out: &mut [f32]) {
    let (blocks, rest) = vector.as_chunks::<LANES>();
    // The last block of a row overlaps the one before it, and is zero where it does.
    let mut last = [0.0; LANES];
    last[LANES - rest.len()..].copy_from_slice(rest);
    simd::with_mul_add(
        simd::arch(),
        #[inline(always)]
        |mul_add| {
            for (group, (out, steps)) in out.chunks_mut(ROWS).zip(steps.chunks(ROWS)).enumerate() {
                let mut rows: [&[i8]; ROWS] = [&[]; ROWS];
                for (index, row) in rows.iter_mut().enumerate() {
                    *row = &codes.row(ROWS * group + index.min(out.len() - 1))[..vector.len()];
                }
                let mut sums = [[0.0; LANES]; ROWS];
                for (block, values) in blocks.iter().enumerate() {
                    accumulate(mul_add, &mut sums, rows, LANES * block, values);
                }
                accumulate(mul_add, &mut sums, rows, vector.len() - LANES, &last);
                for ((out, step), sums) in out.iter_mut().zip(steps).zip(&sums) {
                    *out = step * total(sums);
                }
            }
        },
    );
}

#[inline(always)]
fn accumulate(
    mul_add: simd::MulAdd,
    sums: &mut [[f32; LANES]; ROWS],
    rows: [&[i8]; ROWS],
    start: usize,
    values: &[f32; LANES],
) {
    for row in 0..ROWS {
        let codes = &rows[row][start..start + LANES];
        for lane in 0..LANES {
            sums[row][lane] = mul_add.of(codes[lane].into(), values[lane], sums[row][lane]);
        }
    }
}

#[inline(always)]
fn total(sums: &[f32; LANES]) -> f32 {
    let fold = |lane: usize| (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    (fold(0) + fold(2)) + (fold(1) + fold(3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_samples_and_many_are_mapped_as_by_the_exact_weights() {
        let mut random = fastrand::Rng::with_seed(1);
        let basis = Matrix::from_fn(41, 301, |_, _| random.f32() - 0.5);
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
