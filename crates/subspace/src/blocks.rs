use std::ops::Range;

use gaborface_tensor::{Labels, Matrix, MatrixView};
use rayon::prelude::*;

use crate::error::{check_setting, check_width};
use crate::{Lda, LdaParams, Result, linalg};

/// Settings of a [`BlockLda`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BlockLdaParams {
    /// The settings of each block's LDA.
    pub lda: LdaParams,
    /// The number of equally long blocks in a sample.
    pub blocks: usize,
}

gaborface_tensor::setters!(BlockLdaParams {
    with_lda(lda: LdaParams),
    with_blocks(blocks: usize),
});

impl BlockLdaParams {
    /// One `lda` for each of `blocks`.
    pub const fn new(lda: LdaParams, blocks: usize) -> Self {
        Self { lda, blocks }
    }

    /// Fits on the rows of `samples`.
    pub fn fit(&self, samples: MatrixView<'_>, labels: &Labels) -> Result<BlockLda> {
        BlockLda::fit(&self.lda, samples, self.blocks, labels)
    }
}

/// One PCLDA for each block of a feature vector: the local classifier of Arar et al.
///
/// Each block is projected on its own and scaled to unit length. The inner product of two
/// transformed samples is then the sum of their blocks' normalised correlations, so a whole score
/// matrix is one matrix product.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BlockLda {
    blocks: Vec<Lda>,
}

impl BlockLda {
    /// Fits on `samples`, each made of `blocks` equally long blocks end to end.
    pub fn fit(
        params: &LdaParams,
        samples: MatrixView<'_>,
        blocks: usize,
        labels: &Labels,
    ) -> Result<Self> {
        let fit = |block| params.fit(samples.slice_cols(input(samples, blocks, block)?), labels);
        input(samples, blocks, 0)?;
        Ok(Self { blocks: (0..blocks).into_par_iter().map(fit).collect::<Result<_>>()? })
    }

    /// The columns that each block takes up in a transformed sample.
    pub fn output_ranges(&self) -> Vec<Range<usize>> {
        let next = |start: &mut usize, block: &Lda| {
            let range = *start..*start + block.projection().basis().rows();
            *start = range.end;
            Some(range)
        };
        self.blocks.iter().scan(0, next).collect()
    }

    /// Projects and normalises each block of each row of `samples`.
    pub fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        let expected = self.blocks.iter().map(|block| block.projection().mean().len()).sum();
        check_width(expected, samples.cols())?;
        let transform = |(index, block): (usize, &Lda)| {
            let columns = input(samples, self.blocks.len(), index)?;
            let mut projected = block.transform(samples.slice_cols(columns))?;
            linalg::normalise_rows(&mut projected);
            Ok(projected)
        };
        let parts: Vec<Matrix> =
            self.blocks.par_iter().enumerate().map(transform).collect::<Result<_>>()?;
        Ok(Matrix::beside(&parts)?)
    }
}

fn input(samples: MatrixView<'_>, blocks: usize, block: usize) -> Result<Range<usize>> {
    let even = blocks > 0 && samples.cols().is_multiple_of(blocks);
    check_setting(even, "the number of blocks must divide the number of features")?;
    let length = samples.cols() / blocks;
    Ok(block * length..(block + 1) * length)
}
