//! Covariance tapering for the second layer.

use gaborface_tensor::Point;
use serde::{Deserialize, Serialize};

use crate::error::{Result, require_within};

/// Damps the covariance between people of two blocks that are d pixels apart, by the factor
/// 1 − `share` + `share` · exp(−d² / 2 `reach`²). That is like training on more people, each made
/// from the parts of several.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Taper {
    /// From 0, for no damping, to 1.
    pub share: f32,
    /// In pixels of the crop.
    pub reach: f32,
    /// Added to the layer's shrinkage. Tapering lets in more weak directions, which need it.
    pub shrinkage: f64,
}

impl Taper {
    pub(super) fn check(&self) -> Result<()> {
        require_within("share", self.share, 0.0..=1.0)?;
        require_within("shrinkage", self.shrinkage, 0.0..=1e6)?;
        require_within("reach", self.reach, 0.01..=1e6)
    }

    /// The factor for each two values, which lie at these `places`.
    pub(super) fn between(self, places: &[Point]) -> impl Fn(usize, usize) -> f64 {
        move |i, j| {
            let (dx, dy) = (places[i].x - places[j].x, places[i].y - places[j].y);
            let nearness = (-0.5 * (dx * dx + dy * dy) / self.reach.powi(2)).exp();
            f64::from(1.0 - self.share + self.share * nearness)
        }
    }
}
