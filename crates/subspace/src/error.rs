use gaborface_tensor::{Labels, MatrixView, ShapeError};

use crate::Result;

/// Why a subspace could not be fitted or applied.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SubspaceError {
    /// There are too few samples, or they have no features.
    #[error("got {samples} samples of {features} features; at least 2 of 1 are needed")]
    TooFewSamples {
        /// Rows given.
        samples: usize,
        /// Columns given.
        features: usize,
    },
    /// A value is NaN or infinite, or so large that its square is.
    #[error("a value is NaN, infinite or too large to square; remove or rescale that sample")]
    NotFinite,
    /// Two matrices that must agree in a dimension do not.
    #[error("expected {expected} values a sample but found {found}; use the features of the fit")]
    Width {
        /// The length that fits.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A matrix was put together wrongly.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// There is not one label for each sample.
    #[error("got {labels} labels for {samples} samples; give one label a sample")]
    LabelCount {
        /// Labels given.
        labels: usize,
        /// Samples given.
        samples: usize,
    },
    /// All samples have the same label.
    #[error("all samples belong to one class; add another class, or use PCA")]
    OneClass,
    /// No class has two different samples.
    #[error("no class has two different samples, which LDA needs; add samples, or use PCA")]
    NoWithinClassVariation,
    /// All samples, or all class means, are equal.
    #[error("the samples or their class means are all equal; give samples that differ")]
    NoVariation,
    /// A matrix that must be positive definite is not.
    #[error("the matrix has negative eigenvalues; use a positive definite kernel")]
    Indefinite,
    /// A setting is out of range.
    #[error("invalid setting: {0}")]
    Setting(&'static str),
}

pub(crate) fn check_width(expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(SubspaceError::Width { expected, found }) }
}

pub(crate) fn check_finite(values: MatrixView<'_>) -> Result<()> {
    let is_finite = |row: &[f32]| MatrixView::from_row(row).is_finite();
    if crate::linalg::all_rows(values, is_finite) { Ok(()) } else { Err(SubspaceError::NotFinite) }
}

pub(crate) fn check_setting(valid: bool, rule: &'static str) -> Result<()> {
    if valid { Ok(()) } else { Err(SubspaceError::Setting(rule)) }
}

pub(crate) fn check_training(samples: MatrixView<'_>) -> Result<()> {
    if samples.rows() < 2 || samples.cols() == 0 {
        let (samples, features) = (samples.rows(), samples.cols());
        return Err(SubspaceError::TooFewSamples { samples, features });
    }
    check_finite(samples)
}

pub(crate) fn check_label_count(labels: &Labels, samples: usize) -> Result<()> {
    if labels.len() != samples {
        return Err(SubspaceError::LabelCount { labels: labels.len(), samples });
    }
    Ok(())
}

/// Checks that `labels` name each of `samples` samples, and at least two classes.
pub fn check_labels(labels: &Labels, samples: usize) -> Result<()> {
    check_label_count(labels, samples)?;
    if labels.classes() < 2 { Err(SubspaceError::OneClass) } else { Ok(()) }
}
