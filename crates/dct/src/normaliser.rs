//! Evening out the coefficients, and the blocks.

use gaborface_tensor::{Fit, Matrix, MatrixView, Transform};

use crate::{DctError, DctParams};

/// A coefficient whose deviation is below this share of the largest holds only rounding errors.
const NEGLIGIBLE: f64 = 1e-5;

/// Divides each coefficient by its training deviation, so that low frequencies do not dominate,
/// then scales each block to unit length, so that its contrast does not matter.
///
/// ```
/// use gaborface_dct::{DctParams, Fit, Matrix};
///
/// // One block in each row. The second coefficient varies ten times as much as the first.
/// let raw = Matrix::from_rows([[1.0, 0.0], [0.0, 10.0], [3.0, 40.0], [4.0, 30.0]])?;
/// let features = DctParams::default().with_coefficients(2).fit_transform(raw.view(), &())?;
/// assert!((features[(2, 0)] - 0.6).abs() < 1e-6 && (features[(2, 1)] - 0.8).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DctNormaliser {
    /// One over each coefficient's deviation, or 0 where it never varied.
    gains: Vec<f32>,
}

impl DctNormaliser {
    /// Measures each coefficient's standard deviation over all blocks of all training images.
    /// Each row of `raw` holds one image's features, extracted with `params`.
    pub fn fit(params: &DctParams, raw: MatrixView<'_>) -> Result<Self, DctError> {
        params.validate()?;
        let coefficients = params.coefficients;
        if raw.rows() == 0 {
            return Err(DctError::NoVariation);
        }
        check_whole_blocks(raw.cols(), coefficients)?;
        if !raw.is_finite() {
            return Err(DctError::NonFinite);
        }
        // Moments about the first block, so that a large mean cannot swamp a small variance.
        let origin = &raw.row(0)[..coefficients];
        let mut moments = vec![(0.0, 0.0); coefficients];
        for block in raw.iter_rows().flat_map(|row| row.chunks_exact(coefficients)) {
            for (((sum, squares), &value), &origin) in moments.iter_mut().zip(block).zip(origin) {
                let step = f64::from(value) - f64::from(origin);
                *sum += step;
                *squares += step * step;
            }
        }
        let blocks = (raw.rows() * raw.cols() / coefficients) as f64;
        let deviations = moments
            .iter()
            .map(|(sum, squares)| (squares / blocks - (sum / blocks).powi(2)).max(0.0).sqrt());
        let largest = deviations.clone().fold(0.0, f64::max);
        if NEGLIGIBLE * largest < f32::MIN_POSITIVE.into() {
            return Err(DctError::NoVariation);
        }
        let gain = |deviation: f64| {
            if deviation > NEGLIGIBLE * largest { deviation.recip() as f32 } else { 0.0 }
        };
        Ok(Self { gains: deviations.map(gain).collect() })
    }

    /// The coefficients in a block.
    pub fn coefficients(&self) -> usize {
        self.gains.len()
    }

    /// Normalises whole blocks of raw `features` in place. A block of zeros stays zero.
    pub fn apply(&self, features: &mut [f32]) -> Result<(), DctError> {
        check_whole_blocks(features.len(), self.coefficients())?;
        for block in features.chunks_exact_mut(self.coefficients()) {
            let mut energy = 0.0;
            for (value, gain) in block.iter_mut().zip(&self.gains) {
                *value *= gain;
                energy += *value * *value;
            }
            if !energy.is_finite() {
                return Err(DctError::NonFinite);
            }
            let scale = if energy > 0.0 { energy.sqrt().recip() } else { 0.0 };
            block.iter_mut().for_each(|value| *value *= scale);
        }
        Ok(())
    }
}

impl<Targets: ?Sized> Fit<Targets> for DctParams {
    type Fitted = DctNormaliser;
    type Error = DctError;

    fn fit(&self, raw: MatrixView<'_>, _: &Targets) -> Result<DctNormaliser, DctError> {
        DctNormaliser::fit(self, raw)
    }
}

impl Transform for DctNormaliser {
    type Error = DctError;

    fn transform(&self, raw: MatrixView<'_>) -> Result<Matrix, DctError> {
        check_whole_blocks(raw.cols(), self.coefficients())?;
        let mut features = raw.to_matrix();
        for row in 0..features.rows() {
            self.apply(features.row_mut(row))?;
        }
        Ok(features)
    }
}

fn check_whole_blocks(found: usize, coefficients: usize) -> Result<(), DctError> {
    let whole = found > 0 && found.is_multiple_of(coefficients);
    whole.then_some(()).ok_or(DctError::PartialBlock { found, coefficients })
}
