//! Softly pooled feature maps of a face, which the stacked and whitened methods start from.

use gaborface_gabor::{PoolPlan, Pooling, Scratch, Wavelet};
use gaborface_gradient::{GradientParams, GradientPlan, Order};
use gaborface_maps::FeatureMaps;
use gaborface_preprocess::{LightingParams, LightingPlan};
use gaborface_tensor::{Image, Size, simd};
use serde::{Deserialize, Serialize};

use crate::error::{require, require_within};
use crate::features::{Extraction, lighting_plan};
use crate::{Error, Face, Recipe, Result, limits};

/// Gabor filters see zeros outside the image, so its edge is first repeated for this many half
/// cells.
const MARGIN: usize = 2;

/// One set of channels: a tone curve or lighting step, then a bank of filters. The responses are
/// pooled softly into cells, and their square roots are taken.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFeatures {
    /// The filters.
    pub filter: Filter,
    /// The power that grey levels are raised to, if they are.
    pub gamma: Option<f32>,
    /// The lighting normalisation for this set, in place of the recipe's.
    pub lighting: Option<LightingParams>,
    /// If given, the maps' contrast is normalised before and after this share of each cell's
    /// surround is subtracted. What is left changes little with the lighting.
    pub surround: Option<f32>,
}

/// A bank of filters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Filter {
    /// The modulus of each Gabor filter.
    Gabor(Wavelet),
    /// This many directions of the gradient.
    Edges(usize),
    /// Dark and bright lines, in half this many orientations.
    Lines(usize),
}

/// [`MapFeatures`] made ready for one crop and cell.
#[derive(Debug, Clone)]
pub(crate) struct MapExtractor {
    /// The power, and its value at each grey level.
    gamma: Option<(f32, Box<[f32; 256]>)>,
    lighting: Option<LightingPlan>,
    plan: Plan,
    surround: Option<f32>,
    half_cell: usize,
    grid: Size,
    mirror_channels: Vec<usize>,
}

#[derive(Debug, Clone)]
enum Plan {
    Gabor(PoolPlan),
    Gradient(GradientPlan),
}

impl MapExtractor {
    /// One extractor for each of `sets`.
    pub fn all(sets: &[MapFeatures], cell: usize, recipe: &Recipe) -> Result<Vec<Self>> {
        let Size { width, height } = recipe.crop.size;
        require((1..=16).contains(&sets.len()), "give from 1 to 16 sets of `maps`")?;
        let tiles =
            cell.is_multiple_of(2) && width.is_multiple_of(cell) && height.is_multiple_of(cell);
        require(tiles, "`cell` must be even, and divide both sides of the crop's `size`")?;
        sets.iter().map(|set| Self::new(set, cell, recipe)).collect()
    }

    fn new(features: &MapFeatures, cell: usize, recipe: &Recipe) -> Result<Self> {
        let (size, half_cell) = (recipe.crop.size, cell / 2);
        let gradient = |order, channels| -> Result<_> {
            let params = GradientParams { order, channels, cell: half_cell };
            let plan = GradientPlan::new(params, size).map_err(Error::in_key("filter"))?;
            Ok((plan.mirror_channels(), Plan::Gradient(plan)))
        };
        let (mirror_channels, plan) = match features.filter {
            Filter::Gabor(wavelet) => {
                let pooling = Pooling { cell: half_cell, ..Pooling::default() };
                let padded = Size::new(size.width + MARGIN * cell, size.height + MARGIN * cell);
                limits::check_filtering(&wavelet, padded)?;
                let plan = PoolPlan::new(wavelet, padded, pooling).map_err(Error::recipe)?;
                let no_mirror =
                    || Error::recipe("a bent wavelet needs an even number of `orientations`");
                (wavelet.mirror_filters().ok_or_else(no_mirror)?, Plan::Gabor(plan))
            }
            Filter::Edges(channels) => gradient(Order::Edges, channels)?,
            Filter::Lines(channels) => gradient(Order::Lines, channels)?,
        };
        limits::check_values(mirror_channels.len() * (size.area() / half_cell.pow(2)))?;
        require_within("gamma", features.gamma.unwrap_or(1.0), 0.01..=4.0)?;
        require_within("surround", features.surround.unwrap_or(0.0), 0.0..=1.0)?;
        let curve =
            |gamma| (gamma, Box::new(std::array::from_fn(|level| (level as f32).powf(gamma))));
        Ok(Self {
            gamma: features.gamma.map(curve),
            lighting: lighting_plan(features.lighting.or(recipe.lighting), size)?,
            plan,
            surround: features.surround,
            half_cell,
            grid: Size::new(size.width / cell, size.height / cell),
            mirror_channels,
        })
    }

    pub fn grid(&self) -> Size {
        self.grid
    }

    pub fn channels(&self) -> usize {
        self.mirror_channels.len()
    }

    /// The number of values in a face's maps.
    pub fn output_len(&self) -> usize {
        self.grid.area() * self.channels()
    }

    pub fn maps(&self, face: Face<'_>, scratch: &mut Scratch) -> Extraction<FeatureMaps> {
        let mut image = match (face, &self.gamma) {
            (_, None) => face.to_floats(),
            (Face::Bytes(view), Some((_, curve))) => view.map(|level| curve[usize::from(level)]),
            (Face::Floats(view), Some((gamma, _))) => view.map(|level| level.powf(*gamma)),
        };
        if let Some(plan) = &self.lighting {
            image = plan.normalise(image.view())?;
        }
        let mut maps = match &self.plan {
            Plan::Gabor(plan) => {
                let mut planes = vec![0.0; plan.output_len()];
                let padded = centred_and_padded(&image, MARGIN * self.half_cell);
                plan.extract_into(padded.view(), scratch, &mut planes)?;
                let pooled = FeatureMaps::from_planes(&planes, plan.grid())?.pooled_softly();
                pooled.region(MARGIN / 2, MARGIN / 2, self.grid)?
            }
            Plan::Gradient(plan) => {
                FeatureMaps::from_planes(&plan.extract(image.view())?, plan.grid())?.pooled_softly()
            }
        };
        maps.take_roots();
        if let Some(share) = self.surround {
            maps.normalise_contrast();
            maps.subtract_surround(share);
            maps.normalise_contrast();
        }
        Ok(maps)
    }

    /// The maps of the mirrored face.
    pub fn mirrored(&self, maps: &FeatureMaps) -> Extraction<FeatureMaps> {
        Ok(maps.mirrored(&self.mirror_channels)?)
    }
}

fn centred_and_padded(image: &Image<f32>, margin: usize) -> Image<f32> {
    let mean = simd::sum_by(image.as_slice(), |value| value) / image.size().area() as f32;
    let mut padded = image.view().padded(margin);
    padded.as_mut_slice().iter_mut().for_each(|value| *value -= mean);
    padded
}
