//! Softly pooled feature maps of a face.

use std::cell::RefCell;

use gaborface_gabor::{PoolPlan, Pooling, Scratch, Wavelet};
use gaborface_gradient::{GradientParams, GradientPlan, Order};
use gaborface_maps::FeatureMaps;
use gaborface_preprocess::LightingParams;
use gaborface_tensor::{Image, Size, simd};
use serde::{Deserialize, Serialize};

use super::gabor::check_filtering;
use super::source::{Extraction, Input, Lighting, Source, Worker};
use crate::error::{Error, Result, require, require_within};
use crate::face::{Face, Grey};

/// Gabor filters see zeros outside the image, so its edge is first repeated for this many half
/// cells.
const MARGIN: usize = 2;

thread_local! {
    /// Kept from face to face: for one face, fresh pages cost a tenth as much as the filters.
    static SCRATCH: RefCell<(Scratch, Vec<f32>)> = RefCell::default();
}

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

#[derive(Debug)]
pub(super) struct Maps {
    name: String,
    /// The power, and its value at each grey level.
    gamma: Option<(f32, Box<[f32; 256]>)>,
    lighting: Lighting,
    plan: Plan,
    surround: Option<f32>,
    half_cell: usize,
    grid: Size,
    mirror_channels: Vec<usize>,
}

#[derive(Debug)]
enum Plan {
    Gabor(PoolPlan),
    Gradient(GradientPlan),
}

impl Maps {
    pub fn new(features: &MapFeatures, Input { size, lighting, cell }: Input) -> Result<Self> {
        let tiles = [size.width, size.height].iter().all(|side| side.is_multiple_of(cell));
        let rule = "`cell` must be even, and divide both sides of the crop's `size`";
        require(tiles && cell.is_multiple_of(2), rule)?;
        let half_cell = cell / 2;
        let gradient = |name, order, channels| -> Result<_> {
            let params = GradientParams::new(order, channels, half_cell);
            let plan = GradientPlan::new(params, size).map_err(Error::in_key("filter"))?;
            Ok((name, plan.mirror_channels(), Plan::Gradient(plan)))
        };
        let (name, mirror_channels, plan) = match features.filter {
            Filter::Gabor(wavelet) => {
                let pooling = Pooling::default().with_cell(half_cell);
                let padded = Size::new(size.width + MARGIN * cell, size.height + MARGIN * cell);
                check_filtering(&wavelet, padded)?;
                let plan = PoolPlan::new(wavelet, padded, pooling).map_err(Error::recipe)?;
                let no_mirror =
                    || Error::recipe("a curved wavelet needs an even number of `orientations`");
                ("Gabor moduli", wavelet.mirror_filters().ok_or_else(no_mirror)?, Plan::Gabor(plan))
            }
            Filter::Edges(channels) => gradient("Gradient directions", Order::Edges, channels)?,
            Filter::Lines(channels) => gradient("Dark and bright lines", Order::Lines, channels)?,
        };
        require_within("gamma", features.gamma.unwrap_or(1.0), 0.01..=4.0)?;
        require_within("surround", features.surround.unwrap_or(0.0), 0.0..=1.0)?;
        let curve =
            |gamma| (gamma, Box::new(std::array::from_fn(|level| (level as f32).powf(gamma))));
        let lighting = features.lighting.or(lighting);
        Ok(Self {
            name: [name, lighting.map_or("", |_| ", after lighting normalisation")].concat(),
            gamma: features.gamma.map(curve),
            lighting: Lighting::new(lighting, size)?,
            plan,
            surround: features.surround,
            half_cell,
            grid: Size::new(size.width / cell, size.height / cell),
            mirror_channels,
        })
    }

    fn toned(&self, face: Face<'_>) -> Image<f32> {
        match (face.grey, &self.gamma) {
            (_, None) => face.to_floats(),
            (Grey::Bytes(view), Some((_, curve))) => view.map(|level| curve[usize::from(level)]),
            (Grey::Floats(view), Some((gamma, _))) => view.map(|level| level.powf(*gamma)),
        }
    }

    fn maps(&self, image: &Image<f32>) -> Extraction<FeatureMaps> {
        let mut maps = match &self.plan {
            Plan::Gabor(plan) => {
                let padded = centred_and_padded(image, MARGIN * self.half_cell);
                let pooled = SCRATCH.with_borrow_mut(|(scratch, planes)| -> Extraction<_> {
                    planes.resize(plan.output_len(), 0.0);
                    plan.extract_into(padded.view(), scratch, planes)?;
                    Ok(FeatureMaps::from_planes(planes, plan.grid())?.pooled_softly())
                })?;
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
}

impl Source for Maps {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn output_len(&self) -> usize {
        self.grid.area() * self.mirror_channels.len()
    }

    fn regions(&self) -> Size {
        self.grid
    }

    fn mirror_channels(&self) -> Option<&[usize]> {
        Some(&self.mirror_channels)
    }

    fn resists_lighting(&self) -> bool {
        self.surround.is_some()
    }

    fn worker(&self) -> Worker<'_> {
        let mut normalise = self.lighting.normaliser();
        Box::new(move |face, out| {
            out.copy_from_slice(self.maps(&normalise(self.toned(face))?)?.as_slice());
            Ok(())
        })
    }
}

fn centred_and_padded(image: &Image<f32>, margin: usize) -> Image<f32> {
    let mean = simd::sum_by(image.as_slice(), |value| value) / image.size().area() as f32;
    let mut padded = image.view().padded(margin);
    padded.as_mut_slice().iter_mut().for_each(|value| *value -= mean);
    padded
}
