//! Telling a watcher how far some work has come.

use gaborface_tensor::{Progress, Watcher};

use crate::error::{Error, Result};

/// Fails if the work is to stop.
pub(crate) fn report(
    watcher: Option<&Watcher<'_>>,
    stage: &'static str,
    done: usize,
    total: usize,
) -> Result<()> {
    let flow = watcher.map(|watcher| watcher(Progress { stage, done, total }));
    if flow.is_some_and(|flow| flow.is_break()) { Err(Error::Interrupted) } else { Ok(()) }
}
