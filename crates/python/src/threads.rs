//! Running work without the GIL: also in a forked process, and so that Ctrl-C stops it.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use gaborface::Progress;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::Result;

/// How often Python's signal handlers get a turn.
const POLL: Duration = Duration::from_millis(20);

/// How many forks lie between this process and the one that loaded the module.
static FORKS: AtomicUsize = AtomicUsize::new(0);

/// To be called in the child of a fork, which inherits rayon's global pool but not its threads.
#[pyfunction]
pub fn note_fork() {
    FORKS.fetch_add(1, Ordering::Relaxed);
}

/// After a fork, a pool for the calling thread. A shared one could stall: a job that waits for a
/// gallery might run on top of the job that holds it.
fn own_pool() -> PyResult<Option<Arc<ThreadPool>>> {
    thread_local! {
        static POOL: RefCell<(usize, Option<Arc<ThreadPool>>)> = const { RefCell::new((0, None)) };
    }
    let forks = FORKS.load(Ordering::Relaxed);
    POOL.with_borrow_mut(|(made_at, pool)| {
        if *made_at != forks {
            let new = ThreadPoolBuilder::new().build();
            let new = new.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
            // Dropping an inherited pool would signal threads that do not exist.
            std::mem::forget(pool.replace(new.into()));
            *made_at = forks;
        }
        Ok(pool.clone())
    })
}

fn run_in<T: Send>(pool: Option<Arc<ThreadPool>>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Runs short work to its end.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = own_pool()?;
    py.detach(|| run_in(pool, work))
}

/// What the caller does once it has asked long work to stop.
#[derive(Clone, Copy, PartialEq)]
pub enum OnInterrupt {
    /// It waits, because the work has files to put in order.
    Wait,
    /// It goes on at once, and the work ends by itself at its next step.
    Abandon,
}

enum Event {
    Step(String, usize, usize),
    Finished,
}

/// Long work's line to its caller.
#[derive(Clone)]
pub struct Control {
    is_stopped: Arc<AtomicBool>,
    listener: Option<Sender<Event>>,
}

impl Control {
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// A [`Watcher`](gaborface::Watcher)'s answer to a step, which is reported under `stage`.
    pub fn step(&self, stage: &str, Progress { done, total, .. }: Progress) -> ControlFlow<()> {
        if let Some(listener) = &self.listener {
            listener.send(Event::Step(stage.into(), done, total)).ok();
        }
        if self.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn into_watcher(self) -> impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static {
        move |step| self.step(step.stage, step)
    }
}

/// Says that the work is over, even if it panics.
struct Farewell(Sender<Event>);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.send(Event::Finished).ok();
    }
}

/// Runs long work on another thread, since Python handles signals on the main one alone. That calls
/// `progress(stage, done, total)`, and an exception from it or from a handler stops the work.
pub fn supervised<T: Send + 'static>(
    py: Python<'_>,
    on_interrupt: OnInterrupt,
    progress: Option<&Bound<'_, PyAny>>,
    work: impl FnOnce(Control) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, mut events) = mpsc::channel();
    let control =
        Control { is_stopped: Arc::default(), listener: progress.map(|_| sender.clone()) };
    let (pool, its_control) = (own_pool()?, control.clone());
    let worker = std::thread::Builder::new().spawn(move || {
        let _farewell = Farewell(sender);
        run_in(pool, || work(its_control))
    });
    let worker = worker.map_err(PyErr::from)?;
    let mut listen = || loop {
        let events = &mut events;
        match (py.detach(move || events.recv_timeout(POLL)), progress) {
            (Ok(Event::Step(stage, done, total)), Some(progress)) => {
                progress.call1((stage, done, total))?;
            }
            (Err(RecvTimeoutError::Timeout), _) => {}
            _ => return Ok(()),
        }
        py.check_signals()?;
    };
    let heard: PyResult<()> = listen();
    if let Err(error) = heard {
        control.stop();
        if on_interrupt == OnInterrupt::Wait {
            py.detach(|| worker.join()).ok();
        }
        return Err(error.into());
    }
    py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
