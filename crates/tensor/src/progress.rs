//! The one way in which long work reports how far it has come, and is told to stop.

use std::ops::ControlFlow;

/// How far some work has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as `features`.
    pub stage: &'static str,
    /// Steps of this stage that are finished.
    pub done: usize,
    /// Steps in this stage.
    pub total: usize,
}

/// Called as each step starts, from any thread. If it breaks, the work is abandoned.
pub type Watcher<'a> = dyn Fn(Progress) -> ControlFlow<()> + Sync + 'a;
