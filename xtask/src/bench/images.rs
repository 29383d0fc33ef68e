//! Contests on one image: preprocessing, Gabor filters, the DCT, gradients and detection.

use anyhow::{Context, Result};
use gaborface::{Eyes, Geometry, LightingParams, Point, Size};
use gaborface_dct::{DctParams, DctPlan};
use gaborface_detect::{Detector, Photo};
use gaborface_gabor::{Density, FeaturePlan, MapPlan, PoolPlan, Pooling, Scratch, Wavelet};
use gaborface_gradient::{GradientParams, GradientPlan, Order};
use gaborface_preprocess::LightingPlan;
use gaborface_tensor::Pixel;
use serde_json::json;

use super::contest::{Contest, Same};
use super::inputs::{normalised_photo, photo};
use crate::peers::{Array, Element};

/// Rounding in `f32`, with room to spare.
const EXACT: Same = Same::Values(1e-3);
/// Rounding to bytes, by different routes.
const BYTES: Same = Same::Values(1e-2);

pub fn lighting(contest: &mut Contest<'_>, size: Size, sigmas: [f32; 2]) -> Result<()> {
    let (image, [inner_sigma, outer_sigma]) = (photo(size, 1, 1)?, sigmas);
    let settings = json!({"inner_sigma": inner_sigma, "outer_sigma": outer_sigma});
    contest.enter(settings, &[Array::image("image", &image)])?;
    let params =
        LightingParams::default().with_inner_sigma(inner_sigma).with_outer_sigma(outer_sigma);
    let plan = LightingPlan::new(params, size)?;
    let (mut scratch, mut out) = (plan.scratch(), vec![0.0; size.area()]);
    contest.time(|| Ok(plan.normalise_into(image.view(), &mut scratch, &mut out)?))?;
    contest.check(EXACT, &out)
}

/// One pixel of the crop spans `step` pixels of the photo, and the eyes are 6° from level.
pub fn align(contest: &mut Contest<'_>, size: Size, step: f32) -> Result<()> {
    let (image, geometry) = (photo(size, 1, 1)?, Geometry::SQUARE);
    let reach = step * geometry.eye_distance / 2.0;
    let (x, y) = (size.width as f32 / 2.0, size.height as f32 * 0.42);
    let eye = |side: f32| Point::new(x + side * 0.995 * reach, y + side * 0.1 * reach);
    let eyes = Eyes::new(eye(-1.0), eye(1.0));
    let pair = |eyes: Eyes| [eyes.left(), eyes.right()].map(|eye| [eye.x, eye.y]);
    let settings =
        json!({"eyes": pair(eyes), "targets": pair(geometry.eyes()), "side": geometry.size.width});
    contest.enter(settings, &[Array::image("image", &image)])?;
    let crop = contest.time(|| Ok(gaborface_preprocess::align(image.view(), eyes, &geometry)?))?;
    contest.check(BYTES, crop.view().map(f32::from).as_slice())
}

pub fn resize<T: Pixel + Element>(contest: &mut Contest<'_>, from: Size, to: Size) -> Result<()> {
    let image = photo(from, 1, 1)?.view().map(|byte| T::from_f32(byte.into()));
    let settings = json!({"width": to.width, "height": to.height});
    contest.enter(settings, &[Array::image("image", &image)])?;
    let resized = contest.time(|| Ok(gaborface_preprocess::resize(image.view(), to)?))?;
    contest.check(BYTES, resized.view().map(T::to_f32).as_slice())
}

pub fn gabor(contest: &mut Contest<'_>, size: Size, sigma: f64, stride: usize) -> Result<()> {
    let image = normalised_photo(size)?;
    contest.enter(json!({"sigma": sigma, "stride": stride}), &[Array::image("image", &image)])?;
    let plan = FeaturePlan::new(Wavelet::new(sigma, 0.0), size, stride)?;
    let (mut scratch, mut out) = (plan.scratch(), vec![0.0; plan.output_len()]);
    contest.time(|| Ok(plan.extract_into(image.view(), &mut scratch, &mut out)?))?;
    contest.check(EXACT, &out)
}

