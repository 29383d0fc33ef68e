//! Logarithm, power and tanh without branches or library calls, so that loops over them vectorise.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use gaborface_tensor::Pixel;
use gaborface_tensor::simd::{MulAdd, larger, smaller};

const MANTISSA_BITS: u32 = 23;

/// Values that go through one stage before the next. As one loop, the stages form so long a chain
/// that the processor cannot overlap its turns.
const STAGE_LEN: usize = 1024;

/// log₂ `value`, for a positive, normal value.
#[inline(always)]
fn log2(mul_add: MulAdd, value: f32) -> f32 {
    // value = (1 + t) · 2^exponent, with 1 + t in [√½, √2).
    const MINIMAX: [f32; 6] =
        [1.4427135, -0.72113186, 0.47934803, -0.36748996, 0.3221548, -0.20659177];
    let bits = value.to_bits() as i32;
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let t = f32::from_bits(bits.wrapping_sub(exponent << MANTISSA_BITS) as u32) - 1.0;
    mul_add.of(t, mul_add.polynomial(MINIMAX, t), exponent as f32)
}

/// (2ⁿ, 2^(`power` − n) − 1) for the whole number n nearest to `power`, which is within ±127.
/// 2⁻¹²⁷ comes out as 0.
#[inline(always)]
fn exp2_parts(mul_add: MulAdd, power: f32) -> (f32, f32) {
    /// Adding this rounds to a whole number, and leaves it as a biased exponent in the low bits.
    const ROUND: f32 = 12_582_912.0 + 127.0;
    const MINIMAX: [f32; 5] = [LN_2, 0.24022351, 0.055505004, 0.009666252, 0.0013333551];
    let rounded = power + ROUND;
    let rest = power - (rounded - ROUND);
    (f32::from_bits(rounded.to_bits() << MANTISSA_BITS), rest * mul_add.polynomial(MINIMAX, rest))
}

/// `values` ← 2^`values`, which are within ±127.
#[inline(always)]
fn exp2_in_place(mul_add: MulAdd, values: &mut [f32]) {
    for value in values {
        let (scale, excess) = exp2_parts(mul_add, *value);
        *value = mul_add.of(scale, excess, scale);
    }
}

/// Below this, a value is not normal, or its power underflows.
#[inline(always)]
fn least_base(exponent: f32) -> f32 {
    (-125.0 / exponent).exp2().max(f32::MIN_POSITIVE)
}

/// x ↦ (gain · x)^exponent for x from 0 to 1 / gain. Results that underflow are 0. An exponent
/// of 0 stands for log₂(gain · x + 1/256).
#[derive(Clone, Copy)]
pub(crate) struct Power {
    gain: f32,
    exponent: f32,
    least_base: f32,
}

impl Power {
    pub(crate) fn new(gain: f32, exponent: f32) -> Self {
        Self { gain, exponent, least_base: least_base(exponent) }
    }

    #[inline(always)]
    pub(crate) fn of<T: Pixel>(self, mul_add: MulAdd, values: &[T], powers: &mut [f32]) {
        for (values, powers) in values.chunks(STAGE_LEN).zip(powers.chunks_mut(STAGE_LEN)) {
            for (power, value) in powers.iter_mut().zip(values) {
                *power = self.gain * value.to_f32();
            }
            if self.exponent == 0.0 {
                for power in powers {
                    *power = log2(mul_add, *power + 1.0 / 256.0);
                }
                continue;
            }
            for power in powers.iter_mut() {
                let log = self.exponent * log2(mul_add, *power);
                *power = if *power >= self.least_base { log } else { -127.0 };
            }
            exp2_in_place(mul_add, powers);
        }
    }
}

