use gaborface_tensor::{Matrix, MatrixView};

use crate::error::{self, FusionError};

/// All that eq. 3 needs to know about one set's training samples.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SetSpread {
    /// The sum of squares about the mean: the trace of the centred Gram matrix.
    pub energy: f64,
    /// The number of PCA components kept.
    pub rank: usize,
    /// The number of training samples.
    pub samples: usize,
}

/// Feature-level fusion, z = (y₁/σ₁, y₂/σ₂, …): eq. 3 of Tan and Triggs (2007).
///
/// yᵢ holds the PCA scores of set i, and σᵢ² = energy / (rank × samples) is one variance for all of
/// them. Since ⟨z, z′⟩ = Σ ⟨yᵢ, yᵢ′⟩/σᵢ², a kernel method needs only the [`weights`](Self::weights).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FeatureFusion {
    sets: Vec<Set>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Set {
    rank: usize,
    deviation: f64,
}

impl FeatureFusion {
    /// Learns from the training samples' PCA scores: one matrix for each set, one sample in each row.
    pub fn fit(sets: &[MatrixView<'_>]) -> Result<Self, FusionError> {
        same_samples(sets)?;
        let spread = |set: &MatrixView<'_>| {
            let mut sums = vec![0.0; set.cols()];
            let mut squares = 0.0;
            // Measured from the first sample, a constant set has exactly no energy.
            for row in set.iter_rows() {
                for ((sum, &value), &first) in sums.iter_mut().zip(row).zip(set.row(0)) {
                    let offset = f64::from(value) - f64::from(first);
                    *sum += offset;
                    squares += offset * offset;
                }
            }
            let of_mean = sums.iter().map(|sum| sum * sum).sum::<f64>() / set.rows() as f64;
            SetSpread { energy: squares - of_mean, rank: set.cols(), samples: set.rows() }
        };
        Self::from_spreads(&sets.iter().map(spread).collect::<Vec<_>>())
    }

    /// The same without the PCA scores ever being formed.
    pub fn from_spreads(spreads: &[SetSpread]) -> Result<Self, FusionError> {
        error::at_least("feature sets", 1, spreads.len())?;
        let set = |(index, &SetSpread { energy, rank, samples })| {
            error::at_least("training samples", 2, samples)?;
            if !energy.is_finite() {
                return Err(FusionError::NotFinite);
            }
            if energy <= 0.0 || rank == 0 {
                return Err(FusionError::Constant { what: "feature set", index });
            }
            Ok(Set { rank, deviation: (energy / (rank as f64 * samples as f64)).sqrt() })
        };
        Ok(Self { sets: spreads.iter().enumerate().map(set).collect::<Result<_, _>>()? })
    }

    /// σ of each set.
    pub fn deviations(&self) -> Vec<f64> {
        self.sets.iter().map(|set| set.deviation).collect()
    }

    /// 1/σ² of each set, by which its inner products are summed.
    pub fn weights(&self) -> Vec<f64> {
        self.sets.iter().map(|set| set.deviation.powi(-2)).collect()
    }

    /// Scales each set's PCA scores and joins them side by side.
    pub fn transform(&self, sets: &[MatrixView<'_>]) -> Result<Matrix, FusionError> {
        error::exactly("feature sets", self.sets.len(), sets.len())?;
        same_samples(sets)?;
        let mut scales = Vec::new();
        for (set, scores) in self.sets.iter().zip(sets) {
            error::exactly("components", set.rank, scores.cols())?;
            scales.extend(std::iter::repeat_n(set.deviation.recip() as f32, set.rank));
        }
        let mut fused = Matrix::beside(sets.iter().copied()).expect("the numbers of samples agree");
        for row in fused.iter_rows_mut() {
            row.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
        }
        error::finite(fused.as_slice())?;
        Ok(fused)
    }
}

fn same_samples(sets: &[MatrixView<'_>]) -> Result<(), FusionError> {
    sets.iter().try_for_each(|set| error::exactly("samples", sets[0].rows(), set.rows()))
}
