//! Training samples kept for their inner products with later probes.

use gaborface_tensor::{Matrix, MatrixView, Pixel};

use crate::centring::{ProductCentring, centred, mean_row, subtract};
use crate::error::{check_finite, check_training};
use crate::linalg::{self, LARGEST_COUNT};
use crate::{InnerProducts, Result, SubspaceError};

/// Rows of counts that are multiplied or converted at a time.
const BAND: usize = 512;

/// Histograms are stored as bytes, which takes a quarter of the memory and a third of the time.
/// They cannot be centred themselves, so their products are.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum TrainingSamples {
    Real { mean: Vec<f32>, centred: Matrix },
    Counts { counts: Matrix<i8>, centring: ProductCentring },
}

impl TrainingSamples {
    /// Takes over `samples`, and gives their centred products with each other.
    pub(crate) fn fit(mut samples: Matrix) -> Result<(Self, InnerProducts)> {
        check_training(samples.view())?;
        let Some(counts) = as_counts(samples.view()) else {
            let mean = mean_row(samples.view());
            linalg::update_rows(&mut samples, |_, row| subtract(row, &mean));
            let gram = linalg::gram(samples.view());
            return Ok((Self::Real { mean, centred: samples }, with_variation(gram)?));
        };
        drop(samples);
        let signed = linalg::map(counts.view(), u8::cast_signed);
        let mut gram = count_gram(counts.view(), signed.view())?;
        let centring = ProductCentring::fit(&mut gram)?;
        Ok((Self::Counts { counts: signed, centring }, with_variation(gram)?))
    }

    /// ⟨x − μ, xᵢ − μ⟩ for each probe x and training sample xᵢ.
    pub(crate) fn products(&self, probes: MatrixView<'_>) -> Result<Matrix> {
        check_finite(probes)?;
        match self {
            Self::Real { mean, centred: training } => {
                linalg::inner_products(centred(probes, mean)?.view(), training.view())
            }
            Self::Counts { counts, centring } => {
                let mut products = products_with_counts(probes, counts.view())?;
                centring.apply(&mut products)?;
                Ok(products)
            }
        }
    }
}

fn with_variation(gram: Matrix) -> Result<InnerProducts> {
    let products = InnerProducts::from_gram(gram)?;
    if products.energy() > 0.0 { Ok(products) } else { Err(SubspaceError::NoVariation) }
}

/// The samples as bytes, if they are all small whole numbers and `f32` holds their products
/// exactly, which it does up to 2²⁴.
fn as_counts(samples: MatrixView<'_>) -> Option<Matrix<u8>> {
    let is_count = |value: f32| u8::from_f32(value).min(LARGEST_COUNT).to_f32() == value;
    let all_counts = |row: &[f32]| {
        row.iter().fold(true, |all, &value| all & is_count(value))
            && gaborface_tensor::simd::dot(row, row) < 16_777_216.0
    };
    (samples.cols() <= 1 << 17 && linalg::all_rows(samples, all_counts))
        .then(|| linalg::map(samples, u8::from_f32))
}

fn count_gram(counts: MatrixView<'_, u8>, signed: MatrixView<'_, i8>) -> Result<Matrix> {
    let samples = counts.rows();
    let mut gram = Matrix::zeros(samples, samples);
    for start in (0..samples).step_by(BAND) {
        let end = samples.min(start + BAND);
        let band =
            linalg::count_products(counts.slice_rows(start..end), signed.slice_rows(0..end))?;
        for (row, products) in (start..).zip(band.iter_rows()) {
            gram.row_mut(row).iter_mut().zip(products).for_each(|(out, &sum)| *out = sum as f32);
        }
    }
    linalg::mirror_lower(&mut gram);
    Ok(gram)
}

fn products_with_counts(probes: MatrixView<'_>, counts: MatrixView<'_, i8>) -> Result<Matrix> {
    if let Some(probes) = as_counts(probes) {
        return Ok(linalg::map(linalg::count_products(probes.view(), counts)?.view(), |sum| {
            sum as f32
        }));
    }
    let bands = (0..counts.rows()).step_by(BAND).map(|start| {
        let band = counts.slice_rows(start..counts.rows().min(start + BAND)).map(f32::from);
        linalg::inner_products(probes, band.view())
    });
    let bands = bands.collect::<Result<Vec<Matrix>>>()?;
    Ok(Matrix::beside(&bands)?)
}
