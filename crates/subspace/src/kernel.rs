use gaborface_tensor::{Matrix, MatrixView};
use rayon::prelude::*;

use crate::centring::{ProductCentring, centred, mean_row};
use crate::error::{check_finite, check_setting, check_training, check_width};
use crate::{InnerProducts, Result, SubspaceError, linalg};

/// A kernel on centred samples. With s the mean squared length of the training samples, none of
/// them depends on the samples' unit.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case", deny_unknown_fields))]
pub enum Kernel {
    /// ⟨x, y⟩.
    Linear,
    /// (⟨x, y⟩ / s) to the power of `degree`.
    Polynomial {
        /// From 1 to 8.
        degree: u8,
    },
    /// exp(−‖x − y‖² / 2σ²), with 2σ² = `width` · s.
    Gaussian {
        /// Above 0.
        width: f64,
    },
}

impl Default for Kernel {
    fn default() -> Self {
        Self::Gaussian { width: 4.0 }
    }
}

impl std::fmt::Display for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Linear => write!(f, "linear"),
            Self::Polynomial { degree } => write!(f, "polynomial of degree {degree}"),
            Self::Gaussian { width } => write!(f, "Gaussian of width {width}"),
        }
    }
}

impl Kernel {
    /// Checks the range of the degree or width.
    pub fn check(self) -> Result<()> {
        match self {
            Self::Linear => Ok(()),
            Self::Polynomial { degree } => {
                check_setting((1..=8).contains(&degree), "the degree must be from 1 to 8")
            }
            Self::Gaussian { width } => check_setting(
                (1e-3..=1e3).contains(&width),
                "the kernel width must be from 0.001 to 1000",
            ),
        }
    }

    /// Turns inner products into kernel values.
    fn evaluate(self, samples: InnerProducts, training_norms: &[f32]) -> Result<Matrix> {
        let InnerProducts { mut products, squared_norms } = samples;
        check_width(training_norms.len(), products.cols())?;
        let energy: f64 = training_norms.iter().map(|&norm| f64::from(norm)).sum();
        let unit = training_norms.len() as f64 / energy;
        let rows = products.as_mut_slice().par_chunks_mut(training_norms.len().max(1));
        rows.zip(squared_norms).for_each(|(row, norm)| match self {
            Self::Linear => {}
            Self::Polynomial { degree } => {
                row.iter_mut()
                    .for_each(|value| *value = (*value * unit as f32).powi(degree.into()));
            }
            Self::Gaussian { width } => {
                let rate = (unit / width) as f32;
                for (value, training_norm) in row.iter_mut().zip(training_norms) {
                    *value = (rate * (2.0 * *value - (norm + training_norm))).exp();
                }
            }
        });
        Ok(products)
    }
}

/// Turns a probe's inner products into its kernel vector, centred in feature space like the
/// training kernel matrix.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KernelMap {
    kernel: Kernel,
    training_norms: Vec<f32>,
    centring: ProductCentring,
}

impl KernelMap {
    /// Gives the map and the centred training kernel matrix.
    pub fn fit(kernel: Kernel, training: InnerProducts) -> Result<(Self, Matrix)> {
        kernel.check()?;
        check_training(training.products())?;
        check_width(training.products.rows(), training.products.cols())?;
        if training.energy() <= 0.0 {
            return Err(SubspaceError::NoVariation);
        }
        let training_norms = training.squared_norms.clone();
        let mut matrix = kernel.evaluate(training, &training_norms)?;
        let centring = ProductCentring::fit(&mut matrix)?;
        check_finite(matrix.view())?;
        Ok((Self { kernel, training_norms, centring }, matrix))
    }

    /// One centred kernel vector for each probe.
    pub fn vectors(&self, probes: InnerProducts) -> Result<Matrix> {
        let mut vectors = self.kernel.evaluate(probes, &self.training_norms)?;
        self.centring.apply(&mut vectors)?;
        Ok(vectors)
    }
}

/// Directions in a kernel's feature space, each a combination of the training samples. It works
/// on inner products, so the caller keeps the samples.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KernelProjection {
    map: KernelMap,
    coefficients: Matrix,
}

impl KernelProjection {
    /// `coefficients` has a row for each direction and a column for each training sample.
    pub fn new(map: KernelMap, coefficients: Matrix) -> Result<Self> {
        check_width(map.training_norms.len(), coefficients.cols())?;
        Ok(Self { map, coefficients })
    }

    /// The kernel.
    pub fn kernel(&self) -> Kernel {
        self.map.kernel
    }

    /// The number of directions.
    pub fn dimensions(&self) -> usize {
        self.coefficients.rows()
    }

    /// The coordinates of each probe.
    pub fn transform(&self, probes: InnerProducts) -> Result<Matrix> {
        let vectors = self.map.vectors(probes)?;
        let mapped = linalg::inner_products(vectors.view(), self.coefficients.view())?;
        check_finite(mapped.view())?;
        Ok(mapped)
    }

    /// This projection followed by the matrix `next`, as one projection.
    pub fn then(self, next: MatrixView<'_>) -> Result<Self> {
        Self::new(self.map, linalg::product(next, self.coefficients.view())?)
    }
}

/// A [`KernelProjection`] with the training samples that it needs to map new ones.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KernelModel {
    mean: Vec<f32>,
    centred: Matrix,
    projection: KernelProjection,
}

impl KernelModel {
    /// Centres `samples`, and lets `fit` make a projection from their products with each other.
    pub fn fit<E: From<SubspaceError>>(
        samples: MatrixView<'_>,
        fit: impl FnOnce(InnerProducts) -> std::result::Result<KernelProjection, E>,
    ) -> std::result::Result<Self, E> {
        check_training(samples)?;
        let mean = mean_row(samples);
        let centred = centred(samples, &mean)?;
        let projection = fit(InnerProducts::from_gram(linalg::gram(centred.view()))?)?;
        Ok(Self { mean, centred, projection })
    }

    /// The number of directions.
    pub fn dimensions(&self) -> usize {
        self.projection.dimensions()
    }

    /// The coordinates of each row of `samples`.
    pub fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        let probes = centred(samples, &self.mean)?;
        self.projection.transform(InnerProducts::between(probes.view(), self.centred.view())?)
    }
}
