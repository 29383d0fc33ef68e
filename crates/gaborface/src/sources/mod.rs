//! The kinds of feature. Each is one file, and one entry in the list below.

mod colour;
mod dct;
mod extractor;
mod gabor;
mod grey;
mod lbp;
mod maps;
mod outside;
mod source;

use std::sync::Arc;

use gaborface_dct::DctParams;
use gaborface_gabor::{Blocks, Wavelet};
use gaborface_lbp::LbpParams;
use gaborface_preprocess::LightingParams;
use gaborface_tensor::Size;
use serde::{Deserialize, Serialize};

pub use colour::ColourFeatures;
pub use extractor::Extractor;
pub(crate) use extractor::in_rows;
pub use maps::{Filter, MapFeatures};
pub use outside::OutsideFeatures;
pub(crate) use source::{Input, Lighting};

use crate::error::{Result, require};
use crate::limits::MOST_SETS;

/// The side of a cell, in pixels, where neither a method nor a set of maps gives one.
pub(crate) const USUAL_CELL: usize = 8;

macro_rules! sources {
    ($input:ident: $($(#[$doc:meta])* $name:ident $fields:tt as $bound:tt => $source:expr,)*) => {
        /// One way to turn a face into a vector, with nothing learned.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
        pub enum Features {
            $($(#[$doc])* $name $fields,)*
        }

        impl Features {
            pub(crate) fn extractor(&self, $input: Input) -> Result<Extractor> {
                match self.clone() {
                    $(Self::$name $bound => Extractor::of(Arc::new($source?), $input.size),)*
                }
            }
        }
    };
}

sources! { input:
    /// The modulus of each Gabor filter on a grid, each map standardised.
    Gabor {
        /// The filters.
        #[serde(default)]
        wavelet: Wavelet,
        /// Pixels between samples.
        stride: usize,
    } as { wavelet, stride } => gabor::Sampled::new(wavelet, stride, input),
    /// Means of the Gabor modulus, grouped in blocks that are each standardised.
    GaborBlocks {
        /// The filters.
        #[serde(default)]
        wavelet: Wavelet,
        /// The sizes of the blocks and of the cells in them.
        #[serde(default)]
        blocks: Blocks,
    } as { wavelet, blocks } => gabor::InBlocks::new(wavelet, blocks, input),
    /// Histograms of local binary patterns.
    Lbp(LbpParams) as (params) => lbp::Lbp::new(params, input),
    /// Leading DCT coefficients of small blocks, not normalised.
    Dct(DctParams) as (params) => dct::Dct::new(params, input),
    /// The pixels themselves.
    Grey {} as {} => grey::Grey::new(input),
    /// Softly pooled responses of a bank of filters.
    Maps(MapFeatures) as (maps) => maps::Maps::new(&maps, input),
    /// Chroma and brightness against those of the skin. A grey face has none.
    Colour(ColourFeatures) as (colour) => colour::Colour::new(colour, input),
    /// A vector that comes with each face.
    Outside(OutsideFeatures) as (outside) => outside::Outside::new(outside),
}

impl Features {
    /// The Gabor features of Tan and Triggs.
    pub fn gabor() -> Self {
        Self::Gabor { wavelet: Wavelet::default(), stride: 8 }
    }

    /// The LBP features of Tan and Triggs.
    pub fn lbp() -> Self {
        Self::Lbp(LbpParams::default())
    }
}

impl Extractor {
    /// Takes `features` from faces of `size`, after `lighting` if there is any.
    pub fn new(features: &Features, lighting: Option<LightingParams>, size: Size) -> Result<Self> {
        features.extractor(Input { size, lighting, cell: USUAL_CELL })
    }
}

/// One extractor for each of the `sets` that a recipe lists under `key`.
pub(crate) fn extractors(key: &str, sets: &[Features], input: Input) -> Result<Vec<Extractor>> {
    let rule = format!("give from 1 to {MOST_SETS} sets of `{key}`");
    require((1..=MOST_SETS).contains(&sets.len()), &rule)?;
    sets.iter().map(|set| set.extractor(input)).collect()
}
