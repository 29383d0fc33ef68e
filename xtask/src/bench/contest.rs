//! The measuring of one row: the peers enter, all sides are timed in turn, and results are compared.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rayon::ThreadPoolBuilder;
use serde_json::Value;

use super::memory::Gauge;
use super::options::Options;
use super::results::Outcome;
use crate::peers::environment::Packages;
use crate::peers::{Array, Peer};

/// Seconds for which a side repeats its call before the next side's turn.
const TURN: f64 = 0.01;
/// Rounds go on for this many seconds, and for `FEWEST_ROUNDS`.
const BUDGET: f64 = 1.0;
const FEWEST_ROUNDS: usize = 3;
/// A first round of more seconds than this is the only one.
const LONG_ROUND: f64 = 4.0;

/// Each peer's label, and its function in `xtask/peers`.
pub type Peers = &'static [(&'static str, &'static str)];

/// One line of the table.
pub struct Row {
    pub name: &'static str,
    pub work: &'static str,
    pub peers: Peers,
    /// The threads of each side; if none, all that `--threads` allows.
    pub threads: Option<usize>,
    pub contest: fn(&mut Contest<'_>) -> Result<()>,
}

/// What two sides must share, as a bound on ‖ours − theirs‖ / ‖theirs‖ for their digests.
#[derive(Debug, Clone, Copy)]
pub enum Same {
    /// They compute the same numbers.
    Values(f64),
    /// They do the same job by different definitions, and a summary of it is compared.
    Task(f64),
}

/// One row's measurement, as it goes.
pub struct Contest<'a> {
    /// The command's options.
    pub options: &'a Options,
    row: &'a Row,
    rivals: Vec<Rival>,
    gauge: Option<Gauge>,
    /// What has been found so far.
    pub outcome: Outcome,
}

struct Rival {
    label: &'static str,
    runner: Runner,
    gauge: Option<Gauge>,
    seconds: f64,
}

type Work = Box<dyn FnMut() -> Result<Vec<f32>> + Send>;

enum Runner {
    Python(Peer),
    Rust { work: Work, digest: fn(&[f32]) -> Vec<f32>, last: Vec<f32> },
}

impl Runner {
    /// The seconds that one of `calls` calls takes.
    fn time(&mut self, calls: usize) -> Result<f64> {
        match self {
            Self::Python(peer) => Ok(peer.run(calls)? / calls as f64),
            Self::Rust { work, last, .. } => time_calls(calls, || work().map(|new| *last = new)),
        }
    }

    fn digest(&mut self) -> Result<Vec<f32>> {
        match self {
            Self::Python(peer) => peer.digest(),
            Self::Rust { digest, last, .. } => Ok(digest(last)),
        }
    }
}

impl<'a> Contest<'a> {
    /// Measures `row`.
    pub fn hold(row: &'a Row, options: &'a Options) -> Result<Outcome> {
        let threads = row.threads.unwrap_or_else(rayon::current_num_threads);
        let (name, work) = (row.name.into(), row.work.into());
        let outcome = Outcome { name, work, threads, ..Outcome::default() };
        let mut contest = Self { options, row, rivals: Vec::new(), gauge: None, outcome };
        (row.contest)(&mut contest).context(row.name)?;
        Ok(contest.outcome)
    }

    /// A number of faces or scores, at the scale that was asked for.
    pub fn scaled(&self, count: usize) -> usize {
        ((count as f64 * self.options.scale) as usize).max(count.min(40))
    }

