//! Local binary patterns (LBP): code images, mappings, cell histograms and their comparison.
//!
//! The code of a pixel c with neighbours 0 to P − 1 is Σₙ 2ⁿ · [Iₙ ≥ I_c], equation 2 of Tan and
//! Triggs (2007).
//!
//! - Bit 0 is the neighbour to the east, and the bits go anticlockwise on the screen.
//! - A tie sets the bit, so a flat region has every bit set.
//! - Points between pixels are interpolated bilinearly, from differences to the centre. Adding a
//!   constant to a `u8` image therefore changes no code.
//! - Edges are repeated, unless [`LbpOptions`] give another border, so every pixel has a code.
//! - Every instruction set gives the same codes.
//!
//! A [`Mapping`] gives each code a bin. The features are the counts of each bin in each cell, with
//! the cells row by row. Pixels left over at the right and the bottom form smaller cells.
//!
//! [`local_binary_pattern`] follows scikit-image instead, and an [`LtpPlan`] gives ternary patterns.
//!
//! ```
//! use gaborface_lbp::{ImageView, LbpParams, LbpPlan, Operator, Size};
//!
//! let pixels: [u8; 9] = [
//!     1, 9, 1, //
//!     1, 5, 5, //
//!     1, 1, 7,
//! ];
//! let image = ImageView::new(&pixels, Size::new(3, 3))?;
//! let params = LbpParams::default().with_operator(Operator::Square);
//! let plan = LbpPlan::new(params, image.size())?;
//!
//! // East ties (bit 0); north (bit 2) and south-east (bit 7) are brighter.
//! assert_eq!(plan.codes(image)?.view().at(1, 1), 0b1000_0101);
//!
//! let histogram = plan.extract(image)?;
//! assert_eq!((histogram.len(), histogram.iter().sum()), (59, 9.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod band;
mod coder;
mod error;
mod mapping;
mod measure;
mod operator;
mod params;
mod pattern;
mod plan;
mod sampler;
mod ternary;
#[cfg(test)]
mod tests;

pub use error::LbpError;
pub use gaborface_tensor::{Border, Image, ImageView, Pixel, ShapeError, Size};
pub use mapping::Mapping;
pub use measure::{chi_square, intersection};
pub use operator::Operator;
pub use params::{LbpOptions, LbpParams};
pub use pattern::{Method, local_binary_pattern, local_binary_pattern_into};
pub use plan::{LbpPlan, LbpScratch, lbp_histograms};
pub use ternary::{LtpPlan, local_ternary_pattern};
