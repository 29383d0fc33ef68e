//! Comparing histograms.

use gaborface_tensor::simd;
use gaborface_tensor::simd::vectorised;

use crate::LbpError;
use crate::error::check_length;

/// The chi-square distance Σ (aᵢ − bᵢ)² / (aᵢ + bᵢ), over the bins that are not empty in both.
/// Lower means more alike, and equal histograms give 0.
///
/// ```
/// assert_eq!(gaborface_lbp::chi_square(&[3.0, 0.0, 1.0], &[1.0, 0.0, 3.0]), Ok(2.0));
/// ```
pub fn chi_square(a: &[f32], b: &[f32]) -> Result<f32, LbpError> {
    sum_over_bins(
        a,
        b,
        #[inline(always)]
        |a, b| (a - b) * (a - b) / (a + b + f32::MIN_POSITIVE),
    )
}

/// The intersection Σ min(aᵢ, bᵢ). Higher means more alike, and equal histograms give their total.
///
/// ```
/// assert_eq!(gaborface_lbp::intersection(&[3.0, 0.0, 1.0], &[1.0, 0.0, 3.0]), Ok(2.0));
/// ```
pub fn intersection(a: &[f32], b: &[f32]) -> Result<f32, LbpError> {
    sum_over_bins(
        a,
        b,
        #[inline(always)]
        |a, b| if a < b { a } else { b },
    )
}

fn sum_over_bins(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> Result<f32, LbpError> {
    check_length(a.len(), b.len())?;
    let total = vectorised(
        simd::arch(),
        #[inline(always)]
        || {
            simd::sum_pairs(
                a,
                b,
                #[inline(always)]
                |a, b| {
                    let counts = (a >= 0.0) & (b >= 0.0) & (a + b < f32::INFINITY);
                    term(a, b) + if counts { 0.0 } else { f32::NAN }
                },
            )
        },
    );
    if total.is_finite() && !a.is_empty() { Ok(total) } else { Err(LbpError::NotCounts) }
}
