//! The trained layers.

use gaborface_subspace::{Projection, Whitening};
use gaborface_tensor::{Labels, Matrix};
use serde::{Deserialize, Serialize};

use super::blocks::BlockLayer;
use super::cohort::{Cohort, MOST_PEOPLE};
use super::linear::Linear;
use super::synthetic;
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

    fn pools(&self) -> bool {
        self.cohort.is_some()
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
    /// See [`synthetic::draws`]. The same share of the cohort counts as most like a face.
    pub fn with_synthetic_cohort(&self, faces: Matrix, labels: &Labels) -> Result<Self> {
        let replace = |old: &Cohort| {
            let draws = synthetic::draws(&faces, labels, MOST_PEOPLE)?;
            let top = old.top * draws.rows() / old.people.outputs();
            Cohort::new(draws, top)
        };
        Ok(Self { cohort: self.cohort.as_ref().map(replace).transpose()?, ..self.clone() })
    }

    /// The same layers, followed by `whitening`.
    pub fn whitened(&self, whitening: &Whitening) -> Result<Self> {
        let second = self.second.projection()?;
        let basis = whitening.transform(second.basis().transposed().view())?.view().transposed();
        let whiten = |old: &Cohort| {
            Cohort::new(whitening.transform(old.people.projection()?.basis())?, old.top)
        };
        Ok(Self {
            layers: self.layers.clone(),
            second: Linear::rounded(&Projection::new(second.mean().to_vec(), basis)?),
            cohort: self.cohort.as_ref().map(whiten).transpose()?,
        })
    }

    fn finish(&self, vectors: Matrix) -> Result<Compact> {
        let templates = Compact::quantise(vectors.view())?;
        match &self.cohort {
            Some(cohort) => Ok(templates.with_stats(cohort.stats(vectors)?)),
            None => Ok(templates),
        }
    }
}
