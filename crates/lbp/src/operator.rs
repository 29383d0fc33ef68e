//! Where a pixel's neighbours lie.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use crate::LbpError;

pub(crate) const POINTS: RangeInclusive<u32> = 2..=32;
pub(crate) const RADII: RangeInclusive<f32> = 0.5..=256.0;

/// The neighbours with which a pixel is compared.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case", deny_unknown_fields))]
pub enum Operator {
    /// The eight other pixels of the 3×3 square.
    Square,
    /// Points evenly spaced on a circle.
    Circular {
        /// P, from 2 to 32.
        points: u32,
        /// R, from 0.5 to 256 pixels.
        radius: f32,
    },
}

impl Default for Operator {
    /// Eight points at a radius of 2.
    fn default() -> Self {
        Self::Circular { points: 8, radius: 2.0 }
    }
}

impl Operator {
    /// The number of neighbours, and so of bits in a code.
    pub fn points(self) -> u32 {
        match self {
            Self::Square => 8,
            Self::Circular { points, .. } => points,
        }
    }

    /// Whole pixels that the neighbours reach on each side.
    pub(crate) fn margin(self) -> usize {
        match self {
            Self::Square => 1,
            Self::Circular { radius, .. } => radius.ceil() as usize,
        }
    }

    pub(crate) fn validate(self) -> Result<(), LbpError> {
        match self {
            Self::Circular { points, .. } if !POINTS.contains(&points) => {
                Err(LbpError::Points(points))
            }
            Self::Circular { radius, .. } if !RADII.contains(&radius) => {
                Err(LbpError::Radius(radius))
            }
            _ => Ok(()),
        }
    }

    /// The step (right, down) from a pixel to the neighbour of `bit`.
    pub(crate) fn offset(self, bit: u32) -> [f64; 2] {
        direction(bit, self.points()).map(|direction| match self {
            Self::Square => direction.round(),
            Self::Circular { radius, .. } => {
                // A point on a pixel's centre must not pick up a trace of the next pixel.
                let step = f64::from(radius) * direction;
                if (step - step.round()).abs() < 1e-9 { step.round() } else { step }
            }
        })
    }
}

/// The unit step (right, down) towards the neighbour of `bit`, of `points` on a circle.
pub(crate) fn direction(bit: u32, points: u32) -> [f64; 2] {
    let (sin, cos) = (TAU * f64::from(bit) / f64::from(points)).sin_cos();
    [cos, -sin]
}
