use gaborface_tensor::{Labels, Matrix, MatrixView};

use crate::centring::{centred, mean_row, split_by_class};
use crate::error::{check_labels, check_setting, check_training};
use crate::linalg::{self, Cholesky, Eigen};
use crate::{Components, PcaParams, Projection, Result, SubspaceError};

/// Settings of linear discriminant analysis, with or without a PCA before it.
///
/// The directions w maximise wᵀ S_B w / wᵀ (S_W + ρ I) w, and are scaled so that the denominator
/// is 1. S_B and S_W are the covariances between and within classes.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct LdaParams {
    /// Reduce to at most this many principal components first: PCLDA, or Fisherfaces. Without
    /// shrinkage, no more than half of (samples − classes) are kept, so that S_W is well
    /// estimated.
    pub components: Option<usize>,
    /// The most directions to keep. Without `between_prior`, there are at most classes − 1.
    pub discriminants: Option<usize>,
    /// ρ, as a share of the mean eigenvalue of S_W. It is never less than 10⁻⁶.
    pub shrinkage: f64,
    /// Adds this share of S_W to S_B: classes not yet seen may differ in any way that samples do.
    /// It lifts the limit of classes − 1 directions.
    pub between_prior: f64,
    /// Scales each direction by √(r / (1 + r)), where r is its ratio. That is the share of its
    /// variance that is due to the class, so weak directions count for little in a cosine.
    pub wiener: bool,
}

gaborface_tensor::setters!(LdaParams {
    with_components(components: Option<usize>),
    with_discriminants(discriminants: Option<usize>),
    with_shrinkage(shrinkage: f64),
    with_between_prior(between_prior: f64),
    with_wiener(wiener: bool),
});

impl LdaParams {
    /// PCA to at most `components`, then LDA to at most `discriminants`.
    pub fn pclda(components: usize, discriminants: usize) -> Self {
        Self { components: Some(components), discriminants: Some(discriminants), ..Self::default() }
    }

    /// Checks the range of each setting.
    pub fn check(&self) -> Result<()> {
        check_setting(self.components != Some(0), "keep at least one component")?;
        check_setting(self.discriminants != Some(0), "keep at least one discriminant")?;
        check_setting((0.0..1e9).contains(&self.between_prior), "the prior must be 0 or more")?;
        check_setting((0.0..1e9).contains(&self.shrinkage), "shrinkage must be 0 or more")
    }

    /// The principal components that a fit with these labels reduces to, if a limit was set.
    pub fn components_for(&self, labels: &Labels) -> Option<usize> {
        let well_estimated = ((labels.len() - labels.classes()) / 2).max(1);
        let limit = if self.shrinkage > 0.0 { usize::MAX } else { well_estimated };
        self.components.map(|count| count.min(limit))
    }

    /// Finds the directions that best separate the classes of the rows of `samples`.
    pub fn fit(&self, samples: MatrixView<'_>, labels: &Labels) -> Result<Lda> {
        self.check()?;
        check_training(samples)?;
        check_labels(labels, samples.rows())?;
        let count = self.components_for(labels).unwrap_or(usize::MAX).min(samples.rows() - 1);
        if count >= samples.cols() {
            return self.fit_directly(samples, labels, samples.cols(), None);
        }
        let pca = PcaParams::new(Components::Count(count)).fit(samples)?;
        let scores = pca.transform(samples)?;
        // A PCA that only saves work must not change what the shrinkage means.
        let dimensions = if self.components.is_some() { scores.cols() } else { samples.cols() };
        let Lda { projection, ratios } =
            self.fit_directly(scores.view(), labels, dimensions, None)?;
        Ok(Lda { projection: pca.projection().then(projection.basis())?, ratios })
    }

    /// [`fit`](Self::fit) with covariance tapering, and with no PCA: entry (i, j) of S_B is
    /// multiplied by `taper(i, j)`, which must be a correlation matrix.
    ///
    /// Few classes give a noisy S_B of low rank. Damping the covariances of features that have
    /// little to do with each other, such as distant parts of an image, cures both.
    pub fn fit_tapered(
        &self,
        samples: MatrixView<'_>,
        labels: &Labels,
        taper: impl Fn(usize, usize) -> f64,
    ) -> Result<Lda> {
        self.check()?;
        check_training(samples)?;
        check_labels(labels, samples.rows())?;
        self.fit_directly(samples, labels, samples.cols(), Some(&taper))
    }

