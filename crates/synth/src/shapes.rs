//! Branch-free building blocks, so that a loop over pixels vectorises.

use fastrand::Rng;

/// A generator whose stream is unrelated to those of nearby seeds and of other `purpose`s.
pub(crate) fn generator(seed: u64, purpose: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ purpose)
}

/// A uniform draw from `centre` ± `reach`.
pub(crate) fn around(rng: &mut Rng, centre: f32, reach: f32) -> f32 {
    centre + reach * (2.0 * rng.f32() - 1.0)
}

#[inline(always)]
pub(crate) fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// A smooth step from 0, for `t` ≤ −½, to 1, for `t` ≥ ½.
#[inline(always)]
pub(crate) fn step(t: f32) -> f32 {
    let t = 1.0 - positive(1.0 - positive(t + 0.5));
    t * t * (3.0 - 2.0 * t)
}

/// A smooth hill of height 1 at the origin, which is 0 outside the unit circle.
#[inline(always)]
pub(crate) fn hill(x: f32, y: f32) -> f32 {
    let height = positive(1.0 - x * x - y * y);
    height * height
}

#[inline(always)]
pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// A pseudo-random value in −1..1 for a point of the integer grid.
#[inline(always)]
pub(crate) fn white_noise(seed: u32, x: u32, y: u32) -> f32 {
    let bits = seed ^ x.wrapping_mul(0x9E37_79B1).wrapping_add(y.wrapping_mul(0x85EB_CA77));
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0x297A_2D39);
    bits as i32 as f32 / 2_147_483_648.0
}

/// [`white_noise`], interpolated between the grid points.
#[inline(always)]
pub(crate) fn smooth_noise(seed: u32, x: f32, y: f32) -> f32 {
    let ((column, right), (row, down)) = (grid_cell(x), grid_cell(y));
    let (next_column, next_row) = (column.wrapping_add(1), row.wrapping_add(1));
    let above = mix(white_noise(seed, column, row), white_noise(seed, next_column, row), right);
    let below =
        mix(white_noise(seed, column, next_row), white_noise(seed, next_column, next_row), right);
    mix(above, below, down)
}

/// The number of the cell around `position`, and how far through it that lies, eased.
#[inline(always)]
fn grid_cell(position: f32) -> (u32, f32) {
    // Adding 1.5 × 2²³ rounds to a whole number, which lands in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = position + ROUNDER;
    (rounded.to_bits(), step(position - (rounded - ROUNDER)))
}
