use gaborface_tensor::{Matrix, MatrixView};

use crate::centring::ProductCentring;
use crate::error::check_setting;
use crate::linalg::{PivotedCholesky, select};
use crate::samples::TrainingSamples;
use crate::{InnerProducts, Result};

/// A PCA that keeps every non-zero component, known only through inner products.
///
/// Such a PCA is an isometry on the span of the centred training samples. So a probe's inner
/// products with them do not change, and only its length shrinks, to that of its projection. One
/// Cholesky factor gives that length and the rank; no eigenvector is needed.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    samples: TrainingSamples,
    factor: PivotedCholesky,
}

/// What a [`Span`] fitted on part of the training samples would give.
#[derive(Debug, Clone)]
pub struct HeldOutSpan {
    /// The number of non-zero components.
    pub rank: usize,
    /// The products of the samples that were kept.
    pub training: InnerProducts,
    /// The products of the samples that were held out.
    pub held_out: InnerProducts,
}

impl Span {
    /// Takes over the training samples, and gives their products with each other.
    pub fn fit(samples: Matrix) -> Result<(Self, InnerProducts)> {
        let (samples, training) = TrainingSamples::fit(samples)?;
        Ok((Self { samples, factor: factor(training.products()) }, training))
    }

    /// The number of non-zero components.
    pub fn rank(&self) -> usize {
        self.factor.rank()
    }

    /// The products of `probes` after centring and projection.
    pub fn inner_products(&self, probes: MatrixView<'_>) -> Result<InnerProducts> {
        project(&self.factor, self.samples.products(probes)?)
    }

    /// Refits on the samples `kept`, and projects the samples `held_out`, from the `training`
    /// products alone. Panics if an index is not that of a training sample.
    pub fn hold_out(
        training: &InnerProducts,
        kept: &[usize],
        held_out: &[usize],
    ) -> Result<HeldOutSpan> {
        check_setting(kept.len() >= 2, "keep at least two training samples")?;
        let mut gram = select(training.products(), kept, kept);
        let mut products = select(training.products(), held_out, kept);
        ProductCentring::fit(&mut gram)?.apply(&mut products)?;
        let factor = factor(gram.view());
        let (training, held_out) = (InnerProducts::from_gram(gram)?, project(&factor, products)?);
        Ok(HeldOutSpan { rank: factor.rank(), training, held_out })
    }
}

/// Centring takes one dimension away, though rounding may hide that.
fn factor(gram: MatrixView<'_>) -> PivotedCholesky {
    PivotedCholesky::new(gram, gram.rows() - 1)
}

fn project(factor: &PivotedCholesky, products: Matrix) -> Result<InnerProducts> {
    let squared_norms = factor.projected_norms(products.view())?;
    InnerProducts::new(products, squared_norms)
}
