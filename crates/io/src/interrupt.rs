//! Ctrl-C, SIGTERM and SIGHUP stop a program at once, except while that would leave a file behind.
//!
//! The first use installs handlers, but none for a signal that the program was started to ignore,
//! as by `nohup`. Only Linux says which those are; elsewhere SIGHUP is left alone and the other two
//! are caught.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static STATE: OnceLock<State> = OnceLock::new();

#[derive(Default)]
struct State {
    /// The signal that has arrived, or 0.
    arrived: Arc<AtomicUsize>,
    is_fatal: Arc<AtomicBool>,
}

impl State {
    /// A signal is recorded before it may kill, so [`postpone`] cannot miss one that is under way.
    fn install() -> Self {
        let state = Self::default();
        for signal in signals() {
            flag::register_usize(signal, state.arrived.clone(), signal as usize)
                .and_then(|_| flag::register_conditional_default(signal, state.is_fatal.clone()))
                .expect("these signals can be caught");
        }
        state
    }
}

fn signals() -> Vec<i32> {
    #[cfg(target_os = "linux")]
    if let Ok(status) = std::fs::read_to_string("/proc/self/status")
        && let Some(mask) = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))
        && let Ok(ignored) = u128::from_str_radix(mask.trim(), 16)
    {
        let is_heeded = |signal: &i32| ignored >> (signal - 1) & 1 == 0;
        return [SIGINT, SIGTERM, signal_hook::consts::SIGHUP]
            .into_iter()
            .filter(is_heeded)
            .collect();
    }
    vec![SIGINT, SIGTERM]
}

/// Keeps handlers from ever being installed, for a host that has its own, as Python does.
pub fn leave_signals_alone() {
    STATE.get_or_init(State::default);
}

/// Whether a signal is waiting for [`resume`].
pub fn is_pending() -> bool {
    STATE.get().is_some_and(|state| state.arrived.load(SeqCst) != 0)
}

/// Makes signals wait for [`resume`]. Returns whether one has arrived.
pub fn postpone() -> bool {
    STATE.get_or_init(State::install).is_fatal.store(false, SeqCst);
    is_pending()
}

/// Ends the process if a signal is waiting. It dies of that signal, so a shell's loop stops too.
pub fn resume() {
    let Some(state) = STATE.get() else { return };
    state.is_fatal.store(true, SeqCst);
    if let signal @ 1.. = state.arrived.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32).ok();
    }
}

/// Runs `write`, which makes a temporary file, either to its end or not at all.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    if postpone() {
        resume();
    }
    let outcome = write();
    resume();
    outcome
}
