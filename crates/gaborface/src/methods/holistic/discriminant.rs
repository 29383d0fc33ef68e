use gaborface_kdcv::KdcvParams;
use gaborface_subspace::{
    Components, InnerProducts, Kernel, KernelProjection, KpcaParams, LdaParams,
};
use gaborface_tensor::Labels;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, require};

/// The projection of the joined features: the columns of the paper's Table 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Discriminant {
    /// Kernel discriminative common vectors.
    Kdcv {
        /// One kernel, or several to choose from on held-out training people. The earlier wins a
        /// tie, and the first is used when there are too few people.
        kernels: Vec<Kernel>,
    },
    /// Discriminative common vectors.
    Dcv {},
    /// Kernel PCA to people − 1 components, as many as the others have. It ignores who is who.
    Kpca {
        /// The kernel.
        #[serde(default)]
        kernel: Kernel,
    },
    /// PCA, then LDA to people − 1 directions.
    Lda {
        /// The most principal components. At most half of (faces − people) are kept.
        components: usize,
    },
}

impl Default for Discriminant {
    fn default() -> Self {
        Self::Kdcv { kernels: vec![Kernel::default()] }
    }
}

impl Discriminant {
    /// LDA wherever it is a baseline. Tan and Triggs do not give the size of its PCA.
    pub const BASELINE_LDA: Self = Self::Lda { components: 500 };

    /// KDCV with the paper's candidates: Gaussians of several widths, and polynomials of degree 2
    /// and 3.
    pub fn choosing_kernel() -> Self {
        let gaussians = [4.0, 2.0, 8.0, 1.0, 16.0].map(|width| Kernel::Gaussian { width });
        let polynomials = [2, 3].map(|degree| Kernel::Polynomial { degree });
        Self::Kdcv { kernels: [&gaussians[..], &polynomials].concat() }
    }

    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self::Kdcv { kernels } => {
                require(!kernels.is_empty(), "give at least one kernel")?;
                kernels.iter().try_for_each(|kernel| kernel.check()).map_err(Error::recipe)
            }
            Self::Dcv {} => Ok(()),
            Self::Kpca { kernel } => kernel.check().map_err(Error::recipe),
            Self::Lda { components } => require(*components > 0, "keep at least one component"),
        }
    }

    /// Fits with the first kernel.
    pub(super) fn fit(&self, training: InnerProducts, labels: &Labels) -> Result<KernelProjection> {
        let kpca = |kernel, count| KpcaParams::new(kernel, Components::Count(count));
        Ok(match *self {
            Self::Kdcv { ref kernels } => {
                KdcvParams::new(kernels[0]).fit_inner_products(training, labels)?
            }
            Self::Dcv {} => KdcvParams::LINEAR.fit_inner_products(training, labels)?,
            Self::Kpca { kernel } => {
                kpca(kernel, labels.classes() - 1).fit_inner_products(training)?
            }
            Self::Lda { components } => {
                let count = LdaParams::pclda(components, 1).components_for(labels);
                let pca = kpca(Kernel::Linear, count.unwrap_or(components));
                let pca = pca.fit_inner_products(training.clone())?;
                let lda = LdaParams::default().fit(pca.transform(training)?.view(), labels)?;
                // The principal components have mean zero, so LDA's centring can be left out.
                pca.then(lda.projection().basis())?
            }
        })
    }
}
