//! What two lists of scores and a matrix of scores have in common.

use rayon::prelude::*;

use crate::EvalError;

/// Genuine scores, which are few enough to copy, and impostor scores, which are visited in place.
pub(crate) trait Scores: Sync {
    /// A copy of the genuine scores.
    fn genuine(&self) -> Vec<f32>;

    /// An upper bound on the number of impostor scores.
    fn impostor_bound(&self) -> usize;

    /// Visits one of `parts` similar shares of the impostor scores.
    fn visit_impostors(&self, part: usize, parts: usize, visit: impl FnMut(&[f32]));

    /// Counts the impostor scores into `bins` bins on all threads; `count` adds up to `batch`
    /// of them at a time.
    fn count_impostors(
        &self,
        bins: usize,
        batch: usize,
        count: impl Fn(&[f32], &mut [u64]) + Sync,
    ) -> Result<Vec<u64>, EvalError> {
        // A thread has bins of its own, so it must have many more scores than bins.
        let parts = self.impostor_bound() / (4 * bins).max(1 << 14);
        let parts = parts.clamp(1, rayon::current_num_threads());
        let count_part = |part| {
            let (mut counts, mut waiting, mut checked) = (vec![0; bins], Vec::new(), Ok(()));
            let mut flush = |waiting: &mut Vec<f32>| {
                match EvalError::check_scores(waiting) {
                    Ok(()) => count(waiting, &mut counts),
                    refused => checked = refused,
                }
                waiting.clear();
            };
            self.visit_impostors(part, parts, |mut run| {
                while let Some(filling) = run.split_off(..batch - waiting.len()) {
                    waiting.extend_from_slice(filling);
                    flush(&mut waiting);
                }
                waiting.extend_from_slice(run);
            });
            flush(&mut waiting);
            checked.map(|()| counts)
        };
        let add = |mut total: Vec<u64>, part: Vec<u64>| {
            total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
            Ok(total)
        };
        (0..parts).into_par_iter().map(count_part).try_reduce_with(add).expect("one part or more")
    }
}

/// A number of scores that is small enough to stay in the first-level cache.
pub(crate) const BLOCK: usize = 256;

/// Scores that the caller has already told apart.
pub(crate) struct Lists<'a> {
    pub genuine: &'a [f32],
    pub impostor: &'a [f32],
}

impl Scores for Lists<'_> {
    fn genuine(&self) -> Vec<f32> {
        self.genuine.to_vec()
    }

    fn impostor_bound(&self) -> usize {
        self.impostor.len()
    }

    fn visit_impostors(&self, part: usize, parts: usize, mut visit: impl FnMut(&[f32])) {
        let length = self.impostor.len();
        visit(&self.impostor[length * part / parts..length * (part + 1) / parts]);
    }
}

/// Whether `score` is accepted at `threshold`. A failure to acquire never is.
pub(crate) fn accepted(score: f32, threshold: f32) -> bool {
    score >= threshold && score > f32::NEG_INFINITY
}

/// `count` as a fraction of `total`.
pub(crate) fn share(count: usize, total: usize) -> f64 {
    count as f64 / total as f64
}
