//! The separable DCT of several blocks at once, one in each vector lane.

use std::f64::consts::PI;

/// Blocks transformed together.
pub(crate) const LANES: usize = 16;

/// One value of each block in a batch.
pub(crate) type Lanes = [f32; LANES];

/// The chosen coefficients of blocks of one size.
#[derive(Debug, Clone)]
pub(crate) struct Transform {
    side: usize,
    /// The cosine of each frequency, sampled at each pixel.
    basis: Vec<f32>,
    /// (u, v) of each coefficient.
    frequencies: Vec<(usize, usize)>,
    /// How many of the lowest u are in use.
    across: usize,
}

/// Every (u, v) of a block, in JPEG's order.
fn zig_zag(side: usize) -> Vec<(usize, usize)> {
    let mut order: Vec<_> = (0..side * side).map(|index| (index % side, index / side)).collect();
    order.sort_by_key(|&(u, v)| (u + v, if (u + v) % 2 == 0 { u } else { v }));
    order
}

impl Transform {
    pub(crate) fn new(side: usize, skip: usize, kept: usize) -> Self {
        let cosine = |index: usize| {
            let (frequency, pixel) = ((index / side) as f64, (index % side) as f64);
            let gain = (if frequency == 0.0 { 1.0 } else { 2.0 } / side as f64).sqrt();
            (gain * ((pixel + 0.5) * frequency * PI / side as f64).cos()) as f32
        };
        let frequencies = zig_zag(side)[skip..skip + kept].to_vec();
        let across = frequencies.iter().fold(0, |count, &(u, _)| count.max(u + 1));
        Self { side, basis: (0..side * side).map(cosine).collect(), frequencies, across }
    }

    /// Replaces the first of `pixels` by the coefficients. `partial` is as long as `pixels`.
    #[inline(always)]
    pub(crate) fn apply(&self, pixels: &mut [Lanes], partial: &mut [Lanes]) {
        let side = self.side;
        // Measured from its first pixel, a flat block gives exact zeros, not rounding errors that
        // the normaliser would scale to unit length.
        let level = pixels[0];
        for u in 0..self.across {
            for y in 0..side {
                partial[u * side + y] = self.project(&pixels[y * side..][..side], &level, u);
            }
        }
        for (coefficient, &(u, v)) in pixels.iter_mut().zip(&self.frequencies) {
            *coefficient = self.project(&partial[u * side..][..side], &[0.0; LANES], v);
        }
        if self.frequencies[0] == (0, 0) {
            for lane in 0..LANES {
                pixels[0][lane] += side as f32 * level[lane];
            }
        }
    }

    /// The level is subtracted here because a loop of its own vectorises badly on AVX-512.
    #[inline(always)]
    fn project(&self, line: &[Lanes], level: &Lanes, frequency: usize) -> Lanes {
        let mut sums = [0.0; LANES];
        for (values, &cosine) in line.iter().zip(&self.basis[frequency * self.side..]) {
            for lane in 0..LANES {
                sums[lane] += cosine * (values[lane] - level[lane]);
            }
        }
        sums
    }
}
