use std::iter::once;

use rayon::prelude::*;

use crate::scores::{Lists, Scores, share};
use crate::slots::{self, Slots};
use crate::threshold::allowed_false_accepts;
use crate::{Comparisons, EvalError, OperatingPoint};

/// A corner of the ROC curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RocPoint {
    /// The false accept rate.
    pub far: f64,
    /// The verification rate.
    pub vr: f64,
}

/// The exact receiver operating characteristic.
///
/// The curve rises only at genuine scores, so only those are sorted, and impostor scores are
/// counted into the gaps between them, on all of rayon's threads.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Roc {
    /// The keys of the distinct genuine scores above −∞, ascending.
    edges: Vec<u32>,
    /// For each edge, the genuine scores at or above it; then 0.
    genuine_from: Vec<usize>,
    /// For each slot, the impostor scores in or above it.
    impostors_from: Vec<u64>,
    genuine: usize,
}

impl Roc {
    /// The curve of two lists of scores, in any order.
    pub fn new(genuine: &[f32], impostor: &[f32]) -> Result<Self, EvalError> {
        Self::of(&Lists { genuine, impostor })
    }

    fn of(scores: &impl Scores) -> Result<Self, EvalError> {
        let genuine = scores.genuine();
        EvalError::check_scores(&genuine)?;
        let total = genuine.len();
        if total == 0 {
            return Err(EvalError::NoGenuine);
        }
        let acquired = genuine.into_iter().filter(|score| score.is_finite());
        let mut edges: Vec<u32> = acquired.map(slots::key).collect();
        // The parallel sort is the slower one on a single thread.
        if rayon::current_num_threads() > 2 {
            edges.par_sort_unstable();
        } else {
            edges.sort_unstable();
        }
        let firsts = (0..edges.len()).filter(|&at| at == 0 || edges[at - 1] != edges[at]);
        let genuine_from = firsts.map(|first| edges.len() - first).chain([0]).collect();
        edges.dedup();

        let slots = Slots::new(&edges);
        let mut impostors_from =
            scores.count_impostors(slots.len(), slots.batch(), |batch, counts| {
                slots.count(batch, counts)
            })?;
        (1..slots.len()).rev().for_each(|slot| impostors_from[slot - 1] += impostors_from[slot]);
        if impostors_from[0] == 0 {
            return Err(EvalError::NoImpostors);
        }
        Ok(Self { edges, genuine_from, impostors_from, genuine: total })
    }

    /// The number of genuine scores.
    pub fn genuine_count(&self) -> usize {
        self.genuine
    }

    /// The number of impostor scores.
    pub fn impostor_count(&self) -> usize {
        self.impostors_from[0] as usize
    }

    /// About `count` distinct genuine scores, evenly spread in rank from the lowest to the highest.
    pub(crate) fn genuine_quantiles(&self, count: usize) -> Vec<f32> {
        let spread = self.edges.iter().step_by(self.edges.len().div_ceil(count).max(1));
        spread.chain(self.edges.last()).map(|&key| slots::score(key)).collect()
    }

    /// The best verification rate whose false accept rate is at most `far`, without interpolation.
    pub fn at_far(&self, far: f64) -> Result<OperatingPoint, EvalError> {
        let allowed = allowed_false_accepts(far, self.impostor_count())?;
        let edge = self.impostors_from.partition_point(|&count| count > allowed as u64) / 2;
        let false_accepts =
            self.impostors_from.get(2 * edge + 1).map_or(0, |&count| count as usize);
        Ok(OperatingPoint {
            rate: share(self.genuine_from[edge], self.genuine),
            far: share(false_accepts, self.impostor_count()),
            threshold: self.edges.get(edge).map_or(f32::INFINITY, |&key| slots::score(key)),
            too_few_impostors: allowed == 0,
        })
    }

    /// The corners of the curve from (0, 0) to (1, 1), to be joined by straight lines. Ties give
    /// sloping lines, and genuine failures to acquire a last rise at a FAR of 1.
    pub fn points(&self) -> impl Iterator<Item = RocPoint> + Clone + '_ {
        let corner = |slot: usize| RocPoint {
            far: share(self.impostors_from[slot] as usize, self.impostor_count()),
            vr: share(self.genuine_from[slot / 2], self.genuine),
        };
        once(RocPoint { far: 0.0, vr: 0.0 })
            .chain((0..self.impostors_from.len()).rev().map(corner))
            .chain(once(RocPoint { far: 1.0, vr: 1.0 }))
    }

    /// The equal error rate: where the curve of [`points`](Self::points) has FAR = 1 − VR.
    ///
    /// No threshold lies inside a tie between a genuine and an impostor's score. There it is, as in
    /// FVC2000, the mean of the two error rates on the side where that is lower.
    pub fn eer(&self) -> f64 {
        let excess = |point: RocPoint| point.far + point.vr - 1.0;
        let mut lines = self.points().zip(self.points().skip(1));
        let (from, to) =
            lines.find(|&(_, to)| excess(to) >= 0.0).expect("the curve ends at (1, 1)");
        let is_tie = from.far < to.far && from.vr < to.vr && excess(to) > 0.0;
        if is_tie {
            return (from.far + 1.0 - from.vr).min(to.far + 1.0 - to.vr) / 2.0;
        }
        from.far + (to.far - from.far) * excess(from) / (excess(from) - excess(to))
    }

    /// The area under the curve: the chance that a genuine score beats an impostor's, with a tie
    /// as a coin toss. A genuine failure to acquire always loses.
    pub fn auc(&self) -> f64 {
        let all = self.impostors_from[0];
        let twice_the_wins = (0..self.edges.len()).map(|edge| {
            let genuine = self.genuine_from[edge] - self.genuine_from[edge + 1];
            let (from, above) =
                (self.impostors_from[2 * edge + 1], self.impostors_from[2 * edge + 2]);
            genuine as u128 * u128::from(2 * all - from - above)
        });
        twice_the_wins.sum::<u128>() as f64 / (2.0 * self.genuine as f64 * all as f64)
    }
}

impl Comparisons<'_> {
    /// The ROC of the chosen pairs.
    pub fn roc(&self) -> Result<Roc, EvalError> {
        Roc::of(self)
    }
}
