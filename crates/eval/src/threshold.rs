use crate::EvalError;
use crate::scores::share;

/// A threshold chosen for a false accept rate, and what it achieves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OperatingPoint {
    /// The share of genuine scores accepted: the verification rate, or in an open-set test the
    /// detection and identification rate.
    pub rate: f64,
    /// The share of impostor scores accepted. It never exceeds the request.
    pub far: f64,
    /// The lowest genuine score accepted, or +∞ if none is.
    pub threshold: f32,
    /// Whether a single false accept would already exceed the request, so that these scores cannot
    /// show that the threshold meets it.
    pub too_few_impostors: bool,
}

/// The lowest threshold that accepts at most the share `far` of `impostor` scores.
///
/// ```
/// let threshold = gaborface_eval::threshold_at_far(&[1.0, 2.0, 3.0, 4.0], 0.25)?;
/// assert_eq!(threshold, 3f32.next_up());
/// # Ok::<(), gaborface_eval::EvalError>(())
/// ```
pub fn threshold_at_far(impostor: &[f32], far: f64) -> Result<f32, EvalError> {
    EvalError::check_scores(impostor)?;
    let allowed = allowed_false_accepts(far, impostor.len())?;
    if allowed == impostor.len() {
        return Ok(f32::MIN);
    }
    let mut scores = impostor.to_vec();
    Ok(scores.select_nth_unstable_by(allowed, |a, b| b.total_cmp(a)).1.next_up())
}

/// The largest count whose share of `impostors` is at most `far`.
pub(crate) fn allowed_false_accepts(far: f64, impostors: usize) -> Result<usize, EvalError> {
    if !(0.0..=1.0).contains(&far) {
        return Err(EvalError::Rate(far));
    }
    if impostors == 0 {
        return Err(EvalError::NoImpostors);
    }
    // Truncating would give 28 for 0.29 × 100.
    let nearest = (far * impostors as f64).round() as usize;
    Ok(nearest - usize::from(share(nearest, impostors) > far))
}
