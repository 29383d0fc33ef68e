//! What every kind of feature has in common.

use std::fmt::Debug;

use gaborface_preprocess::{LightingParams, LightingPlan};
use gaborface_tensor::{Image, ImageView, Size};

use crate::error::{Error, Result};
use crate::face::Face;

/// The outcome for one face, of a stage from any crate.
pub(crate) type Extraction<T> = Result<T, Box<dyn std::error::Error>>;

/// Writes the features of one face after another, with working memory of its own.
pub(crate) type Worker<'a> = Box<dyn FnMut(Face<'_>, &mut [f32]) -> Extraction<()> + 'a>;

/// The crops that features are taken from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Input {
    pub size: Size,
    pub lighting: Option<LightingParams>,
    /// The side of a cell, for maps that do not give their own.
    pub cell: usize,
}

/// One kind of feature, made ready for crops of one size.
pub(crate) trait Source: Debug + Send + Sync {
    /// What a picture of it is captioned.
    fn name(&self) -> String;

    fn output_len(&self) -> usize;

    fn worker(&self) -> Worker<'_>;

    /// The grid of image regions whose values follow each other, row by row.
    fn regions(&self) -> Size {
        Size::new(1, 1)
    }

    /// The grid of each map, if the values are whole maps one after another.
    fn planes(&self) -> Option<Size> {
        None
    }

    /// If mirroring a face only exchanges regions and channels: each channel's partner.
    fn mirror_channels(&self) -> Option<&[usize]> {
        None
    }

    /// Whether the values change little with the lighting, even before anything is learned.
    fn resists_lighting(&self) -> bool {
        false
    }

    /// Whether `face` has such features. If not, its values are zeros.
    fn applies_to(&self, _face: Face<'_>) -> bool {
        true
    }
}

/// The lighting normalisation before a source, if there is any.
#[derive(Debug, Clone)]
pub(crate) struct Lighting(Option<LightingPlan>);

impl Lighting {
    pub fn new(params: Option<LightingParams>, size: Size) -> Result<Self> {
        let plan = params.map(|params| LightingPlan::new(params, size));
        Ok(Self(plan.transpose().map_err(Error::in_key("lighting"))?))
    }

    /// Normalises one image after another.
    pub fn normaliser(&self) -> impl FnMut(Image<f32>) -> Extraction<Image<f32>> {
        let mut plan = self.0.as_ref().map(|plan| (plan, plan.scratch()));
        move |image| {
            let Some((plan, scratch)) = &mut plan else { return Ok(image) };
            let mut lit = Image::filled(image.size(), 0.0);
            plan.normalise_into(image.view(), scratch, lit.as_mut_slice())?;
            Ok(lit)
        }
    }

    /// A worker that gives `extract` each face's normalised grey image.
    pub fn before<'a>(
        &'a self,
        mut extract: impl FnMut(ImageView<'_, f32>, &mut [f32]) -> Extraction<()> + 'a,
    ) -> Worker<'a> {
        let mut normalise = self.normaliser();
        Box::new(move |face, out| extract(normalise(face.to_floats())?.view(), out))
    }
}
