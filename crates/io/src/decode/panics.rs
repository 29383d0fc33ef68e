//! A decoder that panics on one file must not end the work on the others.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::Cause;

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `decode`, and turns its panic into the file's error.
pub(super) fn contained<T>(decode: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    let before = IS_DECODING.replace(true);
    // Nothing that a decoder has half changed outlives the call.
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(before);
    outcome.unwrap_or_else(|_| Err(Cause::Unsupported("its decoder failed on it".into())))
}

/// Keeps the panic hook from reporting a decoder's panic, which is returned as an error anyway.
/// The hook belongs to the whole process, so this is for a program to call, once.
pub fn silence_decoder_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_DECODING.get() {
            report(panic);
        }
    }));
}
