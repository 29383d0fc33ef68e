//! The settings of a plan.

use gaborface_tensor::{Border, Size};

use crate::{Mapping, Operator};

/// The settings of LBP features. The default is uniform (8, 2) patterns in cells of 8×8 pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct LbpParams {
    /// The neighbours of a pixel.
    pub operator: Operator,
    /// Which codes share a bin.
    pub mapping: Mapping,
    /// The pixels that share a histogram.
    pub cell: Size,
}

gaborface_tensor::setters!(LbpParams {
    with_operator(operator: Operator),
    with_mapping(mapping: Mapping),
    with_cell(cell: Size),
});

impl Default for LbpParams {
    fn default() -> Self {
        Self { operator: Operator::default(), mapping: Mapping::default(), cell: Size::new(8, 8) }
    }
}

/// How a plan treats the edges of an image. The default repeats them, and counts every pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct LbpOptions {
    /// What lies outside the image.
    pub border: Border,
    /// The number of cells across and down, in place of [`LbpParams::cell`]. As in OpenCV's LBPH,
    /// the cells are equal, and cover only pixels whose neighbours all lie within the image. What
    /// is left over at the right and the bottom is not counted.
    pub grid: Option<Size>,
}

gaborface_tensor::setters!(LbpOptions { with_border(border: Border), with_grid(grid: Option<Size>) });

impl Default for LbpOptions {
    fn default() -> Self {
        Self { border: Border::Replicate, grid: None }
    }
}
