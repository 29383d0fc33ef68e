//! Intervals by resampling people, since one person's scores are far from independent.
//!
//! A resample draws as many people as there are, with replacement. Someone drawn w times weighs w
//! in each of their probes and genuine pairs, and an impostor pair weighs the product of its two
//! people's weights (the subsets bootstrap, on both sides of the matrix).

use gaborface_tensor::Labels;
use rayon::prelude::*;

use crate::scores::share;
use crate::threshold::allowed_false_accepts;
use crate::{Comparisons, EvalError, Pairs};

const MOST_RESAMPLES: usize = 1_000_000;

/// The central 95% of a rate's resampled values. It has no width when nobody differs, as when
/// every probe is right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    /// The 2.5th percentile.
    pub low: f64,
    /// The 97.5th percentile.
    pub high: f64,
}

/// How people are resampled. The result does not depend on the number of threads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bootstrap {
    /// The number of resamples: 1,000 by default.
    pub resamples: usize,
    /// The seed of the draws: 0 by default.
    pub seed: u64,
}

gaborface_tensor::setters!(Bootstrap {
    with_resamples(resamples: usize),
    with_seed(seed: u64),
});

impl Default for Bootstrap {
    fn default() -> Self {
        Self { resamples: 1000, seed: 0 }
    }
}

impl Bootstrap {
    /// The interval of the share of `hits`, where `people` gives the person of each. Use it to pool
    /// the probes of several runs.
    pub fn share_interval(self, hits: &[bool], people: &[usize]) -> Result<Interval, EvalError> {
        EvalError::check_length("people's ids", hits.len(), people.len())?;
        if hits.is_empty() {
            return Err(EvalError::NoGenuine);
        }
        let people = Labels::new(people);
        let rates = self.resample(people.classes(), |weights| {
            let weighted = people.ids().iter().map(|&person| weights[person]);
            let right = weighted.clone().zip(hits).map(|(weight, &hit)| weight * usize::from(hit));
            Some(share(right.sum(), weighted.sum()))
        })?;
        Ok(central(rates))
    }

    /// `statistic` of each resample's weights. Where it is undefined, people are drawn again.
    pub(crate) fn resample<T: Send>(
        self,
        people: usize,
        statistic: impl Fn(&[usize]) -> Option<T> + Sync,
    ) -> Result<Vec<T>, EvalError> {
        EvalError::check_count("resamples", self.resamples, MOST_RESAMPLES)?;
        let mut seeds = fastrand::Rng::with_seed(self.seed);
        let generators: Vec<_> = (0..self.resamples).map(|_| seeds.fork()).collect();
        let draw = |mut random: fastrand::Rng| loop {
            let mut weights = vec![0; people];
            (0..people).for_each(|_| weights[random.u64(..people as u64) as usize] += 1);
            if let Some(value) = statistic(&weights) {
                break value;
            }
        };
        Ok(generators.into_par_iter().map(draw).collect())
    }
}

pub(crate) fn central(mut rates: Vec<f64>) -> Interval {
    rates.sort_unstable_by(f64::total_cmp);
    let tail = (rates.len() - 1) / 40;
    Interval { low: rates[tail], high: rates[rates.len() - 1 - tail] }
}

/// A score, and the two people compared.
#[derive(Clone, Copy)]
struct Pair {
    score: f32,
    probe: u32,
    gallery: u32,
}

fn descending(a: &Pair, b: &Pair) -> std::cmp::Ordering {
    b.score.total_cmp(&a.score)
}

