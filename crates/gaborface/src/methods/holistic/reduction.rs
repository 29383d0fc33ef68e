use gaborface_subspace::{Components, InnerProducts, Pca, PcaParams, Span, linalg};
use gaborface_tensor::{Matrix, MatrixView};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::held_out::Split;

/// One feature set's PCA.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reduction(Kind);

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Kind {
    Full(Span),
    Truncated { pca: Pca, training_scores: Matrix },
}

/// One feature set of the training faces, after its PCA.
#[derive(Debug, Clone)]
pub struct ReducedSet {
    /// The number of principal components.
    pub rank: usize,
    /// The faces' inner products with each other.
    pub training: InnerProducts,
}

impl Reduction {
    /// Fits on `features`, which has a row for each training face.
    pub fn fit(features: Matrix, components: Components) -> Result<(Self, ReducedSet)> {
        if components == Components::All {
            let (span, training) = Span::fit(features)?;
            let rank = span.rank();
            return Ok((Self(Kind::Full(span)), ReducedSet { rank, training }));
        }
        let pca = PcaParams::new(components).fit(features.view())?;
        let training_scores = pca.transform(features.view())?;
        let reduced = ReducedSet::from_scores(training_scores.view())?;
        Ok((Self(Kind::Truncated { pca, training_scores }), reduced))
    }

    /// The inner products of other faces with the training faces, after the PCA.
    pub fn apply(&self, features: MatrixView<'_>) -> Result<InnerProducts> {
        Ok(match &self.0 {
            Kind::Full(span) => span.inner_products(features)?,
            Kind::Truncated { pca, training_scores } => {
                InnerProducts::between(pca.transform(features)?.view(), training_scores.view())?
            }
        })
    }
}

impl ReducedSet {
    /// From the training faces' principal components.
    pub fn from_scores(scores: MatrixView<'_>) -> Result<Self> {
        Ok(Self { rank: scores.cols(), training: InnerProducts::from_gram(linalg::gram(scores))? })
    }

    /// The set of the kept faces, and the held-out faces' products with them.
    pub(super) fn split(&self, split: &Split) -> Result<(Self, InnerProducts)> {
        let span = Span::hold_out(&self.training, &split.kept, &split.held_out)?;
        Ok((Self { rank: span.rank, training: span.training }, span.held_out))
    }
}
