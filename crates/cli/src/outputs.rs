//! Checking and writing output files, so that nothing is lost.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use gaborface_io::interrupt::uninterrupted;
use gaborface_io::{AtomicFile, legible};

/// Enough of a file to tell its kind by.
const HEAD_BYTES: u64 = 1024;

/// A kind of file that a command writes.
pub struct Output {
    what: &'static str,
    /// Those that its name may have, if it has one; any if there are none.
    extensions: &'static [&'static str],
    /// How such a file starts, and something else in its head.
    marks: [&'static str; 2],
}

impl Output {
    pub const MODEL: Self =
        Self { what: "a model", extensions: &[], marks: ["gaborface model\n", ""] };
    /// NumPy itself ends the description with `), }`.
    pub const FEATURES: Self = Self {
        what: "an array of features",
        extensions: &["npy"],
        marks: ["\u{FFFD}NUMPY", ")} "],
    };
    pub const EXPLANATION: Self = Self::page("a page of `explain`", "<title>How gaborface sees ");
    pub const REPORT: Self = Self::page("a report of `eval`", "\"data:,\">\n<title>Scores in ");

    const fn page(what: &'static str, title: &'static str) -> Self {
        Self { what, extensions: &["html", "htm"], marks: ["<!DOCTYPE html>", title] }
    }

    /// Fails, before any work is done, if `path` cannot be written, holds anything but an earlier
    /// output of this kind, or is named as another format.
    pub fn check(&self, path: &Path) -> Result<()> {
        let (Self { what, extensions, marks: [start, mark] }, name) = (self, legible(path));
        uninterrupted(|| AtomicFile::create(path).map(drop))?;
        let mut head = Vec::new();
        let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        let head = String::from_utf8_lossy(&head);
        ensure!(
            !path.exists()
                || matches!(read, Ok(0))
                || head.starts_with(start) && head.contains(mark),
            "{name} is not {what} that gaborface wrote, and would be lost; choose another output \
             file, or remove this one"
        );
        if let (Some(given), [usual, ..]) = (path.extension(), extensions) {
            ensure!(
                extensions.iter().any(|extension| given.eq_ignore_ascii_case(extension)),
                "{name}: {what} is written as .{usual} only; choose another output name that ends so"
            );
        }
        Ok(())
    }
}

/// Writes a whole file or none, and leaves nothing else behind.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Ok(uninterrupted(|| gaborface_io::write_file(path, bytes))?)
}
