//! Logarithm, power and tanh without branches or library calls, so that loops over them vectorise.
//! They use no fused multiply-add, so every instruction set gives the same bits.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

const MANTISSA_BITS: u32 = 23;

/// log₂ `value`, for a positive, normal value.
#[inline(always)]
pub(crate) fn log2(value: f32) -> f32 {
    // value = m · 2^exponent with m in [√½, √2), and ln m = 2 artanh((m − 1) / (m + 1)).
    let bits = value.to_bits() as i32;
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << MANTISSA_BITS) as u32);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = const { [2.0 * LOG2_E, LOG2_E / 1.5, LOG2_E / 2.5, LOG2_E / 3.5] };
    exponent as f32 + ratio * cubic(ratio * ratio, series)
}

/// (2ⁿ, 2^(`power` − n) − 1) for the whole number n nearest to `power`, which is within ±126.
#[inline(always)]
fn exp2_parts(power: f32) -> (f32, f32) {
    /// Adding this rounds to a whole number, and leaves it as a biased exponent in the low bits.
    const ROUND: f32 = 12_582_912.0 + 127.0;
    let rounded = power + ROUND;
    let rest = (power - (rounded - ROUND)) * LN_2;
    let tail = cubic(rest, [1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
    (f32::from_bits(rounded.to_bits() << MANTISSA_BITS), rest + rest * rest * (0.5 + rest * tail))
}

#[inline(always)]
fn cubic(x: f32, coefficients: [f32; 4]) -> f32 {
    (coefficients[0] + coefficients[1] * x) + x * x * (coefficients[2] + coefficients[3] * x)
}

/// `base` to a positive `exponent`, for a base from 0 to 2¹⁶. Results that underflow are 0.
#[inline(always)]
pub(crate) fn pow(base: f32, exponent: f32) -> f32 {
    let power = exponent * log2(base);
    let (scale, excess) = exp2_parts(power);
    if (base >= f32::MIN_POSITIVE) & (power > -126.0) { scale + scale * excess } else { 0.0 }
}

/// The hyperbolic tangent, with a small relative error near zero too.
#[inline(always)]
pub(crate) fn tanh(value: f32) -> f32 {
    // With g = e^2x − 1, tanh x = g / (g + 2). Beyond 10 that rounds to 1.
    let (scale, excess) = exp2_parts(smaller(value.abs(), 10.0) * (2.0 * LOG2_E));
    let growth = scale * excess + (scale - 1.0);
    (growth / (growth + 2.0)).copysign(value)
}

/// One instruction, where `f32::min` needs three for its rule on NaN.
#[inline(always)]
pub(crate) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_match_the_standard_library() {
        for step in 0..4000 {
            let value = 2.0 * 0.995f32.powi(step);
            assert!((log2(value) - value.log2()).abs() < 3e-6, "log2 {value}");
            assert!((pow(value, 0.2) / value.powf(0.2) - 1.0).abs() < 1e-6, "pow {value}");
            let value = -20.0 * value;
            assert!((tanh(value) / value.tanh() - 1.0).abs() < 1e-6, "tanh {value}");
        }
        assert_eq!([pow(0.0, 0.1), pow(1e-30, 4.0), tanh(0.0)], [0.0; 3]);
        assert_eq!(tanh(f32::INFINITY), 1.0);
    }
}
