//! Face alignment by two eyes, resizing, and the lighting normalisation of Tan and Triggs (2007).
//!
//! # Alignment
//!
//! [`align`] rotates, scales and shifts a photo so that the eyes land where a [`Geometry`] puts
//! them. Pixel centres lie at whole numbers, sampling is bilinear and edges are repeated. Where one
//! pixel of the crop spans s > 1 pixels of the photo, a Gaussian of σ = ½√(s² − 1) comes first.
//! [`warp`] does the same for any [`Similarity`], and [`resize`] suits faces already cut out.
//!
//! # Pose
//!
//! A [`PosePlan`] also turns the head to the front, given five landmarks.
//!
//! # Lighting
//!
//! A [`LightingPlan`] runs these steps, with the symbols of [`LightingParams`]:
//!
//! 1. I ← I^γ
//! 2. I ← (G(σ₀) − G(σ₁)) ∗ I, with Gaussians cut at ⌈3σ⌉ and edges repeated
//! 3. I ← I / mean(|I|^α)^(1/α)
//! 4. I ← I / mean(min(τ, |I|)^α)^(1/α)
//! 5. I ← τ tanh(I / τ)
//!
//! Every instruction set gives the same bits, except that the lighting chain rounds differently on a
//! processor with no fused multiply-add.
//!
//! ```
//! use gaborface_preprocess::{
//!     Eyes, Geometry, Image, LightingParams, LightingPlan, Point, Size, align,
//! };
//!
//! let photo = Image::from_fn(Size::new(320, 240), |x, y| (x * y % 251) as u8);
//! let eyes = Eyes::new(Point::new(120.0, 90.0), Point::new(200.0, 96.0));
//! let crop = align(photo.view(), eyes, &Geometry::SQUARE)?;
//!
//! let lighting = LightingPlan::new(LightingParams::default(), crop.size())?;
//! let face = lighting.normalise(crop.view())?;
//! assert!(face.as_slice().iter().all(|value| value.abs() <= 10.0));
//! # Ok::<(), gaborface_preprocess::PreprocessError>(())
//! ```

mod across;
mod align;
mod axis;
mod band_pass;
mod colour;
mod elementary;
mod error;
mod gather;
mod lighting;
mod pose;
mod register;
mod resample;
mod resize;
mod similarity;
#[cfg(test)]
mod tests;
mod warp;

pub use align::{Geometry, align};
pub use colour::sample_colour;
pub use error::PreprocessError;
pub use gaborface_tensor::{Eyes, Image, ImageView, Landmarks, Pixel, Point, ShapeError, Size};
pub use lighting::{LightingParams, LightingPlan, LightingScratch, normalise_lighting};
pub use pose::{Frontal, PoseParams, PosePlan, normalise_pose};
pub use register::displacement;
pub use resize::resize;
pub use similarity::Similarity;
pub use warp::warp;