impl Comparisons<'_> {
    /// The 95% interval of the verification rate at `far`, with the threshold found afresh in each
    /// resample. Time and memory grow with the number of false accepts allowed.
    pub fn vr_interval(&self, far: f64, bootstrap: Bootstrap) -> Result<Interval, EvalError> {
        let people = self.known_people()?;
        let meetings = Meetings::new(self, people);
        let impostors = meetings.total(&vec![1; people]);
        let genuine = self.genuine_pairs()?;
        let mut kept = 2 * allowed_false_accepts(far, impostors)? + 1000;
        loop {
            let top = self.top_impostors(kept)?;
            let rates = bootstrap.resample(people, |weights| {
                let allowed = allowed_false_accepts(far, meetings.total(weights)).ok()?;
                let mut false_accepts = 0;
                let first_refused = top.iter().find(|pair| {
                    false_accepts += weights[pair.probe as usize] * weights[pair.gallery as usize];
                    false_accepts > allowed
                });
                let barrier = first_refused.map_or(f32::NEG_INFINITY, |pair| pair.score);
                let (above, below) =
                    genuine.split_at(genuine.partition_point(|pair| pair.score > barrier));
                let weigh =
                    |pairs: &[Pair]| pairs.iter().map(|pair| weights[pair.probe as usize]).sum();
                let (accepted, refused): (usize, usize) = (weigh(above), weigh(below));
                let enough_kept = first_refused.is_some() || top.len() < kept;
                (accepted + refused > 0)
                    .then(|| enough_kept.then(|| share(accepted, accepted + refused)))
            })?;
            match rates.into_iter().collect() {
                Some(rates) => return Ok(central(rates)),
                None => kept *= 4,
            }
        }
    }

    fn pair(&self, row: usize, col: usize) -> Pair {
        let (probe, gallery) = (self.probes()[row] as u32, self.gallery()[col] as u32);
        Pair { score: self.scores.row(row)[col], probe, gallery }
    }

    /// The genuine pairs, best first.
    fn genuine_pairs(&self) -> Result<Vec<Pair>, EvalError> {
        let mut pairs = Vec::new();
        (0..self.scores.rows())
            .for_each(|row| self.visit_genuine(row, |col| pairs.push(self.pair(row, col))));
        pairs.iter().try_for_each(|pair| EvalError::check_scores(&[pair.score]))?;
        pairs.sort_unstable_by(descending);
        if pairs.is_empty() { Err(EvalError::NoGenuine) } else { Ok(pairs) }
    }

    /// The `kept` best impostor pairs above −∞, best first.
    fn top_impostors(&self, kept: usize) -> Result<Vec<Pair>, EvalError> {
        let (mut top, mut floor, mut usable) = (Vec::new(), f32::NEG_INFINITY, true);
        for (row, scores) in self.scores.iter_rows().enumerate() {
            self.visit_impostor_runs(row, |run| {
                usable &= EvalError::check_scores(&scores[run.clone()]).is_ok();
                top.extend(run.filter(|&col| scores[col] > floor).map(|col| self.pair(row, col)));
            });
            if top.len() >= 2 * kept {
                floor = top.select_nth_unstable_by(kept - 1, descending).1.score;
                top.truncate(kept);
            }
        }
        top.par_sort_unstable_by(descending);
        top.truncate(kept);
        usable.then_some(top).ok_or(EvalError::NotANumber)
    }
}

/// How many impostor pairs each two people have.
enum Meetings {
    /// Each person's probes meet everyone else's gallery faces; a triangle has half those pairs.
    Complete { probes: Vec<usize>, gallery: Vec<usize>, divisor: usize },
    /// For each person, the people whom their probes meet, and how often.
    Listed(Vec<Vec<(usize, usize)>>),
}

impl Meetings {
    fn new(comparisons: &Comparisons<'_>, people: usize) -> Self {
        let mut rows_of = vec![Vec::new(); people];
        comparisons
            .probes()
            .iter()
            .enumerate()
            .for_each(|(row, &person)| rows_of[person].push(row));
        if let Pairs::Mask(_) = comparisons.pairs {
            let list = |rows: &Vec<usize>| {
                let mut met = vec![0; people];
                for &row in rows {
                    comparisons.visit_impostor_runs(row, |run| {
                        comparisons.gallery()[run].iter().for_each(|&person| met[person] += 1);
                    });
                }
                met.into_iter().enumerate().filter(|&(_, count)| count > 0).collect()
            };
            return Self::Listed(rows_of.par_iter().map(list).collect());
        }
        let mut gallery = vec![0; people];
        comparisons.gallery().iter().for_each(|&person| gallery[person] += 1);
        let divisor = if matches!(comparisons.pairs, Pairs::UpperTriangle) { 2 } else { 1 };
        Self::Complete { probes: rows_of.iter().map(Vec::len).collect(), gallery, divisor }
    }

    /// The total weight of the impostor pairs.
    fn total(&self, weights: &[usize]) -> usize {
        match self {
            Self::Complete { probes, gallery, divisor } => {
                let faces: usize =
                    gallery.iter().zip(weights).map(|(count, weight)| count * weight).sum();
                let pairs_of = |person: usize| {
                    weights[person] * probes[person] * (faces - weights[person] * gallery[person])
                };
                (0..weights.len()).map(pairs_of).sum::<usize>() / divisor
            }
            Self::Listed(met) => {
                let drawn = met.iter().zip(weights).filter(|&(_, &weight)| weight > 0);
                let weigh = |&(other, count): &(usize, usize)| weights[other] * count;
                drawn.map(|(met, weight)| weight * met.iter().map(weigh).sum::<usize>()).sum()
            }
        }
    }
}
