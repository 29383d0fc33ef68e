use gaborface_tensor::{Labels, Matrix, MatrixView};

use crate::centring::split_by_class;
use crate::error::{check_finite, check_label_count, check_setting};
use crate::{Components, Result, SubspaceError, linalg};

/// Settings of within-class whitening with shrinkage: x ↦ (I + S_W / ρ)^(−1/2) x.
///
/// Unlike LDA it keeps every dimension, so it suits very few classes. With no two different
/// samples in a class it changes nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WhiteningParams {
    /// ρ: directions whose within-class variance is well above this are damped.
    pub noise_variance: f64,
    /// The most directions to damp.
    pub directions: usize,
}

gaborface_tensor::setters!(WhiteningParams {
    with_noise_variance(noise_variance: f64),
    with_directions(directions: usize),
});

impl WhiteningParams {
    /// Damps at most `directions` whose variance is well above `noise_variance`.
    pub const fn new(noise_variance: f64, directions: usize) -> Self {
        Self { noise_variance, directions }
    }

    /// Learns how the rows of `samples` vary within their classes.
    pub fn fit(&self, samples: MatrixView<'_>, labels: &Labels) -> Result<Whitening> {
        check_setting(self.noise_variance > 0.0, "the noise variance must be above 0")?;
        check_label_count(labels, samples.rows())?;
        check_finite(samples)?;
        let freedom = labels.len() - labels.classes();
        let (_, deviations) = split_by_class(samples, labels);
        let (mut axes, squares) =
            match Components::Count(self.directions).axes(deviations.view(), freedom) {
                Err(SubspaceError::NoVariation) => (Matrix::zeros(0, samples.cols()), Vec::new()),
                other => other?,
            };
        for (axis, square) in axes.iter_rows_mut().zip(squares) {
            let gain = (1.0 + square / freedom as f64 / self.noise_variance).sqrt().recip();
            let weight = (1.0 - gain).sqrt() as f32;
            axis.iter_mut().for_each(|value| *value *= weight);
        }
        Ok(Whitening { axes })
    }
}

/// The map x ↦ x − Aᵀ A x, where each row of A is a scaled direction of within-class variation.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Whitening {
    axes: Matrix,
}

impl Whitening {
    /// The number of directions that are damped.
    pub fn directions(&self) -> usize {
        self.axes.rows()
    }

    /// Whitens each row of `samples`.
    pub fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        let along = linalg::inner_products(samples, self.axes.view())?;
        let mut whitened = linalg::product(along.view(), self.axes.view())?;
        for (out, sample) in whitened.iter_rows_mut().zip(samples.iter_rows()) {
            out.iter_mut().zip(sample).for_each(|(out, value)| *out = value - *out);
        }
        check_finite(whitened.view())?;
        Ok(whitened)
    }
}
