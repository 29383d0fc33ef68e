//! Opening a gallery so that its progress and its waits are shown, and Ctrl-C undoes a change.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Once;

use anyhow::Result;
use gaborface::Progress;
use gaborface_gallery::{Gallery, WAITING};
use gaborface_io::{interrupt, legible};

use crate::console::{Console, one_line};

pub fn open(path: &Path, console: &Console) -> Result<Gallery> {
    Ok(Gallery::open_watched(path, watcher(path, console))?)
}

pub fn open_or_create(path: &Path, console: &Console) -> Result<Gallery> {
    let open = || Gallery::open_or_create_watched(path, watcher(path, console));
    Ok(interrupt::uninterrupted(open)?)
}

/// From the start of a change a signal has it undone, so that no journal is left beside the file.
pub fn watcher(path: &Path, console: &Console) -> impl Fn(Progress) -> ControlFlow<()> + use<> {
    let (bar, name, said) = (console.bar().clone(), one_line(legible(path)), Once::new());
    move |progress| {
        if progress.stage == WAITING {
            said.call_once(|| {
                bar.tell(format_args!(
                    "waiting for another process that is using {name}; Ctrl-C stops"
                ));
            });
        } else {
            bar.show(progress.stage, progress.done, progress.total);
            interrupt::postpone();
        }
        if interrupt::is_pending() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
