//! The first layer: one LDA for each block of one set of maps.

use gaborface_subspace::{Lda, LdaParams, linalg};
use gaborface_tensor::{Labels, Matrix, Size, simd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::require_within;
use crate::features::in_rows;
use crate::maps::MapExtractor;
use crate::training::TrainingSet;
use crate::{Face, Result};

/// The side of a block and the distance between blocks, in cells.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Layout {
    pub block: usize,
    pub step: usize,
}

impl Layout {
    /// The top left cells of the blocks, from the left edge to the middle.
    pub fn corners(self, grid: Size) -> Result<Vec<(usize, usize)>> {
        let Self { block, step } = self;
        require_within("block", block, 1..=grid.width.min(grid.height))?;
        require_within("step", step, 1..=grid.width.max(grid.height))?;
        let in_row = |y| (0..=(grid.width - block) / 2).step_by(step).map(move |x| (x, y));
        Ok((0..=grid.height - block).step_by(step).flat_map(in_row).collect())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct BlockLayer {
    layout: Layout,
    blocks: Vec<Block>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Block {
    lda: Lda,
    /// The root mean square length of the training faces' projections.
    typical_length: f32,
    weight: f32,
}

impl BlockLayer {
    /// Gives the layer and its output for the training faces, in which a view of a block has a
    /// length of at most `weight`.
    pub fn fit(
        layout: Layout,
        params: &LdaParams,
        weight: f32,
        extractor: &MapExtractor,
        set: &TrainingSet<'_>,
    ) -> Result<(Self, Matrix)> {
        let views = Views::new(extractor, &set.faces)?;
        let labels = Labels::new(set.labels.ids().iter().flat_map(|id| [id, id]));
        let fit = |corner| {
            let samples = views.block(corner, layout.block);
            let lda = params.fit(samples.view(), &labels)?;
            let projected = lda.transform(samples.view())?;
            let energy = simd::dot(projected.as_slice(), projected.as_slice());
            let block =
                Block { lda, typical_length: (energy / labels.len() as f32).sqrt(), weight };
            let output = block.add_views(&projected);
            Ok((block, output))
        };
        let corners = layout.corners(extractor.grid())?;
        let (blocks, outputs) = corners.into_par_iter().map(fit).collect::<Result<_>>()?;
        Ok((Self { layout, blocks }, super::join(outputs)?))
    }

    pub fn apply(&self, extractor: &MapExtractor, faces: &[Face<'_>]) -> Result<Matrix> {
        let views = Views::new(extractor, faces)?;
        let corners = self.layout.corners(extractor.grid())?;
        let apply = |(block, corner): (&Block, _)| {
            Ok(block
                .add_views(&block.lda.transform(views.block(corner, self.layout.block).view())?))
        };
        super::join(self.blocks.par_iter().zip(corners).map(apply).collect::<Result<_>>()?)
    }
}

impl Block {
    /// Adds the two projected views of each face. A long projection is cut to the typical length,
    /// so that an occlusion cannot dominate. A short one stays short, since a block that is lost
    /// in shadow should say little.
    fn add_views(&self, projected: &Matrix) -> Matrix {
        let mut sums = Matrix::zeros(projected.rows() / 2, projected.cols());
        for (index, view) in projected.iter_rows().enumerate() {
            let scale = self.weight / simd::dot(view, view).sqrt().max(self.typical_length);
            sums.row_mut(index / 2)
                .iter_mut()
                .zip(view)
                .for_each(|(sum, value)| *sum += scale * value);
        }
        sums
    }
}

/// The maps of each face in one row, and those of its mirror image in the next.
struct Views {
    maps: Matrix,
    cells_across: usize,
    channels: usize,
}

impl Views {
    fn new(extractor: &MapExtractor, faces: &[Face<'_>]) -> Result<Self> {
        let (grid, channels) = (extractor.grid(), extractor.channels());
        let length = extractor.output_len();
        let both = in_rows(faces, 2 * length, |face, scratch, row| {
            let maps = extractor.maps(face, scratch)?;
            row[..length].copy_from_slice(maps.as_slice());
            row[length..].copy_from_slice(extractor.mirrored(&maps)?.as_slice());
            Ok(())
        })?;
        let maps = Matrix::new(both.into_vec(), 2 * faces.len(), length)?;
        Ok(Self { maps, cells_across: grid.width, channels })
    }

    /// One block of every view, scaled to unit length.
    fn block(&self, (x, y): (usize, usize), side: usize) -> Matrix {
        let run = side * self.channels;
        let mut block = Matrix::zeros(self.maps.rows(), side * run);
        for (out, maps) in block.iter_rows_mut().zip(self.maps.iter_rows()) {
            for (row, out) in (y..).zip(out.chunks_exact_mut(run)) {
                out.copy_from_slice(&maps[(row * self.cells_across + x) * self.channels..][..run]);
            }
        }
        linalg::normalise_rows(&mut block);
        block
    }
}
