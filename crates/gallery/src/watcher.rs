//! Telling the caller how a change goes, and that the file is held by another process.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use gaborface::Progress;
use rusqlite::Connection;

use crate::error::{Cause, Step};

/// The stage that is reported, many times a second, while another process holds the file.
pub const WAITING: &str = "waiting";

const PAUSE: Duration = Duration::from_millis(10);

/// Long enough for another process to relearn a very large gallery.
const PATIENCE: Duration = Duration::from_secs(30 * 60);

/// Reports progress, and fails if the change is to be abandoned.
pub(crate) type Watch<'a> = &'a (dyn Fn(Progress) -> Step<()> + Sync);

/// `watch` as the library `gaborface` takes it.
pub(crate) fn as_flow(watch: Watch<'_>) -> impl Fn(Progress) -> ControlFlow<()> + Sync {
    move |step| watch(step).map_or(ControlFlow::Break(()), ControlFlow::Continue)
}

type Callback = Box<dyn Fn(Progress) -> ControlFlow<()> + Send>;

/// The caller's callback, shared with SQLite's busy handler.
pub(crate) struct Watcher {
    callback: Mutex<Callback>,
    has_stopped: AtomicBool,
}

impl Watcher {
    pub fn new(callback: impl Fn(Progress) -> ControlFlow<()> + Send + 'static) -> Arc<Self> {
        Arc::new(Self { callback: Mutex::new(Box::new(callback)), has_stopped: false.into() })
    }

    pub fn replace(&self, callback: Callback) {
        *self.callback.lock().unwrap_or_else(PoisonError::into_inner) = callback;
    }

    /// Fails if the callback breaks, or has broken earlier in this operation.
    pub fn report(&self, progress: Progress) -> Step<()> {
        let callback = self.callback.lock().unwrap_or_else(PoisonError::into_inner);
        if self.has_stopped.load(Ordering::Relaxed) || callback(progress).is_break() {
            self.has_stopped.store(true, Ordering::Relaxed);
            return Err(Cause::Interrupted);
        }
        Ok(())
    }

    /// Has `connection` wait for a lock until the callback breaks or patience runs out.
    pub fn attend(self: &Arc<Self>, connection: &mut Connection) -> Step<()> {
        let watcher = self.clone();
        Ok(connection.busy_handler(Some(move |tries: i32| {
            std::thread::sleep(PAUSE);
            watcher.report(Progress { stage: WAITING, done: 0, total: 1 }).is_ok()
                && PAUSE * tries.unsigned_abs() < PATIENCE
        }))?)
    }

    /// Ends an operation. SQLite calls the file busy when the callback has cut a wait short.
    pub fn conclude<T>(&self, outcome: Step<T>) -> Step<T> {
        match (self.has_stopped.swap(false, Ordering::Relaxed), outcome) {
            (true, Err(Cause::Busy)) => Err(Cause::Interrupted),
            (_, outcome) => outcome,
        }
    }
}
