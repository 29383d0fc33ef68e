//! The time that each stage takes, and a line on the terminal that says how much is left.

use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

/// Seconds by the name of a stage, in order of first appearance.
pub type StageTimes = Vec<(&'static str, f64)>;

/// Writes to standard error. Unlike `eprint!`, it does not panic if nobody reads that any more.
pub fn tell(text: impl Display) {
    write!(std::io::stderr(), "{text}").ok();
}

/// Follows one piece of work. It draws nothing unless standard error is a terminal.
pub struct Tracker {
    name: String,
    line: ProgressBar,
    started: Instant,
    state: Mutex<State>,
}

struct State {
    stage: Option<&'static str>,
    entered: Instant,
    times: StageTimes,
}

impl Tracker {
    /// Starts the clock for the work called `name`.
    pub fn new(name: &str) -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {prefix}: {wide_msg}");
        let line = ProgressBar::new_spinner()
            .with_style(style.expect("a valid template"))
            .with_prefix(name.to_owned())
            .with_finish(ProgressFinish::AndClear);
        line.enable_steady_tick(Duration::from_millis(200));
        let started = Instant::now();
        let state = Mutex::new(State { stage: None, entered: started, times: Vec::new() });
        Self { name: name.to_owned(), line, started, state }
    }

    /// Says that `done` of `total` like rounds of the whole work are over.
    pub fn round(&self, done: usize, total: usize) {
        self.line.set_prefix(format!("{}{}", self.name, outlook(self.started, done, total)));
    }

    /// Enters a stage of one step.
    pub fn stage(&self, stage: &'static str) {
        self.step(stage, 0, 1);
    }

    /// Enters or continues `stage`, of whose `total` steps `done` are over.
    pub fn step(&self, stage: &'static str, done: usize, total: usize) {
        let mut state = self.state();
        if state.stage != Some(stage) || done == 0 {
            state.switch(Some(stage));
        }
        self.line.set_message(format!("{stage}{}", outlook(state.entered, done, total)));
    }

    /// Stops the clock.
    pub fn finish(self) -> StageTimes {
        let mut state = self.state();
        state.switch(None);
        std::mem::take(&mut state.times)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn switch(&mut self, next: Option<&'static str>) {
        let seconds = std::mem::replace(&mut self.entered, Instant::now()).elapsed().as_secs_f64();
        let Some(ended) = std::mem::replace(&mut self.stage, next) else { return };
        match self.times.iter_mut().find(|time| time.0 == ended) {
            Some(time) => time.1 += seconds,
            None => self.times.push((ended, seconds)),
        }
    }
}

/// Which step this is and, once there is a pace, how long the rest will take.
fn outlook(since: Instant, done: usize, total: usize) -> String {
    match (done, total) {
        (_, ..=1) => String::new(),
        (0, _) => format!(" 1/{total}"),
        _ => {
            let left = since.elapsed().mul_f64(total.saturating_sub(done) as f64 / done as f64);
            format!(" {}/{total}, about {} left", done + 1, HumanDuration(left))
        }
    }
}
