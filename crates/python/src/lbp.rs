//! Local binary and ternary patterns.

use gaborface_lbp::{Method, Operator};
use pyo3::prelude::*;

use crate::arrays::Output;
use crate::errors::Result;
use crate::images::{Images, with_pixels};

/// scikit-image's `local_binary_pattern`, with its numbers, for a grey image or a stack of them.
///
/// It gives float64 of the image's shape. The image is zero outside.
///
/// Args:
///     P: The number of neighbours, from 1 to 32.
///     R: The radius of their circle, in pixels.
///     method: "default" is the code, and "ror" its least rotation. "uniform" has P + 2 bins that
///         ignore rotation, and "nri_uniform" P(P − 1) + 3 that do not. "var" is the neighbours'
///         variance, and NaN where that is 0.
#[pyfunction]
#[pyo3(signature = (image, P, R, method = "default"))]
#[allow(non_snake_case, reason = "they are scikit-image's keywords")]
pub fn local_binary_pattern<'py>(
    py: Python<'py>,
    image: Images<'py>,
    P: u32,
    R: f64,
    method: &str,
) -> Result<Output<'py, f64>> {
    let (method, size): (Method, _) = (method.parse()?, image.size());
    with_pixels!(image, images => images.filter(
        py,
        &[size.height, size.width],
        || (),
        |_, image, (), codes| Ok(gaborface_lbp::local_binary_pattern_into(image, P, R, method, codes)?),
    ))
}

/// Tan and Triggs' local ternary patterns of a grey image, or of each in a stack.
///
/// It gives uint32 of the shape (..., 2, height, width). The first codes have a bit for each of the
/// `P` neighbours at the radius `R` that is brighter than the centre by `threshold` or more, and the
/// second for each that is as much darker. The image's edges are repeated.
#[pyfunction]
#[allow(non_snake_case, reason = "as for local_binary_pattern")]
pub fn local_ternary_pattern<'py>(
    py: Python<'py>,
    image: Images<'py>,
    P: u32,
    R: f32,
    threshold: f32,
) -> Result<Output<'py, u32>> {
    let (circle, size) = (Operator::Circular { points: P, radius: R }, image.size());
    with_pixels!(image, images => images.filter(
        py,
        &[2, size.height, size.width],
        || (),
        |_, image, (), codes| {
            let [upper, lower] = gaborface_lbp::local_ternary_pattern(image, circle, threshold)?;
            codes[..size.area()].copy_from_slice(upper.as_slice());
            codes[size.area()..].copy_from_slice(lower.as_slice());
            Ok(())
        },
    ))
}
