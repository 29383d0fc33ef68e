//! The method of the recipe `best`: two layers of discriminants on softly pooled feature maps.
//!
//! 1. Each set of maps is cut into overlapping blocks. A block and its mirror image on the other
//!    side of the face share one shrunk LDA, and their outputs are added. So a face
//!    and its mirror image have the same template.
//!    A small training set is first augmented with jittered copies.
//! 2. A second LDA joins all blocks. Each of its directions is weighted by how far it can be
//!    trusted.
//! 3. Templates are quantised to a byte a value. Their cosine is normalised by how each of the two
//!    faces scores against the training people most like it, since a typical face resembles many.

mod blocks;
mod cohort;
mod format1;
mod jitter;
mod linear;
mod model;
mod synthetic;
mod taper;

use gaborface_subspace::LdaParams;
use gaborface_tensor::{Labels, Matrix};
use serde::{Deserialize, Serialize};

pub(crate) use format1::StackedFormat1;
pub(crate) use model::StackedModel;
pub use taper::Taper;

use super::method::{Fitted, Learner, TrainingSet};
use crate::error::{Error, Result, require, require_within};
use crate::limits::LONGEST_SIDE;
use crate::memory;
use crate::sources::{self, Extractor, Features, Input};
use blocks::{BlockLayer, Layout, Scaling};
use cohort::Cohort;
use linear::Linear;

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
    /// A block and its mirror image weigh 1 ± this × the head's yaw, in favour of the half that
    /// faces the camera. The yaw is known only with the recipe's `pose`.
    #[serde(default)]
    pub near_half: f32,
    /// A block's projection is scaled to unit length if it has at least this share of the typical
    /// length. The default is 1.
    #[serde(default = "one")]
    pub full_length_from: f32,
    /// The share of the training people who count as most like a face. Zero turns cohort
    /// normalisation off.
    pub cohort_share: f64,
    /// A smaller training set is filled up to this many faces with jittered copies, unless its
    /// crops are well aligned.
    pub fill_up_to: usize,
    /// This, divided by (faces − people), is added to the first layer's shrinkage.
    pub small_set_shrinkage: f64,
    /// The weight, from 0.01 to 1, of features with no centre-surround subtraction. They change with the
    /// lighting, in ways that only a large training set can teach. So their weight rises from this
    /// to 1 as the set grows to 2,000 faces.
    pub small_set_weight: f32,
    /// Each block's LDA.
    pub first_layer: LdaParams,
    /// The LDA over all blocks.
    pub second_layer: LdaParams,
    /// If given, it applies to the second layer of a training set with over `fill_up_to` faces.
    pub taper: Option<Taper>,
    /// The sets of features, which are maps unless they give another `kind`. Each has block
    /// classifiers of its own.
    pub maps: Vec<Features>,
}

fn one() -> f32 {
    1.0
}

impl Learner for Stacked {
    type Learned = StackedModel;

    fn check(&self, input: Input) -> Result<()> {
        self.first_layer.check().map_err(Error::in_key("first_layer"))?;
        self.second_layer.check().map_err(Error::in_key("second_layer"))?;
        require_within("block", self.block, 1..=LONGEST_SIDE)?;
        require_within("step", self.step, 1..=LONGEST_SIDE)?;
        require_within("near_half", self.near_half, 0.0..=100.0)?;
        require_within("full_length_from", self.full_length_from, 0.01..=100.0)?;
        self.taper.iter().try_for_each(Taper::check)?;
        require_within("cohort_share", self.cohort_share, 0.0..=1.0)?;
        require_within("small_set_shrinkage", self.small_set_shrinkage, 0.0..=1e6)?;
        require_within("small_set_weight", self.small_set_weight, 0.01..=1.0)?;
        require_within("fill_up_to", self.fill_up_to, 0..=100_000)?;
        self.all_extractors(input).map(drop)
    }

    fn extractors(&self, input: Input, learned: &StackedModel) -> Result<Vec<Extractor>> {
        let extractors = self.all_extractors(input)?;
        let rule = "its `maps` are not the ones that were trained";
        require(extractors.len() == learned.layers.len(), rule)?;
        for (layer, extractor) in learned.layers.iter().zip(&extractors) {
            layer.check(self.layout(), extractor)?;
        }
        Ok(extractors)
    }

