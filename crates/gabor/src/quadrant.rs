//! Mirroring a kernel gives another orientation's: ψ(−x, y) is that of π − φ, and ψ(x, −y) that of
//! −φ. So only angles from 0 to π/2 are filtered, in four parts that are even or odd in x and in y,
//! and each orientation is a signed sum of those.

use std::f64::consts::PI;

use crate::Wavelet;

/// An angle from 0 to π/2.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Angle {
    pub sin: f64,
    pub cos: f64,
}

impl Angle {
    /// Whether the kernel has a part of these parities (0 even, 1 odd). One that points along an
    /// axis is even across it.
    pub fn has_part(self, x_parity: usize, y_parity: usize) -> bool {
        (x_parity == 0 || self.cos != 0.0) && (y_parity == 0 || self.sin != 0.0)
    }
}

/// An orientation, as the mirror image of an [`Angle`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mirror {
    /// The angle's index.
    pub angle: usize,
    flip_x: bool,
    flip_y: bool,
}

impl Mirror {
    /// The sign that the part of these parities takes.
    pub fn sign(self, x_parity: usize, y_parity: usize) -> f64 {
        if (self.flip_x && x_parity == 1) == (self.flip_y && y_parity == 1) { 1.0 } else { -1.0 }
    }
}

/// The distinct angles, 0 first, and each orientation as a mirror image of one.
pub(crate) fn reduce(wavelet: &Wavelet) -> (Vec<Angle>, Vec<Mirror>) {
    let half_turn = wavelet.orientations;
    let mut angles = Vec::new();
    let mirror = |orientation| {
        let steps = wavelet.angle_steps(orientation);
        let upper = steps.min(2 * half_turn - steps);
        let reduced = upper.min(half_turn - upper);
        let (sin, cos) = (PI * reduced as f64 / half_turn as f64).sin_cos();
        let angle = Angle { sin, cos: if 2 * reduced == half_turn { 0.0 } else { cos } };
        let angle = angles.iter().position(|&known| known == angle).unwrap_or_else(|| {
            angles.push(angle);
            angles.len() - 1
        });
        Mirror { angle, flip_x: reduced != upper, flip_y: upper != steps }
    };
    let mirrors = (0..half_turn).map(mirror).collect();
    (angles, mirrors)
}
