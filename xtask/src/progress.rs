//! What the terminal shows while work goes on.

use std::fmt::Display;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use gaborface::Progress;
use gaborface_protocol::TRIALS;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

/// Writes to standard error. Unlike `eprint!`, it does not panic if nobody reads that any more.
pub fn tell(text: impl Display) {
    write!(std::io::stderr(), "{text}").ok();
}

/// A line that follows one piece of work. It draws nothing unless standard error is a terminal.
pub struct Line {
    /// What the work is called.
    pub name: String,
    bar: ProgressBar,
    started: Instant,
    /// The present stage, and when it began.
    stage: Mutex<(&'static str, Instant)>,
}

impl Line {
    /// Starts the line of the work called `name`.
    pub fn new(name: &str) -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {prefix}: {wide_msg}");
        let bar = ProgressBar::new_spinner()
            .with_style(style.expect("a valid template"))
            .with_prefix(name.to_owned())
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(200));
        let started = Instant::now();
        Self { name: name.to_owned(), bar, started, stage: Mutex::new(("", started)) }
    }

    /// Shows a step that starts.
    pub fn show(&self, Progress { stage, done, total }: Progress) -> ControlFlow<()> {
        self.step(stage, done, total);
        ControlFlow::Continue(())
    }

    /// Enters or continues `stage`, of whose `total` steps `done` are over.
    pub fn step(&self, stage: &'static str, done: usize, total: usize) {
        if stage == TRIALS {
            return self.bar.set_prefix(self.name.clone() + &outlook(self.started, done, total));
        }
        let mut present = self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        if present.0 != stage || done == 0 {
            *present = (stage, Instant::now());
        }
        self.bar.set_message(format!("{stage}{}", outlook(present.1, done, total)));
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
