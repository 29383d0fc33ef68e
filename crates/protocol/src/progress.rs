//! Reports of progress, and the time that each stage takes.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use gaborface::{Progress, Watcher};

use crate::Result;

/// The stage whose steps are whole trials. The other stages recur within each of its steps.
pub const TRIALS: &str = "trials";

/// Tells a [`Watcher`], if there is one, of each step as it starts. If that breaks, the step fails
/// with [`gaborface::Error::Interrupted`].
#[derive(Clone, Copy, Default)]
pub struct Reporter<'a>(pub Option<&'a Watcher<'a>>);

impl Reporter<'_> {
    /// Starts a step of `stage`, of whose `total` steps `done` are over.
    pub fn step(self, stage: &'static str, done: usize, total: usize) -> Result<()> {
        match self.0.map(|watcher| watcher(Progress { stage, done, total })) {
            Some(flow) if flow.is_break() => Err(gaborface::Error::Interrupted.into()),
            _ => Ok(()),
        }
    }

    /// Starts a stage of one step.
    pub fn stage(self, stage: &'static str) -> Result<()> {
        self.step(stage, 0, 1)
    }
}

/// Times the stages that it is told of.
#[derive(Default)]
pub(crate) struct Stopwatch(Mutex<Vec<(&'static str, Instant)>>);

impl Stopwatch {
    pub fn enter(&self, stage: &'static str) {
        let mut entered = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if stage != TRIALS && entered.last().is_none_or(|last| last.0 != stage) {
            entered.push((stage, Instant::now()));
        }
    }

    /// The seconds of each stage, in order of first appearance.
    pub fn stop(self) -> Vec<(&'static str, f64)> {
        let entered = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let ends = entered.iter().skip(1).map(|next| next.1).chain([Instant::now()]);
        let mut times: Vec<(&str, f64)> = Vec::new();
        for (&(stage, start), end) in entered.iter().zip(ends) {
            let seconds = (end - start).as_secs_f64();
            match times.iter_mut().find(|time| time.0 == stage) {
                Some(time) => time.1 += seconds,
                None => times.push((stage, seconds)),
            }
        }
        times
    }
}
