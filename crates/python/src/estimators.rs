//! Everything that is fitted on a matrix of samples: subspaces, fusions and the DCT's normaliser.

use gaborface_dct::{DctNormaliser, DctParams};
use gaborface_fusion::{FeatureFusion, Llr, LlrParams, Plsr, PlsrParams, Sffs, ZScore};
use gaborface_kdcv::{KdcvError, KdcvParams};
use gaborface_subspace::{
    Components, Kernel, KernelModel, KpcaParams, Lda, LdaParams, Pca, PcaParams, Projection,
    Whitening, WhiteningParams,
};
use gaborface_tensor::{Labels, Matrix, MatrixView, Transform};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::arrays::{self, Array, Output};
use crate::errors::{Failure, Result};
use crate::stored;
use crate::threads::{OnInterrupt, detached, supervised};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Settings {
    Pca(Components),
    Lda(LdaParams),
    KernelPca { kernel: Kernel, components: Components },
    Kdcv(Kernel),
    Whitening { noise_variance: f64, directions: usize },
    FeatureScale,
    ZScore,
    Llr(LlrParams),
    Plsr(PlsrParams),
    Dct(DctParams),
}

#[derive(Serialize, Deserialize)]
enum Learned {
    Pca(Pca),
    Lda(Lda),
    Kernel(KernelModel),
    Fisher(KernelModel),
    Whitening(Whitening),
    FeatureScale(FeatureFusion),
    ZScore(ZScore),
    Llr(Llr),
    Plsr(Plsr),
    Dct(DctNormaliser),
}

impl Settings {
    /// For a fusion of scores, class 1 is genuine and class 0 impostor.
    fn fit(self, samples: MatrixView<'_>, classes: &[usize]) -> Result<Learned> {
        let labels = &Labels::new(classes);
        let rows_of = |class| {
            let rows = (0..samples.rows()).filter(|&row| classes.get(row) == Some(&class));
            samples.select_rows(&Vec::from_iter(rows))
        };
        Ok(match self {
            Self::Pca(components) => Learned::Pca(PcaParams::new(components).fit(samples)?),
            Self::Lda(params) => Learned::Lda(params.fit(samples, labels)?),
            Self::KernelPca { kernel, components } => {
                Learned::Kernel(KpcaParams::new(kernel, components).fit(samples)?)
            }
            Self::Kdcv(kernel) => {
                let params = KdcvParams::new(kernel);
                match params.fit(samples, labels) {
                    Err(KdcvError::NoNullSpace) => {
                        Learned::Fisher(params.fit_fisher(samples, labels)?)
                    }
                    common_vectors => Learned::Kernel(common_vectors?),
                }
            }
            Self::Whitening { noise_variance, directions } => {
                let params = WhiteningParams::new(noise_variance, directions);
                Learned::Whitening(params.fit(samples, labels)?)
            }
            Self::FeatureScale => Learned::FeatureScale(FeatureFusion::fit(&[samples])?),
            Self::ZScore => Learned::ZScore(ZScore::fit(samples)?),
            Self::Llr(params) => Learned::Llr(params.fit(rows_of(1).view(), rows_of(0).view())?),
            Self::Plsr(params) => {
                let targets = Vec::from_iter(classes.iter().map(|&class| class as f32));
                Learned::Plsr(params.fit(samples, &targets)?)
            }
            Self::Dct(params) => Learned::Dct(DctNormaliser::fit(&params, samples)?),
        })
    }
}

impl Learned {
    fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        Ok(match self {
            Self::Pca(pca) => pca.transform(samples)?,
            Self::Lda(lda) => lda.transform(samples)?,
            Self::Kernel(model) | Self::Fisher(model) => model.transform(samples)?,
            Self::Whitening(whitening) => whitening.transform(samples)?,
            Self::FeatureScale(fusion) => fusion.transform(&[samples])?,
            Self::ZScore(fusion) => fusion.transform(samples)?,
            Self::Llr(fusion) => fusion.transform(samples)?,
            Self::Plsr(fusion) => fusion.transform(samples)?,
            Self::Dct(normaliser) => {
                let mut features = samples.to_matrix();
                normaliser.apply(features.as_mut_slice())?;
                features
            }
        })
    }

    fn projection(&self) -> Result<&Projection> {
        match self {
            Self::Pca(pca) => Ok(pca.projection()),
            Self::Lda(lda) => Ok(lda.projection()),
            _ => Err(Failure::input("only PCA and LDA have a mean and a basis")),
        }
    }
}

#[pyclass(frozen, module = "gaborface._core")]
pub struct Fitted(Learned);

#[pymethods]
impl Fitted {
    #[new]
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        stored::from_bytes(bytes).map(Self)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (stored::to_bytes(&self.0),)
    }

    fn transform<'py>(&self, py: Python<'py>, samples: Array<f32>) -> Result<Output<'py, f32>> {
        let samples = samples.matrix()?;
        Ok(arrays::matrix(py, detached(py, || self.0.transform(samples))?))
    }

    /// Whether DCV found no common vectors.
    fn is_fisher(&self) -> bool {
        matches!(self.0, Learned::Fisher(_))
    }

    fn mean<'py>(&self, py: Python<'py>) -> Result<Output<'py, f32>> {
        Ok(arrays::vector(py, self.0.projection()?.mean().to_vec()))
    }

    fn basis<'py>(&self, py: Python<'py>) -> Result<Output<'py, f32>> {
        Ok(arrays::matrix(py, self.0.projection()?.basis().to_matrix()))
    }

    /// PCA's variances, LDA's ratios or PLSR's coefficients.
    fn weights<'py>(&self, py: Python<'py>) -> Output<'py, f64> {
        let weights = match &self.0 {
            Learned::Pca(pca) => pca.variances().to_vec(),
            Learned::Lda(lda) => lda.ratios().to_vec(),
            Learned::Plsr(plsr) => plsr.weights().into_iter().map(f64::from).collect(),
            _ => Vec::new(),
        };
        arrays::vector(py, weights)
    }
}

#[pyfunction]
pub fn fit(
    py: Python<'_>,
    settings: &str,
    samples: Array<f32>,
    classes: Array<usize>,
) -> Result<Fitted> {
    let settings: Settings = stored::settings(settings)?;
    // Work that Ctrl-C abandons outlives the arrays.
    let (samples, classes) = (samples.matrix()?, classes.values().to_vec());
    let samples = py.detach(|| samples.to_matrix());
    let work = move |_| settings.fit(samples.view(), &classes).map(Fitted);
    supervised(py, OnInterrupt::Abandon, None, work)
}

/// The best subset of `candidates` that the search finds, and its `criterion`.
#[pyfunction]
pub fn sffs(
    settings: &str,
    candidates: usize,
    criterion: &Bound<'_, PyAny>,
) -> Result<(Vec<usize>, f64)> {
    let search: Sffs = stored::settings(settings)?;
    let judge = |subset: &[usize]| -> Result<f64> { Ok(criterion.call1((subset,))?.extract()?) };
    let selection = search.select(candidates, judge)?;
    Ok((selection.subset, selection.value))
}
