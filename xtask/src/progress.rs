//! What the terminal shows while work goes on.

use std::fmt::Display;
use std::io::Write;
use std::ops::ControlFlow;

use gaborface::Progress;
use gaborface_terminal::Bar;

/// Writes to standard error. Unlike `eprint!`, it does not panic if nobody reads that any more.
pub fn tell(text: impl Display) {
    write!(std::io::stderr(), "{text}").ok();
}

/// A watcher that shows each step on `bar`.
pub fn shown_on(bar: &Bar) -> impl Fn(Progress) -> ControlFlow<()> + Sync {
    |Progress { stage, done, total }| {
        bar.show(stage, done, total);
        ControlFlow::Continue(())
    }
}
