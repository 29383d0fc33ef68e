//! Learned linear maps, stored with one byte a weight.

use gaborface_subspace::{Projection, SubspaceError};
use gaborface_tensor::{Matrix, MatrixView};
use serde::{Deserialize, Serialize};

use crate::error::Result;

const LARGEST_CODE: f32 = 127.0;

/// A step keeps this much of its mantissa, so that every multiple of it is exact.
const STEP_BITS: u32 = !0xff;

/// A projection in which, unless it came from format 1, each row is whole multiples of a step.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredLinear", into = "StoredLinear")]
pub(super) struct Linear {
    pub projection: Projection,
    is_rounded: bool,
}

#[derive(Serialize, Deserialize)]
enum StoredLinear {
    Exact(Projection),
    Rounded { mean: Vec<f32>, steps: Vec<f32>, codes: Matrix<i8> },
}

impl Linear {
    pub fn exact(projection: Projection) -> Self {
        Self { projection, is_rounded: false }
    }

    pub fn rounded(projection: &Projection) -> Result<Self> {
        Ok(round(projection).try_into()?)
    }

    pub fn outputs(&self) -> usize {
        self.projection.basis().rows()
    }

    pub fn apply(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        Ok(self.projection.transform(samples)?)
    }
}

fn round(projection: &Projection) -> StoredLinear {
    let basis = projection.basis();
    let step = |row: &[f32]| {
        let largest = row.iter().fold(1e-20, |largest, weight| weight.abs().max(largest));
        f32::from_bits((largest / LARGEST_CODE).to_bits() & STEP_BITS)
    };
    let steps: Vec<f32> = basis.iter_rows().map(step).collect();
    let code = |row: usize, col: usize| (basis.row(row)[col] / steps[row]).round_ties_even() as i8;
    let codes = Matrix::from_fn(basis.rows(), basis.cols(), code);
    StoredLinear::Rounded { mean: projection.mean().to_vec(), steps, codes }
}

impl From<Linear> for StoredLinear {
    fn from(Linear { projection, is_rounded }: Linear) -> Self {
        if is_rounded { round(&projection) } else { Self::Exact(projection) }
    }
}

impl TryFrom<StoredLinear> for Linear {
    type Error = SubspaceError;

    fn try_from(stored: StoredLinear) -> Result<Self, SubspaceError> {
        match stored {
            StoredLinear::Exact(projection) => Ok(Self::exact(projection)),
            StoredLinear::Rounded { mean, steps, codes } => {
                let mut basis = codes.view().map(f32::from);
                for (row, step) in basis.iter_rows_mut().zip(steps) {
                    row.iter_mut().for_each(|weight| *weight *= step);
                }
                Ok(Self { projection: Projection::new(mean, basis)?, is_rounded: true })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_moves_a_weight_by_half_a_step_and_only_once() {
        let mut random = fastrand::Rng::with_seed(1);
        let basis = Matrix::from_fn(40, 300, |row, _| (random.f32() - 0.5) * row as f32);
        let once = Linear::rounded(&Projection::new(vec![0.0; 300], basis.clone()).unwrap());
        let once = once.unwrap().projection;
        for (row, (exact, rounded)) in basis.iter_rows().zip(once.basis().iter_rows()).enumerate() {
            assert!(exact.iter().zip(rounded).all(|(a, b)| (a - b).abs() <= row as f32 / 500.0));
        }
        assert_eq!(Linear::rounded(&once).unwrap().projection, once);
    }
}
