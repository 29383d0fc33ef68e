use crate::EvalError;

/// McNemar's exact test of whether two methods, tried on the same probes, are equally good.
///
/// If they are, each probe that only one gets right is a coin toss. Probes are taken to be
/// independent, so the test is too eager when one person gives many alike.
///
/// ```
/// let test = gaborface_eval::McNemar::new(&[true; 6], &[false; 6])?;
/// assert!((test.p_value - 2.0 / 64.0).abs() < 1e-12);
/// # Ok::<(), gaborface_eval::EvalError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct McNemar {
    /// The probes that only the first method gets right.
    pub only_first: usize,
    /// The probes that only the second method gets right.
    pub only_second: usize,
    /// The two-sided chance of so uneven a split between equal methods.
    pub p_value: f64,
}

impl McNemar {
    /// Compares two lists that say whether each probe was right, such as [`Cmc::hits`](crate::Cmc::hits).
    pub fn new(first: &[bool], second: &[bool]) -> Result<Self, EvalError> {
        EvalError::check_length("outcomes", first.len(), second.len())?;
        let only =
            |right: &[bool], wrong: &[bool]| right.iter().zip(wrong).filter(|(a, b)| a > b).count();
        let (only_first, only_second) = (only(first, second), only(second, first));
        let tosses = only_first + only_second;
        // In logarithms, since 2⁻ⁿ underflows.
        let (mut log_chance, mut tail) = (-(tosses as f64) * std::f64::consts::LN_2, 0.0);
        for heads in 0..=only_first.min(only_second) {
            tail += log_chance.exp();
            log_chance += ((tosses - heads) as f64 / (heads + 1) as f64).ln();
        }
        Ok(Self { only_first, only_second, p_value: (2.0 * tail).min(1.0) })
    }
}
