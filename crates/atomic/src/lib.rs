//! Files that appear whole or not at all, readable by their owner only.
//!
//! ```
//! use std::io::Write;
//!
//! use gaborface_atomic::{AtomicFile, WriteError};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("notes.txt");
//! let mut file = AtomicFile::<WriteError>::create(&path)?;
//! file.write_all(b"whole")?;
//! assert!(!path.exists());
//! file.commit()?;
//! assert_eq!(std::fs::read(&path)?, b"whole");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file could not be written.
#[derive(Debug, thiserror::Error)]
#[error(
    "{}: cannot be written: {cause}; check the folder, its permissions and the free space",
    .path.display()
)]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: io::Error,
}

impl From<WriteError> for io::Error {
    fn from(error: WriteError) -> Self {
        error.cause
    }
}

/// A buffered file that is written beside its destination and renamed by [`commit`](Self::commit).
/// Dropping it instead leaves the destination as it was. Failures are given as the caller's error `E`.
#[derive(Debug)]
pub struct AtomicFile<E> {
    destination: PathBuf,
    temporary: BufWriter<NamedTempFile>,
    error: PhantomData<fn() -> E>,
}

impl<E: From<WriteError>> AtomicFile<E> {
    /// Starts a file that will replace `path`, or the file that `path` links to.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, E> {
        let (destination, temporary) = beside(path.as_ref(), NamedTempFile::new_in)?;
        Ok(Self { destination, temporary: BufWriter::new(temporary), error: PhantomData })
    }

    /// Opens the file to those who may use the file of `original`: it takes that one's owner and
    /// permissions, as far as this user and the file system allow. Its owner can still write it.
    pub fn share_like(&self, original: &Metadata) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
            let file = self.temporary.get_ref().as_file();
            let mode = PermissionsExt::from_mode(original.mode() & 0o666 | 0o600);
            // Anyone may pass a file to a group of theirs, but only root to another owner.
            fchown(file, None, Some(original.gid())).ok();
            file.set_permissions(mode).ok();
            fchown(file, Some(original.uid()), None).ok();
        }
        // Elsewhere a file inherits its folder's permissions.
        #[cfg(not(unix))]
        let _ = original;
    }

    /// Puts the file on the disk under its final name.
    pub fn commit(self) -> Result<(), E> {
        let rename = || -> io::Result<()> {
            let temporary = self.temporary.into_inner()?;
            temporary.as_file().sync_all()?;
            temporary.persist(&self.destination)?;
            Ok(())
        };
        rename().map_err(|cause| WriteError { path: self.destination, cause }.into())
    }
}

impl<E> Write for AtomicFile<E> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.flush()
    }
}

/// A nameless file in the folder that `path` would be written in. Even a kill leaves no trace of it.
pub fn scratch_beside(path: impl AsRef<Path>) -> Result<File, WriteError> {
    Ok(beside(path.as_ref(), tempfile::tempfile_in)?.1)
}

/// The file that writing to `path` replaces, and what `create` makes in its folder.
fn beside<T>(
    path: &Path,
    create: fn(PathBuf) -> io::Result<T>,
) -> Result<(PathBuf, T), WriteError> {
    let attempt = || {
        // A rename would replace a device or a pipe rather than write to it.
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is a folder or a device, not an ordinary file"));
        }
        let file = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = file.parent().unwrap_or(&file).canonicalize()?;
        Ok((file, create(folder)?))
    };
    attempt().map_err(|cause| WriteError { path: path.to_owned(), cause })
}
