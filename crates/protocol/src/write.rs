//! What every writer of results needs.

use std::path::Path;

#[cfg(feature = "interrupt")]
pub(crate) use gaborface_io::interrupt::uninterrupted;

use crate::{Error, Result};

#[cfg(not(feature = "interrupt"))]
pub(crate) fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    write()
}

pub(crate) fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|cause| Error::Write { path: path.into(), cause })
}

/// Finds out, before any long work, whether `file` can be written. It stays as it is.
pub(crate) fn check_writable(file: &Path) -> Result<(), gaborface_io::Error> {
    uninterrupted(|| gaborface_io::AtomicFile::create(file).map(drop))
}
