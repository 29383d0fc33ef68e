//! The method of the recipe `best`: two layers of discriminants on softly pooled feature maps.
//!
//! 1. Each set of maps is cut into overlapping blocks. A block and its mirror image on the other
//!    side of the face share one shrunk LDA, and their outputs are added. So a face
//!    and its mirror image have the same template.
//!    A small training set is first filled up with displaced copies.
//! 2. A second LDA joins all blocks. Each of its directions is weighted by how far it can be
//!    trusted.
//! 3. Templates are quantised to a byte a value. Their cosine is normalised by how each of the two
//!    faces scores against the training people most like it, since a typical face resembles many.

mod blocks;
mod cohort;
mod jitter;

use gaborface_subspace::{Lda, LdaParams};
use gaborface_tensor::{Labels, Matrix};
use serde::{Deserialize, Serialize};

use crate::compact::Compact;
use crate::error::require_within;
use crate::maps::MapExtractor;
use crate::training::TrainingSet;
use crate::{Error, Face, MapFeatures, Recipe, Result, memory};
use blocks::{BlockLayer, Layout};
use cohort::Cohort;

/// The number of training faces from which all maps count equally.
const LARGE_SET: f32 = 2000.0;

/// Settings of the stacked method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stacked {
    /// The side of a cell, in pixels.
    pub cell: usize,
    /// The side of a block, in cells.
    pub block: usize,
    /// Cells from one block to the next.
    pub step: usize,
    /// The share of the training people who count as most like a face. Zero turns cohort
    /// normalisation off.
    pub cohort_share: f64,
    /// A smaller training set is filled up to this many faces with displaced copies, unless its
    /// crops are well aligned.
    pub fill_up_to: usize,
    /// This, divided by (faces − people), is added to the first layer's shrinkage.
    pub small_set_shrinkage: f64,
    /// The weight, from 0.01 to 1, of maps that keep their surround. They change with the
    /// lighting, in ways that only a large training set can teach. So their weight rises from this
    /// to 1 as the set grows to 2,000 faces.
    pub small_set_weight: f32,
    /// Each block's LDA.
    pub first_layer: LdaParams,
    /// The LDA over all blocks.
    pub second_layer: LdaParams,
    /// The sets of maps. Each has block classifiers of its own.
    pub maps: Vec<MapFeatures>,
}

impl Stacked {
    pub(crate) fn check(&self, recipe: &Recipe) -> Result<()> {
        self.first_layer.check().map_err(Error::in_key("first_layer"))?;
        self.second_layer.check().map_err(Error::in_key("second_layer"))?;
        require_within("cohort_share", self.cohort_share, 0.0..=1.0)?;
        require_within("small_set_shrinkage", self.small_set_shrinkage, 0.0..=1e6)?;
        require_within("small_set_weight", self.small_set_weight, 0.01..=1.0)?;
        require_within("fill_up_to", self.fill_up_to, 0..=100_000)?;
        self.layout().corners(self.extractors(recipe)?[0].grid()).map(drop)
    }

    pub(crate) fn extractors(&self, recipe: &Recipe) -> Result<Vec<MapExtractor>> {
        MapExtractor::all(&self.maps, self.cell, recipe)
    }

    fn layout(&self) -> Layout {
        Layout { block: self.block, step: self.step }
    }

    /// The displaced copies and the second layer's input, beside the larger of the two layers'
    /// needs. The first holds the largest set of maps with its mirror image.
    pub(crate) fn training_bytes(&self, recipe: &Recipe, real: f64) -> Result<f64> {
        let copies = real * jitter::rounds(real as usize, self.fill_up_to) as f64;
        let (extractors, faces) = (self.extractors(recipe)?, real + copies);
        let channels = extractors.iter().map(MapExtractor::channels).max().unwrap_or(0);
        let block = (channels * self.block * self.block) as f64;
        let outputs = self.first_layer.discriminants.map_or(block, |count| block.min(count as f64));
        let grid = extractors[0].grid();
        let blocks = self.layout().corners(grid)?.len();
        let joined = outputs * (blocks * extractors.len()) as f64;
        let first = 8.0 * faces * (channels * grid.area()) as f64
            + memory::at_once(blocks) * memory::lda_bytes(2.0 * faces, block);
        let held = 4.0 * (copies * recipe.crop.size.area() as f64 + 2.0 * faces * joined);
        Ok(held + first.max(memory::lda_bytes(faces, joined)))
    }

    pub(crate) fn train(&self, recipe: &Recipe, set: &TrainingSet<'_>) -> Result<StackedModel> {
        set.require_people(recipe, Cohort::FEWEST_PEOPLE)?;
        set.require_repeats(recipe)?;
        let (real, copies) =
            (set.faces.len(), jitter::copies(set, recipe.crop.size, self.fill_up_to)?);
        let filled = TrainingSet {
            faces: set.faces.iter().copied().chain(copies.iter().map(Face::from)).collect(),
            labels: Labels::new(set.labels.ids().iter().cycle().take(real + copies.len())),
            progress: set.progress,
        };
        let freedom = (filled.labels.len() - filled.labels.classes()) as f64;
        let shrinkage = self.first_layer.shrinkage + self.small_set_shrinkage / freedom;
        let first_layer = LdaParams { shrinkage, ..self.first_layer };
        let shortfall = (1.0 - real as f32 / LARGE_SET).max(0.0);
        let plain_weight = 1.0 - shortfall * (1.0 - self.small_set_weight);

        let (mut layers, mut outputs) = (Vec::new(), Vec::new());
        for (index, extractor) in self.extractors(recipe)?.iter().enumerate() {
            set.report("block classifiers", index, self.maps.len());
            let weight = if self.maps[index].surround.is_some() { 1.0 } else { plain_weight };
            let (layer, output) =
                BlockLayer::fit(self.layout(), &first_layer, weight, extractor, &filled)
                    .map_err(|error| error.renumbered(|face| face % real))?;
            layers.push(layer);
            outputs.push(output);
        }
        set.report("second layer", 0, 1);
        let joined = join(outputs)?;
        let second = self.second_layer.fit(joined.view(), &filled.labels)?;
        let vectors = second.transform(joined.view().slice_rows(0..real))?;
        let cohort = Cohort::fit(vectors, &set.labels, self.cohort_share)?;
        Ok(StackedModel { layers, second, cohort })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct StackedModel {
    layers: Vec<BlockLayer>,
    second: Lda,
    cohort: Option<Cohort>,
}

impl StackedModel {
    pub fn dimensions(&self) -> usize {
        self.second.projection().basis().rows()
    }

    pub fn templates(&self, extractors: &[MapExtractor], faces: &[Face<'_>]) -> Result<Compact> {
        let outputs =
            self.layers.iter().zip(extractors).map(|(layer, one)| layer.apply(one, faces));
        let vectors = self.second.transform(join(outputs.collect::<Result<_>>()?)?.view())?;
        let templates = Compact::quantise(vectors.view())?;
        match &self.cohort {
            Some(cohort) => Ok(templates.with_stats(cohort.stats(vectors)?)),
            None => Ok(templates),
        }
    }
}

fn join(parts: Vec<Matrix>) -> Result<Matrix> {
    Ok(Matrix::beside(&parts)?)
}