    /// With S_W + ρ I = L Lᵀ, the directions are L⁻ᵀ times the eigenvectors of L⁻¹ S_B L⁻ᵀ.
    fn fit_directly(
        &self,
        samples: MatrixView<'_>,
        labels: &Labels,
        dimensions: usize,
        taper: Option<&dyn Fn(usize, usize) -> f64>,
    ) -> Result<Lda> {
        let mean = mean_row(samples);
        let (class_means, deviations) = split_by_class(samples, labels);
        let freedom = (labels.len() - labels.classes()).max(1) as f64;
        let within = linalg::scatter(deviations.view()).view().map(|sum| f64::from(sum) / freedom);
        let mean_variance = linalg::trace(within.view()) / dimensions as f64;
        if !mean_variance.is_finite() {
            return Err(SubspaceError::NotFinite);
        } else if mean_variance == 0.0 {
            return Err(SubspaceError::NoWithinClassVariation);
        }
        let mut between = between_classes(centred(class_means.view(), &mean)?, labels);
        if let Some(taper) = taper {
            for (i, row) in between.iter_rows_mut().enumerate() {
                row.iter_mut().enumerate().for_each(|(j, entry)| *entry *= taper(i, j));
            }
        }
        for (between, within) in between.as_mut_slice().iter_mut().zip(within.as_slice()) {
            *between += self.between_prior * within;
        }

        let whitener = shrunk_factor(within, self.shrinkage.max(1e-6), mean_variance)?;
        whitener.forward_rows(&mut between)?;
        between = between.view().transposed();
        whitener.forward_rows(&mut between)?;
        let rank = match taper {
            Some(_) => dimensions,
            None if self.between_prior > 0.0 => labels.len() - 1,
            None => labels.classes() - 1,
        };
        let wanted = self.discriminants.map_or(Components::All, Components::Count);
        let Eigen { values: ratios, vectors: mut directions } =
            wanted.of(linalg::narrow(between.view()).view(), rank)?;

        let weight = |ratio: f64| if self.wiener { (ratio / (1.0 + ratio)).sqrt() } else { 1.0 };
        for (direction, &ratio) in directions.iter_rows_mut().zip(&ratios) {
            direction.iter_mut().for_each(|value| *value *= weight(ratio));
        }
        whitener.backward_rows(&mut directions)?;
        Ok(Lda { projection: Projection::new(mean, linalg::narrow(directions.view()))?, ratios })
    }
}

/// S_B, from the centred class means.
fn between_classes(mut means: Matrix, labels: &Labels) -> Matrix<f64> {
    for (mean, members) in means.iter_rows_mut().zip(labels.members()) {
        let weight = (members.len() as f32 / labels.len() as f32).sqrt();
        mean.iter_mut().for_each(|value| *value *= weight);
    }
    linalg::widen(linalg::scatter(means.view()).view())
}

/// Rounding can leave a singular S_W slightly indefinite, so the ridge grows until it factors.
fn shrunk_factor(mut within: Matrix<f64>, shrinkage: f64, mean_variance: f64) -> Result<Cholesky> {
    for ridge in [shrinkage, 1e-4, 1e-2] {
        (0..within.rows()).for_each(|i| within[(i, i)] += ridge * mean_variance);
        if let Ok(factor) = Cholesky::new(within.clone()) {
            return Ok(factor);
        }
    }
    Err(SubspaceError::Indefinite)
}

/// Discriminant directions, the best first.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lda {
    projection: Projection,
    ratios: Vec<f64>,
}

impl Lda {
    /// The ratio of between-class to within-class variance along each direction.
    pub fn ratios(&self) -> &[f64] {
        &self.ratios
    }

    /// The mean and the directions.
    pub fn projection(&self) -> &Projection {
        &self.projection
    }

    /// The coordinates of each row of `samples`.
    pub fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        self.projection.transform(samples)
    }
}
