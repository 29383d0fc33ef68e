//! Moving the origin to the training mean, for samples and for their inner products.

use gaborface_tensor::{Labels, Matrix, MatrixView};
use rayon::prelude::*;

use crate::Result;
use crate::error::check_width;
use crate::linalg::{build_by_rows, rows_worth_a_thread, update_rows};

pub(crate) fn mean_of_rows<'a>(rows: impl Iterator<Item = &'a [f32]>, cols: usize) -> Vec<f64> {
    let (mut sums, mut count) = (vec![0.0; cols], 0.0);
    for row in rows {
        sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
        count += 1.0;
    }
    sums.iter().map(|sum| sum / count).collect()
}

/// Each column's mean.
fn column_means(samples: MatrixView<'_>) -> Vec<f64> {
    let width = rows_worth_a_thread(samples.rows()).max(1024);
    let mut means = vec![0.0; samples.cols()];
    means.par_chunks_mut(width).enumerate().for_each(|(strip, means)| {
        let strip = samples.slice_cols(strip * width..strip * width + means.len());
        means.copy_from_slice(&mean_of_rows(strip.iter_rows(), means.len()));
    });
    means
}

pub(crate) fn mean_row(samples: MatrixView<'_>) -> Vec<f32> {
    column_means(samples).iter().map(|&mean| mean as f32).collect()
}

pub(crate) fn subtract(row: &mut [f32], mean: &[f32]) {
    row.iter_mut().zip(mean).for_each(|(value, mean)| *value -= mean);
}

/// A copy of `samples` with `mean` taken from each.
pub(crate) fn centred(samples: MatrixView<'_>, mean: &[f32]) -> Result<Matrix> {
    check_width(mean.len(), samples.cols())?;
    Ok(build_by_rows(samples.rows(), samples.cols(), |row, values| {
        values.copy_from_slice(samples.row(row));
        subtract(values, mean);
    }))
}

/// Each class's mean, and each sample less the mean of its class.
pub(crate) fn split_by_class(samples: MatrixView<'_>, labels: &Labels) -> (Matrix, Matrix) {
    let mut means = Matrix::zeros(labels.classes(), samples.cols());
    let mut deviations = samples.to_matrix();
    for (mean, members) in means.iter_rows_mut().zip(labels.members()) {
        let exact = mean_of_rows(members.iter().map(|&sample| samples.row(sample)), samples.cols());
        mean.iter_mut().zip(exact).for_each(|(mean, exact)| *mean = exact as f32);
        members.iter().for_each(|&sample| subtract(deviations.row_mut(sample), mean));
    }
    (means, deviations)
}

/// Turns ⟨x, xᵢ⟩ into ⟨x − μ, xᵢ − μ⟩, where μ is the mean of the training samples xᵢ: subtract
/// ⟨μ, xᵢ⟩, then the mean over i.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ProductCentring {
    products_of_mean: Vec<f64>,
}

impl ProductCentring {
    /// Learns from the training samples' products with each other, and centres those.
    pub(crate) fn fit(gram: &mut Matrix) -> Result<Self> {
        let centring = Self { products_of_mean: column_means(gram.view()) };
        centring.apply(gram)?;
        Ok(centring)
    }

    pub(crate) fn apply(&self, products: &mut Matrix) -> Result<()> {
        let offsets = &self.products_of_mean;
        check_width(offsets.len(), products.cols())?;
        let offset_sum: f64 = offsets.iter().sum();
        update_rows(products, |_, row| {
            let shift = (sum_f64(row) - offset_sum) / row.len() as f64;
            for (value, offset) in row.iter_mut().zip(offsets) {
                *value = (f64::from(*value) - offset - shift) as f32;
            }
        });
        Ok(())
    }
}

/// Eight partial sums, which the compiler keeps in vectors.
fn sum_f64(values: &[f32]) -> f64 {
    let mut sums = [0.0; 8];
    for chunk in values.chunks(8) {
        sums.iter_mut().zip(chunk).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    sums.iter().sum()
}
