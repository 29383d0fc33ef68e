//! Ctrl-C and SIGTERM stop a program at once, except while that would leave a file behind. The
//! first use installs handlers for both signals.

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
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, state.arrived.clone(), signal as usize)
                .and_then(|_| flag::register_conditional_default(signal, state.is_fatal.clone()))
                .expect("these signals can be caught");
        }
        state
    }
}

/// Makes signals wait for [`resume`]. Returns whether one has arrived.
pub fn postpone() -> bool {
    let state = STATE.get_or_init(State::install);
    state.is_fatal.store(false, SeqCst);
    state.arrived.load(SeqCst) != 0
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