    /// The jittered copies and the second layer's input, beside the larger of the two layers'
    /// needs. The first holds the largest set of features with its mirror image.
    fn training_bytes(&self, input: Input, real: f64, _people: f64) -> Result<f64> {
        let copies = real * jitter::rounds(real as usize, self.fill_up_to) as f64;
        let (layout, faces) = (self.layout(), real + copies);
        let (mut first, mut joined) = (0.0, 0.0);
        for extractor in self.all_extractors(input)? {
            let blocks = layout.corners(extractor.regions()).len();
            let block = extractor.channels() * layout.block_size(extractor.regions()).area();
            joined += (blocks * block.min(self.first_layer.discriminants.unwrap_or(block))) as f64;
            let fitting = memory::at_once(blocks) * memory::lda_bytes(2.0 * faces, block as f64);
            first = (8.0 * faces * extractor.output_len() as f64 + fitting).max(first);
        }
        let held = 4.0 * (copies * input.size.area() as f64 + 2.0 * faces * joined);
        let samples =
            if self.taper_for(real as usize).is_some() { faces.max(joined) } else { faces };
        Ok(held + first.max(memory::lda_bytes(samples, joined)))
    }

    fn train(&self, input: Input, set: &TrainingSet<'_>) -> Result<Fitted<StackedModel>> {
        set.require_people(Cohort::FEWEST_PEOPLE)?;
        set.require_repeats()?;
        let (real, copies) = (set.faces.len(), jitter::copies(set, input.size, self.fill_up_to)?);
        let jittered = set.faces.iter().cycle().zip(&copies).map(|(face, copy)| face.showing(copy));
        let filled = TrainingSet {
            faces: set.faces.iter().copied().chain(jittered).collect(),
            labels: Labels::new(set.labels.ids().iter().cycle().take(real + copies.len())),
            ..*set
        };
        let freedom = (filled.labels.len() - filled.labels.classes()) as f64;
        let shrinkage = self.first_layer.shrinkage + self.small_set_shrinkage / freedom;
        let first_layer = self.first_layer.with_shrinkage(shrinkage);
        let shortfall = (1.0 - real as f32 / LARGE_SET).max(0.0);
        let plain_weight = 1.0 - shortfall * (1.0 - self.small_set_weight);

        let (mut layers, mut outputs, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for (index, extractor) in self.all_extractors(input)?.iter().enumerate() {
            set.report("block classifiers", index, self.maps.len())?;
            let weight = if extractor.source.resists_lighting() { 1.0 } else { plain_weight };
            let scaling = Scaling { weight, full_length_from: self.full_length_from };
            let (layer, output) =
                BlockLayer::fit(self.layout(), &first_layer, scaling, extractor, &filled)
                    .map_err(|error| error.renumbered(|face| face % real))?;
            places.extend(layer.places(extractor.regions(), input.size));
            layers.push(layer);
            outputs.extend(output);
        }
        require(!outputs.is_empty(), "too few faces have the features of its `maps`")?;
        set.report("second layer", 0, 1)?;
        let joined = Matrix::beside(&outputs)?;
        drop(outputs);
        let second = match self.taper_for(real) {
            Some(taper) => {
                let shrinkage = self.second_layer.shrinkage + taper.shrinkage;
                self.second_layer.with_shrinkage(shrinkage).fit_tapered(
                    joined.view(),
                    &filled.labels,
                    taper.between(&places),
                )
            }
            None => self.second_layer.fit(joined.view(), &filled.labels),
        }?;
        let second = Linear::rounded(second.projection());
        let vectors = second.apply(joined.view().slice_rows(0..real))?;
        let cohort = Cohort::fit(vectors, &set.labels, self.cohort_share)?;
        Ok(Fitted {
            learned: StackedModel { layers, second, cohort },
            note: None,
            calibration: None,
        })
    }
}

impl Stacked {
    fn all_extractors(&self, input: Input) -> Result<Vec<Extractor>> {
        sources::extractors("maps", &self.maps, Input { cell: self.cell, ..input })
    }

    fn taper_for(&self, faces: usize) -> Option<Taper> {
        self.taper.filter(|_| faces > self.fill_up_to)
    }

    fn layout(&self) -> Layout {
        Layout { block: self.block, step: self.step, near_half: self.near_half }
    }
}