    /// Hands the inputs to the row's peers. Memory counts from here, on every side.
    pub fn enter(&mut self, settings: Value, arrays: &[Array<'_>]) -> Result<()> {
        for &(label, function) in self.row.peers {
            let mut peer = Peer::spawn(Packages::CLASSICAL, self.outcome.threads)?;
            peer.load(function, &settings, arrays)?;
            let gauge = Gauge::start(peer.id());
            peer.prepare()?;
            self.rivals.push(Rival { label, runner: Runner::Python(peer), gauge, seconds: 0.0 });
        }
        self.count_memory();
        Ok(())
    }

    /// Counts our memory from here.
    pub fn count_memory(&mut self) {
        self.gauge = Gauge::start(std::process::id());
    }

    /// Adds a peer that runs in this process. Only `work` is timed.
    pub fn enter_rust(
        &mut self,
        label: &'static str,
        work: impl FnMut() -> Result<Vec<f32>> + Send + 'static,
        digest: fn(&[f32]) -> Vec<f32>,
    ) {
        let runner = Runner::Rust { work: Box::new(work), digest, last: Vec::new() };
        self.rivals.push(Rival { label, runner, gauge: None, seconds: 0.0 });
    }

    /// Times `work` and the peers in turn, keeps each side's best turn, and returns our result.
    pub fn time<T: Send>(&mut self, mut work: impl FnMut() -> Result<T> + Send) -> Result<T> {
        let Self { rivals, gauge, outcome, .. } = self;
        ThreadPoolBuilder::new().num_threads(outcome.threads).build()?.install(|| {
            let started = Instant::now();
            let result = work()?;
            outcome.seconds = started.elapsed().as_secs_f64();
            outcome.bytes = gauge.as_ref().and_then(Gauge::rise);
            for rival in rivals.iter_mut() {
                rival.seconds = rival.runner.time(1)?;
            }
            let is_long = started.elapsed().as_secs_f64() > LONG_ROUND;
            let calls = |seconds: f64| (TURN / seconds.max(1e-7)).ceil() as usize;
            outcome.rounds = 1;
            while !is_long
                && (outcome.rounds < FEWEST_ROUNDS || started.elapsed().as_secs_f64() < BUDGET)
            {
                let ours = time_calls(calls(outcome.seconds), &mut work)?;
                outcome.seconds = outcome.seconds.min(ours);
                for rival in rivals.iter_mut() {
                    rival.seconds = rival.seconds.min(rival.runner.time(calls(rival.seconds))?);
                }
                outcome.rounds += 1;
            }
            Ok(result)
        })
    }

    /// Fails unless every peer's digest is close to ours, and records the fastest peer. No peer
    /// is reported without this.
    pub fn check(&mut self, same: Same, ours: &[f32]) -> Result<()> {
        let (kind, bound) = match same {
            Same::Values(bound) => ("values", bound),
            Same::Task(bound) => ("task", bound),
        };
        // The fastest comes last.
        self.rivals.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        for Rival { label, runner, gauge, seconds } in &mut self.rivals {
            let outcome = &mut self.outcome;
            outcome.peer_bytes = gauge.as_ref().and_then(Gauge::rise);
            let difference = agree(ours, &runner.digest()?, bound)
                .with_context(|| format!("{label} does not compute what we do"))?;
            (outcome.peer, outcome.peer_seconds) = (Some((*label).into()), Some(*seconds));
            outcome.ratio = Some(*seconds / outcome.seconds);
            (outcome.same, outcome.difference) = (Some(kind.into()), Some(difference));
        }
        Ok(())
    }
}

fn time_calls<T>(calls: usize, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    for _ in 0..calls {
        black_box(work()?);
    }
    Ok(started.elapsed().as_secs_f64() / calls as f64)
}

/// The relative difference, if it is within `bound`.
fn agree(ours: &[f32], theirs: &[f32], bound: f64) -> Result<f64> {
    ensure!(ours.len() == theirs.len(), "it gives {} values for our {}", theirs.len(), ours.len());
    let square = |value: f32| f64::from(value).powi(2);
    let error: f64 = ours.iter().zip(theirs).map(|(ours, theirs)| square(ours - theirs)).sum();
    let difference = (error / theirs.iter().copied().map(square).sum::<f64>()).sqrt();
    ensure!(difference <= bound, "the relative difference is {difference:.1e}, over {bound:.0e}");
    Ok(difference)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_close_results_agree() {
        assert_eq!(agree(&[3.0, 4.5], &[3.0, 4.0], 0.2).unwrap(), 0.1);
        for theirs in [&[3.0, 2.0][..], &[3.0], &[3.0, f32::NAN], &[0.0, 0.0]] {
            assert!(agree(&[3.0, 4.5], theirs, 0.2).is_err(), "{theirs:?}");
        }
        assert!(agree(&[], &[], 0.2).is_err());
    }
}
