//! The first layer: one LDA for each block of one set of features.

use gaborface_subspace::{LdaParams, linalg};
use gaborface_tensor::{Labels, Matrix, Point, Size, simd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::linear::Linear;
use crate::error::{Result, require};
use crate::face::Face;
use crate::methods::method::TrainingSet;
use crate::sources::{Extractor, in_rows};

/// How a grid of cells is cut into blocks, and how a block is joined with its mirror image.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    /// The side of a block, in cells. On a smaller grid, a block takes what there is.
    pub block: usize,
    /// Cells from one block to the next.
    pub step: usize,
    /// The two weigh 1 ± this × the yaw.
    pub near_half: f32,
}

impl Layout {
    pub fn block_size(self, grid: Size) -> Size {
        Size::new(self.block.min(grid.width), self.block.min(grid.height))
    }

    /// The top left cells of the blocks, from the left edge to the middle.
    pub fn corners(self, grid: Size) -> Vec<(usize, usize)> {
        let (block, step) = (self.block_size(grid), self.step);
        let in_row = |y| (0..=(grid.width - block.width) / 2).step_by(step).map(move |x| (x, y));
        (0..=grid.height - block.height).step_by(step).flat_map(in_row).collect()
    }
}

/// It has no blocks if too few training faces had its features.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct BlockLayer {
    pub layout: Layout,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Block {
    pub discriminants: Linear,
    /// A projection of this length or more is scaled to the length `weight`.
    pub full_length: f32,
    pub weight: f32,
}

/// How the projections of blocks are scaled.
#[derive(Clone, Copy)]
pub(super) struct Scaling {
    pub weight: f32,
    /// The full length, as a share of the root mean square length on the training faces.
    pub full_length_from: f32,
}

impl BlockLayer {
    /// Gives the layer and each block's output for the training faces.
    pub fn fit(
        layout: Layout,
        params: &LdaParams,
        Scaling { weight, full_length_from }: Scaling,
        extractor: &Extractor,
        set: &TrainingSet<'_>,
    ) -> Result<(Self, Vec<Matrix>)> {
        let views = Views::new(layout, extractor, &set.faces)?;
        let people = set.labels.select(&views.places);
        if people.classes() < 2 || people.classes() == people.len() {
            return Ok((Self { layout, blocks: Vec::new() }, Vec::new()));
        }
        let labels = Labels::new(people.ids().iter().flat_map(|id| [id, id]));
        let fit = |corner| {
            let samples = views.block(corner);
            let discriminants = Linear::rounded(params.fit(samples.view(), &labels)?.projection());
            let projected = discriminants.apply(samples.view())?;
            let energy = simd::dot(projected.as_slice(), projected.as_slice());
            let full_length = full_length_from * (energy / labels.len() as f32).sqrt();
            let block = Block { discriminants, full_length, weight };
            let output = views.add(&block, &projected);
            Ok((block, output))
        };
        let corners = layout.corners(extractor.regions());
        let (blocks, outputs) = corners.into_par_iter().map(fit).collect::<Result<_>>()?;
        Ok((Self { layout, blocks }, outputs))
    }

    /// For each output value, the middle of its block in a crop of `size`.
    pub fn places(&self, grid: Size, size: Size) -> impl Iterator<Item = Point> {
        let side = self.layout.block_size(grid);
        let middle = |cell: usize, side: usize, cells: usize, pixels: usize| {
            ((2 * cell + side) * pixels) as f32 / (2 * cells) as f32
        };
        self.blocks.iter().zip(self.layout.corners(grid)).flat_map(move |(block, (x, y))| {
            let x = middle(x, side.width, grid.width, size.width);
            let y = middle(y, side.height, grid.height, size.height);
            std::iter::repeat_n(Point::new(x, y), block.discriminants.outputs())
        })
    }

    pub fn check(&self, layout: Layout, extractor: &Extractor) -> Result<()> {
        let counts = [0, layout.corners(extractor.regions()).len()];
        let agree = self.layout == layout && counts.contains(&self.blocks.len());
        require(agree, "its blocks are not the ones that were trained")
    }

    /// Each block's output.
    pub fn apply(&self, extractor: &Extractor, faces: &[Face<'_>]) -> Result<Vec<Matrix>> {
        let views = Views::new(self.layout, extractor, faces)?;
        let apply = |(block, corner): (&Block, _)| {
            Ok(views.add(block, &block.discriminants.apply(views.block(corner).view())?))
        };
        self.blocks.par_iter().zip(self.layout.corners(extractor.regions())).map(apply).collect()
    }
}

/// The features of each face that has them in one row, and those of its mirror image in the next.
struct Views {
    features: Matrix,
    /// The weight of each row.
    weights: Vec<f32>,
    /// The place of each such face among all `faces`.
    places: Vec<usize>,
    faces: usize,
    block: Size,
    cells_across: usize,
    channels: usize,
}

impl Views {
    fn new(layout: Layout, extractor: &Extractor, all: &[Face<'_>]) -> Result<Self> {
        let applies = |&(_, &face): &(usize, &Face<'_>)| extractor.source.applies_to(face);
        let (places, faces): (Vec<usize>, Vec<Face<'_>>) =
            all.iter().enumerate().filter(applies).unzip();
        let (grid, length) = (extractor.regions(), extractor.output_len());
        let both = in_rows(&faces, 2 * length, || extractor.mirroring_worker())
            .map_err(|error| error.renumbered(|face| places[face]))?;
        let weights = |face: &Face<'_>| {
            let lead = (layout.near_half * face.yaw()).clamp(-1.0, 1.0);
            [1.0 + lead, 1.0 - lead]
        };
        Ok(Self {
            features: Matrix::new(both.into_vec(), 2 * faces.len(), length)?,
            weights: faces.iter().flat_map(weights).collect(),
            places,
            faces: all.len(),
            block: layout.block_size(grid),
            cells_across: grid.width,
            channels: extractor.channels(),
        })
    }

    /// One block of every view, scaled to unit length.
    fn block(&self, (x, y): (usize, usize)) -> Matrix {
        let run = self.block.width * self.channels;
        let mut block = Matrix::zeros(self.features.rows(), self.block.height * run);
        for (out, view) in block.iter_rows_mut().zip(self.features.iter_rows()) {
            for (row, out) in (y..).zip(out.chunks_exact_mut(run)) {
                out.copy_from_slice(&view[(row * self.cells_across + x) * self.channels..][..run]);
            }
        }
        linalg::normalise_rows(&mut block);
        block
    }

    /// Adds the two projected views of each face. A long projection is cut to a fixed length,
    /// so that an occlusion cannot dominate. A short one stays short, since a block that is lost
    /// in shadow should say little. A face without these features gets zeros, which is the mean.
    fn add(&self, block: &Block, projected: &Matrix) -> Matrix {
        let mut sums = Matrix::zeros(self.faces, projected.cols());
        for (index, (view, weight)) in projected.iter_rows().zip(&self.weights).enumerate() {
            let length = simd::dot(view, view).sqrt().max(block.full_length);
            let (scale, sums) =
                (weight * block.weight / length, sums.row_mut(self.places[index / 2]));
            sums.iter_mut().zip(view).for_each(|(sum, value)| *sum += scale * value);
        }
        sums
    }
}