/// `powers` ← |`values`|^`exponent`, for a mean of them. Each is off by up to `exponent` / 1000,
/// but the errors average to zero, and the logarithm takes half the work.
#[inline(always)]
pub(crate) fn rough_powers_of(mul_add: MulAdd, values: &[f32], exponent: f32, powers: &mut [f32]) {
    /// log₂ m for m from 1 to 2, fitted by least squares.
    const CUBIC: [f32; 4] = [-2.1449409, 3.0340283, -1.0453706, 0.1574403];
    let (cubic, least) = (CUBIC.map(|coefficient| coefficient * exponent), least_base(exponent));
    for (values, powers) in values.chunks(STAGE_LEN).zip(powers.chunks_mut(STAGE_LEN)) {
        for (power, value) in powers.iter_mut().zip(values) {
            let bits = value.abs().to_bits();
            let whole = (bits >> MANTISSA_BITS) as i32 - 127;
            let mantissa = f32::from_bits(bits & ((1 << MANTISSA_BITS) - 1) | 1f32.to_bits());
            let log = mul_add.of(exponent, whole as f32, mul_add.polynomial(cubic, mantissa));
            *power = if value.abs() >= least { log } else { -127.0 };
        }
        exp2_in_place(mul_add, powers);
    }
}

/// `values` ← `bound` · tanh(`gain` · `values`), with a small relative error near zero too.
#[inline(always)]
pub(crate) fn squash(mul_add: MulAdd, values: &mut [f32], gain: f32, bound: f32) {
    // With g = e^2x − 1, tanh x = g / (g + 2). Beyond e^2x = 2^±30 that rounds to ±1.
    let gain = smaller(gain * 2.0 * LOG2_E, f32::MAX);
    for value in values {
        let (scale, excess) = exp2_parts(mul_add, larger(smaller(*value * gain, 30.0), -30.0));
        let growth = mul_add.of(scale, excess, scale - 1.0);
        *value = bound * (growth / (growth + 2.0));
    }
}

#[cfg(test)]
mod tests {
    use gaborface_tensor::simd;

    use super::*;

    fn on_each_path(check: impl Fn(MulAdd)) {
        for (_, arch) in simd::available() {
            simd::with_mul_add(arch, &check);
        }
    }

    #[test]
    fn functions_match_the_standard_library() {
        let values: Vec<f32> = (0..4000).map(|step| 20.0 * (-0.995f32).powi(step)).collect();
        let sizes: Vec<f32> = values.iter().map(|value| value.abs()).collect();
        on_each_path(|mul_add| {
            let (mut powers, mut squashed) = (vec![0.0; values.len()], values.clone());
            Power::new(0.05, 0.2).of(mul_add, &sizes, &mut powers);
            squash(mul_add, &mut squashed, 2.0, 3.0);
            for ((value, power), squashed) in values.iter().zip(powers).zip(squashed) {
                assert!((power / (0.05 * value.abs()).powf(0.2) - 1.0).abs() < 1e-6, "{value}");
                assert!((squashed / (3.0 * (2.0 * value).tanh()) - 1.0).abs() < 2e-6, "{value}");
            }
        });
    }

    #[test]
    fn rough_powers_have_small_errors_that_cancel() {
        let values: Vec<f32> = (0..4000).map(|step| -(-step as f32 / 200.0).exp2()).collect();
        on_each_path(|mul_add| {
            let mut powers = vec![0.0; values.len()];
            rough_powers_of(mul_add, &values, 0.1, &mut powers);
            let errors =
                values.iter().zip(powers).map(|(value, power)| power / (-value).powf(0.1) - 1.0);
            assert!(errors.clone().all(|error| error.abs() < 1e-4));
            assert!((errors.sum::<f32>() / 4000.0).abs() < 1e-6);
        });
    }

    #[test]
    fn extremes_are_exact() {
        on_each_path(|mul_add| {
            let mut powers = [f32::NAN; 3];
            Power::new(1.0, 4.0).of(mul_add, &[0.0f32, 1e-30, 1.0], &mut powers);
            assert_eq!(powers, [0.0, 0.0, 1.0]);
            let mut values = [-2.0, 0.0, 2.0];
            squash(mul_add, &mut values, f32::INFINITY, 10.0);
            assert_eq!(values, [-10.0, 0.0, 10.0]);
        });
    }
}
