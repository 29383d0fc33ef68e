//! The layers as model format 1 stores them.

use gaborface_subspace::{Lda, Projection};
use gaborface_tensor::Matrix;
use serde::Deserialize;

use super::blocks::{Block, BlockLayer, Layout};
use super::cohort::Cohort;
use super::linear::Linear;
use super::model::StackedModel;
use crate::error::Result;

/// A block's side, the step, and each block's LDA, typical length and weight.
type Layer = (usize, usize, Vec<(Lda, f32, f32)>);

#[derive(Deserialize)]
pub(crate) struct StackedFormat1 {
    layers: Vec<Layer>,
    second: Lda,
    /// The people, and how many of them count as most alike.
    cohort: Option<(Matrix, usize)>,
}

impl StackedFormat1 {
    pub fn migrate(self) -> Result<StackedModel> {
        let exact = |lda: Lda| Linear::Exact(lda.projection().clone());
        let block =
            |(lda, full_length, weight)| Block { discriminants: exact(lda), full_length, weight };
        let layer = |(side, step, blocks): Layer| BlockLayer {
            layout: Layout { block: side, step, near_half: 0.0 },
            blocks: blocks.into_iter().map(block).collect(),
        };
        let cohort = |(people, top): (Matrix, usize)| -> Result<_> {
            let people = Linear::Exact(Projection::new(vec![0.0; people.cols()], people)?);
            Ok(Cohort { people, top })
        };
        Ok(StackedModel {
            layers: self.layers.into_iter().map(layer).collect(),
            second: exact(self.second),
            cohort: self.cohort.map(cohort).transpose()?,
        })
    }
}
