//! The `gaborface` command.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line `words`, which follow `skipped` words of the interpreter's own.
#[pyfunction]
pub fn run_command(py: Python<'_>, words: Vec<OsString>, skipped: usize) -> u8 {
    // The shells of Windows leave `*.jpg` to the program, which must see how each word was quoted.
    let given: Vec<_> = if cfg!(windows) {
        wild::args_os().skip(skipped + 1).collect()
    } else {
        words.into_iter().skip(1).collect()
    };
    py.detach(|| gaborface_cli::run(["gaborface".into()].into_iter().chain(given)))
}
