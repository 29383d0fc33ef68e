//! Pointwise 95% bands around whole curves, by resampling the probes' people.
//!
//! One pass counts each person's scores between a few hundred thresholds, so that a resample only
//! adds up counts. The gallery stays as it is, unlike in [`Comparisons::vr_interval`].

use crate::bootstrap::central;
use crate::cmc::Search;
use crate::scores::share;
use crate::{Bootstrap, Comparisons, EvalError, Interval, Roc};

/// More people than this are dealt at random into so many groups, which are resampled whole.
const MOST_GROUPS: usize = 1024;
/// The quantiles of the genuine scores that serve as thresholds.
const QUANTILES: usize = 100;
/// A band is measured at eight false accept rates in each of five decades.
const DECADES: i32 = 5;
const STEPS_A_DECADE: i32 = 8;

/// How sure a ROC is.
#[derive(Debug, Clone, PartialEq)]
pub struct RocBand {
    /// The interval of the equal error rate.
    pub eer: Interval,
    /// False accept rates from 0.001% to 100%, each with the interval of its verification rate.
    pub rates: Vec<(f64, Interval)>,
}

impl RocBand {
    /// The interval at the measured false accept rate that is nearest to `far`.
    pub fn near(&self, far: f64) -> Option<Interval> {
        let gap = |(at, _): &&(f64, Interval)| (at - far).abs();
        self.rates.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|rate| rate.1)
    }
}

/// How sure the curves of one system are.
#[derive(Debug, Clone, PartialEq)]
pub struct Bands {
    /// Verification.
    pub roc: RocBand,
    /// The interval at each rank up to [`LAST_RANK`](Self::LAST_RANK). Empty if no probe is ranked.
    pub cmc: Vec<Interval>,
    /// The detection and identification rate against FPIR, if some probes are strangers'.
    pub open_set: Option<(Roc, RocBand)>,
}

impl Bands {
    /// The last rank that has an interval.
    pub const LAST_RANK: usize = 50;

