//! Logarithm, power and tanh without branches or library calls, so that loops over them vectorise.
//! They use no fused multiply-add, so every instruction set gives the same bits.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use gaborface_tensor::Pixel;

const MANTISSA_BITS: u32 = 23;

/// Values that go through one stage before the next. As one loop, the stages form so long a chain
/// that the processor cannot overlap its turns.
const STAGE_LEN: usize = 512;

/// log₂ `value`, for a positive, normal value.
#[inline(always)]
pub(crate) fn log2(value: f32) -> f32 {
    // value = m · 2^exponent with m in [√½, √2), and ln m = 2 artanh((m − 1) / (m + 1)).
    const MINIMAX: [f32; 3] = [2.8853912, 0.96147054, 0.5989825];
    let bits = value.to_bits() as i32;
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << MANTISSA_BITS) as u32);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    exponent as f32 + ratio * (MINIMAX[0] + square * (MINIMAX[1] + square * MINIMAX[2]))
}

/// (2ⁿ, 2^(`power` − n) − 1) for the whole number n nearest to `power`, which is within ±127.
/// 2⁻¹²⁷ comes out as 0.
#[inline(always)]
fn exp2_parts(power: f32) -> (f32, f32) {
    /// Adding this rounds to a whole number, and leaves it as a biased exponent in the low bits.
    const ROUND: f32 = 12_582_912.0 + 127.0;
    const MINIMAX: [f32; 5] = [LN_2, 0.24022351, 0.055505004, 0.009666252, 0.0013333551];
    let rounded = power + ROUND;
    let rest = power - (rounded - ROUND);
    let square = rest * rest;
    let low = MINIMAX[0] + MINIMAX[1] * rest;
    let high = MINIMAX[2] + MINIMAX[3] * rest + MINIMAX[4] * square;
    (f32::from_bits(rounded.to_bits() << MANTISSA_BITS), rest * (low + square * high))
}

/// `powers` ← |`gain` · `values`|^`exponent`, for results below 2¹²⁷. Those that underflow are 0.
#[inline(always)]
pub(crate) fn powers_of<T: Pixel>(values: &[T], gain: f32, exponent: f32, powers: &mut [f32]) {
    for (values, powers) in values.chunks(STAGE_LEN).zip(powers.chunks_mut(STAGE_LEN)) {
        for (power, value) in powers.iter_mut().zip(values) {
            let base = (gain * value.to_f32()).abs();
            *power = if base >= f32::MIN_POSITIVE { exponent * log2(base) } else { -127.0 };
        }
        for power in powers {
            let (scale, excess) = exp2_parts(if *power > -127.0 { *power } else { -127.0 });
            *power = scale + scale * excess;
        }
    }
}

/// `powers` ← |`values`|^`exponent`, for a mean of them. Each is off by up to `exponent` / 1000,
/// but the errors average to zero, and the logarithm takes half the work.
#[inline(always)]
pub(crate) fn rough_powers_of(values: &[f32], exponent: f32, powers: &mut [f32]) {
    /// log₂ m for m from 1 to 2, fitted by least squares.
    const CUBIC: [f32; 4] = [-2.1449409, 3.0340283, -1.0453706, 0.1574403];
    let cubic = CUBIC.map(|coefficient| coefficient * exponent);
    // Smaller values underflow, or are not normal.
    let least = (-125.0 / exponent).exp2().max(f32::MIN_POSITIVE);
    for (power, value) in powers.iter_mut().zip(values) {
        let bits = value.abs().to_bits();
        let whole = (bits >> MANTISSA_BITS) as i32 - 127;
        let mantissa = f32::from_bits(bits & ((1 << MANTISSA_BITS) - 1) | 1f32.to_bits());
        let log = (exponent * whole as f32 + cubic[0])
            + mantissa * (cubic[1] + mantissa * (cubic[2] + mantissa * cubic[3]));
        *power = if value.abs() >= least { log } else { -127.0 };
    }
    for power in powers {
        let (scale, excess) = exp2_parts(*power);
        *power = scale + scale * excess;
    }
}

/// `values` ← `bound` · tanh(`gain` · `values`), with a small relative error near zero too.
#[inline(always)]
pub(crate) fn squash(values: &mut [f32], gain: f32, bound: f32) {
    // With g = e^2x − 1, tanh x = g / (g + 2). Beyond e^2x = 2^±30 that rounds to ±1.
    let gain = smaller(gain * 2.0 * LOG2_E, f32::MAX);
    for values in values.chunks_mut(STAGE_LEN) {
        for value in values.iter_mut() {
            let power = smaller(*value * gain, 30.0);
            let (scale, excess) = exp2_parts(if power > -30.0 { power } else { -30.0 });
            *value = scale * excess + (scale - 1.0);
        }
        for growth in values {
            *growth = bound * (*growth / (*growth + 2.0));
        }
    }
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
        let values: Vec<f32> = (0..4000).map(|step| 20.0 * (-0.995f32).powi(step)).collect();
        let (mut powers, mut squashed) = (vec![0.0; values.len()], values.clone());
        powers_of(&values, 0.5, 0.2, &mut powers);
        squash(&mut squashed, 2.0, 3.0);
        for ((value, power), squashed) in values.iter().zip(powers).zip(squashed) {
            assert!((power / (0.5 * value.abs()).powf(0.2) - 1.0).abs() < 1e-6, "{value}");
            assert!((squashed / (3.0 * (2.0 * value).tanh()) - 1.0).abs() < 2e-6, "{value}");
        }
    }

    #[test]
    fn rough_powers_have_small_errors_that_cancel() {
        let values: Vec<f32> = (0..4000).map(|step| -(-step as f32 / 200.0).exp2()).collect();
        let mut powers = vec![0.0; values.len()];
        rough_powers_of(&values, 0.1, &mut powers);
        let errors =
            values.iter().zip(powers).map(|(value, power)| power / (-value).powf(0.1) - 1.0);
        assert!(errors.clone().all(|error| error.abs() < 1e-4));
        assert!((errors.sum::<f32>() / 4000.0).abs() < 1e-6);
    }

    #[test]
    fn extremes_are_exact() {
        let mut powers = [f32::NAN; 3];
        powers_of(&[0.0f32, 1e-30, 1.0], 1.0, 4.0, &mut powers);
        assert_eq!(powers, [0.0, 0.0, 1.0]);
        let mut values = [-2.0, 0.0, 2.0];
        squash(&mut values, f32::INFINITY, 10.0);
        assert_eq!(values, [-10.0, 0.0, 10.0]);
    }
}
