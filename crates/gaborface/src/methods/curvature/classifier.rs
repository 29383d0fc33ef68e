use std::ops::Range;

use gaborface_dct::DctNormaliser;
use gaborface_subspace::{BlockLda, LdaParams};
use gaborface_tensor::{Labels, Matrix};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::methods::method::TrainingSet;
use crate::sources::{Features, Input};

/// One PCLDA for each block of one kind of features. The inner product of two of its templates is
/// the sum of the blocks' normalised correlations.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BlockClassifier {
    normaliser: Option<DctNormaliser>,
    blocks: BlockLda,
}

impl BlockClassifier {
    /// Fits on `samples`: a row of `features` for each face, in so many `blocks`, as an
    /// [`Extractor`](crate::Extractor) gives them.
    pub fn fit(
        features: &Features,
        mut samples: Matrix,
        blocks: usize,
        params: &LdaParams,
        labels: &Labels,
    ) -> Result<Self> {
        let normaliser = match features {
            Features::Dct(dct) => Some(DctNormaliser::fit(dct, samples.view())?),
            _ => None,
        };
        normalise(normaliser.as_ref(), &mut samples)?;
        Ok(Self { normaliser, blocks: BlockLda::fit(params, samples.view(), blocks, labels)? })
    }

    pub(super) fn fit_checked(
        input: Input,
        features: &Features,
        params: &LdaParams,
        set: &TrainingSet<'_>,
    ) -> Result<Self> {
        let extractor = features.extractor(input)?;
        let samples = extractor.extract_checked(&set.faces)?;
        Self::fit(features, samples, extractor.regions().area(), params, &set.labels)
    }

    /// The columns of a template that belong to each block, row by row of the face.
    pub fn block_columns(&self) -> Vec<Range<usize>> {
        self.blocks.output_ranges()
    }

    /// The length of a template.
    pub fn dimensions(&self) -> usize {
        self.block_columns().last().map_or(0, |last| last.end)
    }

    /// One template for each row of `features`, which come from an [`Extractor`](crate::Extractor)
    /// like the one of the fit.
    pub fn templates(&self, mut features: Matrix) -> Result<Matrix> {
        normalise(self.normaliser.as_ref(), &mut features)?;
        Ok(self.blocks.transform(features.view())?)
    }
}

fn normalise(normaliser: Option<&DctNormaliser>, features: &mut Matrix) -> Result<()> {
    if let Some(normaliser) = normaliser {
        features.iter_rows_mut().try_for_each(|row| normaliser.apply(row))?;
    }
    Ok(())
}