    /// The bands of `roc`, which pools some matrices. Each comes with the person of each row, in one
    /// numbering from 0. Ranks are measured only if the matrices `identify`.
    pub fn of_matrices(
        roc: &Roc,
        matrices: &[(&Comparisons<'_>, Vec<usize>)],
        identify: bool,
    ) -> Result<Self, EvalError> {
        let people = matrices.iter().flat_map(|(_, people)| people).max().map_or(0, |id| id + 1);
        let (mut tally, mut searches) = (Tally::new(roc, people)?, Vec::new());
        for (pairs, people) in matrices {
            EvalError::check_length("probe ids", pairs.scores.rows(), people.len())?;
            for (row, (scores, &person)) in pairs.scores.iter_rows().zip(people).enumerate() {
                pairs.visit_genuine(row, |col| tally.add(person, true, &scores[col..=col]));
                pairs.visit_impostor_runs(row, |run| tally.add(person, false, &scores[run]));
            }
            if identify {
                let named = |search: Search| Search { probe: people[search.probe], ..search };
                searches.extend(pairs.searches()?.into_iter().map(named));
            }
        }
        Self::new(&tally, &searches)
    }

    /// Each search's `probe` is the number of its person.
    pub(crate) fn new(tally: &Tally, searches: &[Search]) -> Result<Self, EvalError> {
        let contested = || searches.iter().filter(|search| search.impostor.is_some());
        let people = contested().map(|search| search.probe + 1).max().unwrap_or(0);
        let mut ranks = Counts::new(people, Self::LAST_RANK + 1);
        for search in contested().filter(|search| search.genuine.is_some()) {
            let place = search.rank().map_or(Self::LAST_RANK, |rank| rank - 1);
            ranks.of(search.probe)[place.min(Self::LAST_RANK)] += 1;
        }
        if ranks.values.iter().all(|&count| count == 0) {
            return Ok(Self { roc: tally.band()?, cmc: Vec::new(), open_set: None });
        }
        let cmc = ranks.intervals(|counts| Some(cumulative(counts)?[..Self::LAST_RANK].into()))?;

        let of_kind = |enrolled: bool| {
            let probes = contested().filter(|search| search.genuine.is_some() == enrolled);
            Vec::from_iter(probes.map(Search::naming_score))
        };
        let mut open_set = None;
        if contested().any(|search| search.genuine.is_none()) {
            let roc = Roc::new(&of_kind(true), &of_kind(false))?;
            let mut named = Tally::new(&roc, people)?;
            for search in contested() {
                named.add(search.probe, search.genuine.is_some(), &[search.naming_score()]);
            }
            open_set = Some((roc, named.band()?));
        }
        Ok(Self { roc: tally.band()?, cmc, open_set })
    }
}

/// A row of counts for each person, or for each group of people.
struct Counts {
    values: Vec<usize>,
    columns: usize,
    people: usize,
}

impl Counts {
    fn new(people: usize, columns: usize) -> Self {
        Self { values: vec![0; people.min(MOST_GROUPS) * columns], columns, people }
    }

    fn of(&mut self, person: usize) -> &mut [usize] {
        let group = match self.people {
            ..=MOST_GROUPS => person,
            _ => fastrand::Rng::with_seed(person as u64).u32(..) as usize % MOST_GROUPS,
        };
        &mut self.values[group * self.columns..][..self.columns]
    }

    /// The interval of each value that `measure` takes from a resample's summed rows.
    fn intervals(
        &self,
        measure: impl Fn(&[usize]) -> Option<Vec<f64>> + Sync,
    ) -> Result<Vec<Interval>, EvalError> {
        let filled = |row: &[usize]| {
            Vec::from_iter(row.iter().copied().enumerate().filter(|&(_, count)| count > 0))
        };
        let rows = self.values.chunks(self.columns).map(filled);
        let rows = Vec::from_iter(rows.filter(|row| !row.is_empty()));
        let measure = |weights: &[usize]| {
            let mut sums = vec![0; self.columns];
            for (row, &weight) in rows.iter().zip(weights).filter(|&(_, &weight)| weight > 0) {
                row.iter().for_each(|&(column, count)| sums[column] += weight * count);
            }
            measure(&sums)
        };
        // Resampling draws again until there is a measure, so the whole set must have one.
        let values = measure(&vec![1; rows.len()]).ok_or(EvalError::NoGenuine)?.len();
        let resamples = Bootstrap::default().resample(rows.len(), measure)?;
        Ok((0..values).map(|at| central(resamples.iter().map(|one| one[at]).collect())).collect())
    }
}

/// The running sum of `counts` as shares of their total, unless that is zero.
fn cumulative(counts: &[usize]) -> Option<Vec<f64>> {
    let (total, mut sum) = (counts.iter().sum(), 0);
    let running = counts.iter().map(|count| {
        sum += count;
        share(sum, total)
    });
    (total > 0).then(|| running.collect())
}

/// Each person's impostor scores, then genuine scores, counted between falling thresholds.
pub(crate) struct Tally {
    thresholds: Vec<f32>,
    counts: Counts,
    eer: f64,
}

fn false_accept_rates() -> impl Iterator<Item = f64> {
    let rate = |step| 1.0 / 10f64.powf(f64::from(step) / f64::from(STEPS_A_DECADE));
    (0..=DECADES * STEPS_A_DECADE).rev().map(rate)
}

impl Tally {
    pub fn new(roc: &Roc, people: usize) -> Result<Self, EvalError> {
        let (mut scores, eer) = (roc.genuine_quantiles(QUANTILES), roc.eer());
        for far in false_accept_rates().chain([eer]) {
            scores.push(roc.at_far(far)?.threshold);
        }
        // The curve has a corner on each side of a genuine score.
        let mut thresholds = Vec::from_iter(scores.into_iter().flat_map(|at| [at, at.next_up()]));
        thresholds.push(f32::MIN);
        thresholds.sort_unstable_by(|a, b| b.total_cmp(a));
        thresholds.dedup();
        Ok(Self { counts: Counts::new(people, 2 * (thresholds.len() + 1)), thresholds, eer })
    }

    pub fn add(&mut self, person: usize, genuine: bool, scores: &[f32]) {
        let start = usize::from(genuine) * (self.thresholds.len() + 1);
        let counts = &mut self.counts.of(person)[start..];
        for &score in scores {
            counts[self.thresholds.partition_point(|&threshold| threshold > score)] += 1;
        }
    }

    fn band(&self) -> Result<RocBand, EvalError> {
        let fars = Vec::from_iter(false_accept_rates());
        let mut intervals = self.counts.intervals(|counts| {
            let (impostor, genuine) = counts.split_at(counts.len() / 2);
            let corners = cumulative(impostor)?.into_iter().zip(cumulative(genuine)?);
            let curve = Vec::from_iter([(0.0, 0.0)].into_iter().chain(corners));
            // The last corner would accept failures to acquire.
            let acquired = &curve[..curve.len() - 1];
            let rates = fars.iter().map(|&far| crossing(acquired, |point| point.0 - far).1);
            let eer = crossing(&curve, |(far, rate)| far + rate - 1.0).0;
            Some(rates.chain([eer]).collect())
        })?;
        // The resamples pass straight through a tie, where the estimate takes one of its sides.
        let mut eer = intervals.remove(fars.len());
        (eer.low, eer.high) = (eer.low.min(self.eer), eer.high.max(self.eer));
        Ok(RocBand { eer, rates: fars.into_iter().zip(intervals).collect() })
    }
}

/// Where `excess`, which rises along `curve` from zero or less, passes zero; or else its last point.
fn crossing(curve: &[(f64, f64)], excess: impl Fn((f64, f64)) -> f64) -> (f64, f64) {
    let beyond = curve.partition_point(|&point| excess(point) <= 0.0);
    let from = curve[beyond - 1];
    let Some(&to) = curve.get(beyond) else { return from };
    let part = excess(from) / (excess(from) - excess(to));
    (from.0 + part * (to.0 - from.0), from.1 + part * (to.1 - from.1))
}
