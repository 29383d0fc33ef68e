use gaborface_dct::{DctParams, DctPlan, DctScratch};
use gaborface_gabor::{BlockPlan, Blocks, FeaturePlan, Wavelet};
use gaborface_lbp::{LbpParams, LbpPlan, LbpScratch};
use gaborface_preprocess::{LightingParams, LightingPlan, LightingScratch};
use gaborface_tensor::{Matrix, Size};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::face::checked;
use crate::{Error, Face, FaceProblem, Result, limits};

/// One way to turn a face into a vector, with nothing learned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Features {
    /// The modulus of each Gabor filter on a grid, each map standardised.
    Gabor {
        /// The filters.
        #[serde(default)]
        wavelet: Wavelet,
        /// Pixels between samples.
        stride: usize,
    },
    /// Means of the Gabor modulus, grouped in blocks that are each standardised.
    GaborBlocks {
        /// The filters.
        #[serde(default)]
        wavelet: Wavelet,
        /// The sizes of the blocks and of the cells in them.
        #[serde(default)]
        blocks: Blocks,
    },
    /// Histograms of local binary patterns.
    Lbp(LbpParams),
    /// Leading DCT coefficients of small blocks, not normalised.
    Dct(DctParams),
    /// The pixels themselves.
    Grey {},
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

/// [`Features`] made ready for faces of one size.
#[derive(Debug, Clone)]
pub struct Extractor {
    size: Size,
    lighting: Option<LightingPlan>,
    plan: Plan,
}

#[derive(Debug, Clone)]
enum Plan {
    Gabor(FeaturePlan),
    GaborBlocks(BlockPlan),
    Lbp(LbpPlan),
    Dct(DctPlan),
    Grey,
}

/// One thread's working memory. Each part is made when it is first needed.
#[derive(Default)]
struct Scratch {
    lighting: Option<LightingScratch>,
    gabor: gaborface_gabor::Scratch,
    lbp: Option<LbpScratch>,
    dct: Option<DctScratch>,
}

impl Extractor {
    /// Takes `features` from faces of `size`, after `lighting` if there is any.
    pub fn new(features: &Features, lighting: Option<LightingParams>, size: Size) -> Result<Self> {
        let lighting = lighting_plan(lighting, size)?;
        if let Features::Gabor { wavelet, .. } | Features::GaborBlocks { wavelet, .. } = features {
            limits::check_filtering(wavelet, size)?;
        }
        let plan = match *features {
            Features::Gabor { wavelet, stride } => {
                Plan::Gabor(FeaturePlan::new(wavelet, size, stride).map_err(Error::recipe)?)
            }
            Features::GaborBlocks { wavelet, blocks } => Plan::GaborBlocks(
                BlockPlan::new(wavelet, size, blocks).map_err(Error::in_key("blocks"))?,
            ),
            Features::Lbp(params) => {
                Plan::Lbp(LbpPlan::new(params, size).map_err(Error::in_key("lbp"))?)
            }
            Features::Dct(params) => {
                Plan::Dct(DctPlan::new(params, size).map_err(Error::in_key("dct"))?)
            }
            Features::Grey {} => Plan::Grey,
        };
        let extractor = Self { size, lighting, plan };
        limits::check_values(extractor.output_len())?;
        Ok(extractor)
    }

    /// The length of one face's vector.
    pub fn output_len(&self) -> usize {
        match &self.plan {
            Plan::Gabor(plan) => plan.output_len(),
            Plan::GaborBlocks(plan) => plan.output_len(),
            Plan::Lbp(plan) => plan.output_len(),
            Plan::Dct(plan) => plan.output_len(),
            Plan::Grey => self.size.area(),
        }
    }

    /// The grid of image regions whose values follow each other in the vector, row by row.
    pub fn regions(&self) -> Size {
        match &self.plan {
            Plan::GaborBlocks(plan) => plan.grid(),
            Plan::Lbp(plan) => plan.grid(),
            Plan::Dct(plan) => plan.grid(),
            Plan::Gabor(_) | Plan::Grey => Size::new(1, 1),
        }
    }

    /// One row of features for each face, computed in parallel.
    pub fn extract<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
    ) -> Result<Matrix> {
        self.extract_checked(&checked(faces, self.size)?)
    }

    pub(crate) fn extract_checked(&self, faces: &[Face<'_>]) -> Result<Matrix> {
        in_rows(faces, self.output_len(), |face, scratch, row| self.extract_one(face, scratch, row))
    }

    fn extract_one(
        &self,
        face: Face<'_>,
        scratch: &mut Scratch,
        out: &mut [f32],
    ) -> Extraction<()> {
        let mut image = face.to_floats();
        if let Some(plan) = &self.lighting {
            let (raw, scratch) =
                (image.clone(), scratch.lighting.get_or_insert_with(|| plan.scratch()));
            plan.normalise_into(raw.view(), scratch, image.as_mut_slice())?;
        }
        let view = image.view();
        match &self.plan {
            Plan::Gabor(plan) => plan.extract_into(view, &mut scratch.gabor, out)?,
            Plan::GaborBlocks(plan) => plan.extract_into(view, &mut scratch.gabor, out)?,
            Plan::Lbp(plan) => {
                plan.extract_into(view, scratch.lbp.get_or_insert_with(|| plan.scratch()), out)?;
            }
            Plan::Dct(plan) => {
                plan.extract_into(view, scratch.dct.get_or_insert_with(|| plan.scratch()), out)?;
            }
            Plan::Grey => out.copy_from_slice(image.as_slice()),
        }
        Ok(())
    }
}

pub(crate) fn lighting_plan(
    params: Option<LightingParams>,
    size: Size,
) -> Result<Option<LightingPlan>> {
    let plan = params.map(|params| LightingPlan::new(params, size));
    plan.transpose().map_err(Error::in_key("lighting"))
}

/// The outcome for one face, of a stage from any crate.
pub(crate) type Extraction<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Lets `fill` write a row of `length` values for each face, in parallel, with one scratch value
/// for each run of faces. The error names the first face that failed.
pub(crate) fn in_rows<Scratch: Default>(
    faces: &[Face<'_>],
    length: usize,
    fill: impl Fn(Face<'_>, &mut Scratch, &mut [f32]) -> Extraction<()> + Sync,
) -> Result<Matrix> {
    let mut matrix = Matrix::zeros(faces.len(), length);
    let rows = matrix.as_mut_slice().par_chunks_mut(length).zip(faces).enumerate();
    let try_fill = |scratch: &mut Scratch, (index, (row, &face))| {
        let cause = fill(face, scratch, row).err()?;
        Some(Error::Face { index, problem: FaceProblem::Unusable(cause.to_string()) })
    };
    let failure = rows.map_init(Scratch::default, try_fill).find_map_first(|failure| failure);
    failure.map_or(Ok(matrix), Err)
}
