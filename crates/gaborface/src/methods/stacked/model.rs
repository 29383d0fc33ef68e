//! The trained layers.

use gaborface_tensor::Matrix;
use serde::{Deserialize, Serialize};

use super::blocks::BlockLayer;
use super::cohort::Cohort;
use super::linear::Linear;
use crate::compact::Compact;
use crate::error::Result;
use crate::face::Face;
use crate::methods::method::Encoder;
use crate::sources::Extractor;
use crate::templates::Rows;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct StackedModel {
    pub(super) layers: Vec<BlockLayer>,
    pub(super) second: Linear,
    pub(super) cohort: Option<Cohort>,
}

impl Encoder for StackedModel {
    fn dimensions(&self) -> usize {
        self.second.outputs()
    }

    fn no_rows(&self) -> Rows {
        Rows::Compact(Compact::empty(self.dimensions()))
    }

    fn encode(&self, extractors: &[Extractor], faces: &[Face<'_>]) -> Result<Rows> {
        let mut outputs = Vec::new();
        for (layer, extractor) in self.layers.iter().zip(extractors) {
            outputs.extend(layer.apply(extractor, faces)?);
        }
        self.finish(self.second.apply(Matrix::beside(&outputs)?.view())?).map(Rows::Compact)
    }
}

impl StackedModel {
    fn finish(&self, vectors: Matrix) -> Result<Compact> {
        let templates = Compact::quantise(vectors.view())?;
        match &self.cohort {
            Some(cohort) => Ok(templates.with_stats(cohort.stats(vectors)?)),
            None => Ok(templates),
        }
    }
}
