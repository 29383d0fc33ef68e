//! The local DCT.

use gaborface_dct::{DctParams, DctPlan};
use gaborface_tensor::Size;
use pyo3::prelude::*;

use crate::arrays::Output;
use crate::errors::Result;
use crate::images::{Images, with_pixels};

/// The orthonormal DCT-II of each block of a grey image, or of each image in a stack.
///
/// It gives float32 of the shape (..., rows of blocks, columns of blocks, coefficients). An image
/// that is no whole number of blocks is extended by repeating its edges.
///
/// Args:
///     block: The side of a block, in pixels.
///     coefficients: How many to keep, in JPEG's zig-zag order.
///     skip: How many to leave out before those. The first measures only brightness.
#[pyfunction]
#[pyo3(signature = (image, *, block = 8, coefficients = 10, skip = 1))]
pub fn local_dct<'py>(
    py: Python<'py>,
    image: Images<'py>,
    block: usize,
    coefficients: usize,
    skip: usize,
) -> Result<Output<'py, f32>> {
    let params = DctParams::default()
        .with_block(block)
        .with_coefficients(coefficients)
        .with_skip(skip)
        .with_region(Size::new(block, block));
    let plan = DctPlan::new(params, image.size())?;
    with_pixels!(image, images => images.filter(
        py,
        &[plan.grid().height, plan.grid().width, coefficients],
        || plan.scratch(),
        |_, image, scratch, output| Ok(plan.extract_into(image, scratch, output)?),
    ))
}