pub fn gabor_dense(contest: &mut Contest<'_>, size: Size) -> Result<()> {
    let (image, wavelet) = (normalised_photo(size)?, Wavelet::default());
    contest.enter(json!({"sigma": wavelet.sigma}), &[Array::image("image", &image)])?;
    let plan = MapPlan::new(wavelet, size)?;
    let (mut scratch, mut out) = (plan.scratch(), vec![0.0; plan.output_len()]);
    contest.time(|| Ok(plan.modulus_into(image.view(), &mut scratch, &mut out)?))?;
    contest.check(EXACT, &out)
}

/// Mean moduli of a 128×160 face less its mean. The peer always filters every pixel.
pub fn pooled(
    contest: &mut Contest<'_>,
    wavelets: &[Wavelet],
    cell: usize,
    density: Density,
) -> Result<()> {
    let face = photo(Geometry::TALL.size, 1, 1)?.view().map(f32::from);
    let mean = face.as_slice().iter().sum::<f32>() / face.size().area() as f32;
    let image = face.view().map(|pixel| pixel - mean);
    let pairs = Vec::from_iter(wavelets.iter().map(|one| [one.sigma, one.curvature]));
    contest.enter(json!({"wavelets": pairs, "cell": cell}), &[Array::image("image", &image)])?;
    let plan = |&wavelet| {
        PoolPlan::new(
            wavelet,
            image.size(),
            Pooling::default().with_cell(cell).with_density(density),
        )
    };
    let plans = wavelets.iter().map(plan).collect::<Result<Vec<_>, _>>()?;
    let mut outs = Vec::from_iter(plans.iter().map(|plan| vec![0.0; plan.output_len()]));
    let mut scratch = Scratch::default();
    contest.time(|| {
        let mut each = plans.iter().zip(&mut outs);
        Ok(each.try_for_each(|(plan, out)| plan.extract_into(image.view(), &mut scratch, out))?)
    })?;
    contest.check(if density == Density::Full { EXACT } else { Same::Values(0.05) }, &outs.concat())
}

pub fn dct(contest: &mut Contest<'_>, size: Size) -> Result<()> {
    let image = photo(size, 1, 1)?;
    contest.enter(json!({}), &[Array::image("image", &image)])?;
    let plan = DctPlan::new(DctParams::default(), size)?;
    let (mut scratch, mut out) = (plan.scratch(), vec![0.0; plan.output_len()]);
    contest.time(|| Ok(plan.extract_into(image.view(), &mut scratch, &mut out)?))?;
    contest.check(EXACT, &out)
}

pub fn gradients(contest: &mut Contest<'_>, size: Size) -> Result<()> {
    let image = photo(size, 1, 1)?;
    contest.count_memory();
    let params = GradientParams::new(Order::Edges, 16, 8);
    let plan = GradientPlan::new(params, size)?;
    contest.time(|| Ok(plan.extract(image.view())?)).map(drop)
}

/// The box of the one face. We search a second, coarser scale too.
pub fn detect(contest: &mut Contest<'_>, size: Size) -> Result<()> {
    let weights = contest.options.detector.as_ref().context("this row needs --detector")?;
    let grey = photo(size, 1, 1)?;
    contest.enter(json!({"weights": weights}), &[Array::image("image", &grey)])?;
    let bytes =
        std::fs::read(weights).with_context(|| format!("cannot read {}", weights.display()))?;
    let (detector, colour) = (Detector::new(&bytes)?, grey.view().map(|level| [level; 3]));
    let photo = Photo::rgb(colour.as_slice().as_flattened(), size)?;
    let boxes = contest.time(|| Ok(detector.detect(photo)?))?.into_iter().map(|face| face.bounds);
    let corners = boxes.flat_map(|found| [found.x, found.y, found.width, found.height]);
    contest.check(Same::Task(0.05), &Vec::from_iter(corners))
}
