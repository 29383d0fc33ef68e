//! Alignment, resizing and lighting.

use gaborface_preprocess::{Geometry, LightingParams, LightingPlan};
use gaborface_tensor::{ImageView, Size};
use pyo3::prelude::*;

use crate::arrays::{Array, Output, wrong_shape};
use crate::errors::Result;
use crate::faces::eyes_at;
use crate::images::{Images, size_from, with_pixels};

/// Tan and Triggs' lighting normalisation of a grey image or a stack of them, as float32.
///
/// Args:
///     gamma: The power that lifts shadows. Zero takes the logarithm.
///     inner_sigma: The Gaussian that removes noise, in pixels.
///     outer_sigma: The Gaussian whose subtraction removes shading.
///     alpha: The power that keeps highlights from setting the contrast.
///     tau: The bound on the output's magnitude.
///     mask: The pixels that count, as booleans (height, width). The others come out as 0.
#[pyfunction]
#[pyo3(signature = (
    image, *, gamma = 0.2, inner_sigma = 1.0, outer_sigma = 2.0, alpha = 0.1, tau = 10.0, mask = None
))]
#[allow(clippy::too_many_arguments, reason = "they are keywords")]
pub fn normalise_lighting<'py>(
    py: Python<'py>,
    image: Images<'py>,
    gamma: f32,
    inner_sigma: f32,
    outer_sigma: f32,
    alpha: f32,
    tau: f32,
    mask: Option<Array<bool>>,
) -> Result<Output<'py, f32>> {
    let params = LightingParams::default()
        .with_gamma(gamma)
        .with_inner_sigma(inner_sigma)
        .with_outer_sigma(outer_sigma)
        .with_alpha(alpha)
        .with_tau(tau);
    let size = image.size();
    let mut plan = LightingPlan::new(params, size)?;
    if let Some(mask) = mask {
        let matrix = mask.matrix()?;
        let mask = ImageView::new(mask.values(), Size::new(matrix.cols(), matrix.rows()))?;
        plan = plan.with_mask(mask)?;
    }
    with_pixels!(image, images => images.filter(
        py,
        &[size.height, size.width],
        || plan.scratch(),
        |_, image, scratch, output| Ok(plan.normalise_into(image, scratch, output)?),
    ))
}

/// Cuts out the face of a grey image or of each in a stack, with its eyes level and centred.
///
/// Edges are repeated where the crop reaches outside. uint8, uint16 and floats keep their type.
///
/// Args:
///     eyes: ((x, y), (x, y)) in either order: one pair for all images, or a pair for each.
///     shape: The crop's (height, width), by default (128, 128).
///     eye_distance: Pixels between the eyes in the crop.
///     eye_row: The row on which they lie.
#[pyfunction]
#[pyo3(signature = (image, eyes, shape = [128, 128], *, eye_distance = 64.0, eye_row = 38.0))]
pub fn align<'py>(
    py: Python<'py>,
    image: Images<'py>,
    eyes: Array<f32>,
    shape: [usize; 2],
    eye_distance: f32,
    eye_row: f32,
) -> Result<Bound<'py, PyAny>> {
    let geometry = Geometry::new(size_from(shape), eye_distance, eye_row);
    geometry.validate()?;
    let stack = with_pixels!(image, images => images.split().0);
    if eyes.shape() != [2, 2] && eyes.shape() != [stack, &[2, 2]].concat() {
        return Err(wrong_shape(eyes.shape(), "eyes ((x, y), (x, y)), once or for each image"));
    }
    let pairs: &[[f32; 4]] = eyes.values().as_chunks().0;
    with_pixels!(image, images => images.filter(py, &shape, || (), |number, image, (), output| {
        let [x1, y1, x2, y2] = pairs[number % pairs.len()];
        let crop = gaborface_preprocess::align(image, eyes_at(((x1, y1), (x2, y2))), &geometry)?;
        output.copy_from_slice(crop.as_slice());
        Ok(())
    }).map(Bound::into_any))
}

/// Stretches a grey image, or each of a stack, to `shape`, which is (height, width).
///
/// It averages areas along an axis that shrinks, and interpolates along one that grows.
#[pyfunction]
pub fn resize<'py>(
    py: Python<'py>,
    image: Images<'py>,
    shape: [usize; 2],
) -> Result<Bound<'py, PyAny>> {
    let size = size_from(shape);
    with_pixels!(image, images => images.filter(py, &shape, || (), |_, image, (), output| {
        output.copy_from_slice(gaborface_preprocess::resize(image, size)?.as_slice());
        Ok(())
    }).map(Bound::into_any))
}
