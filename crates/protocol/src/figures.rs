//! A folder of figures for a paper, in which nothing else is ever replaced.

use std::fs;
use std::path::{Path, PathBuf};

use crate::write::{check_writable, make_folder, uninterrupted};
use crate::{Error, Result};

/// The file that lists the figures, one a line, below its heading.
const INDEX: &str = "index.txt";
const HEADING: &str = "Figures by gaborface. The next run replaces these files.";

/// Where the [figures](gaborface_report::Report::figures) of a report go.
#[derive(Debug)]
pub struct FigureFolder {
    folder: PathBuf,
    /// The figures that are there now.
    earlier: Vec<String>,
}

impl FigureFolder {
    /// Checks that `folder`, if it exists, can be written.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self> {
        let (folder, index) = (folder.as_ref().to_owned(), folder.as_ref().join(INDEX));
        if folder.exists() {
            check_writable(&index)?;
        }
        let listed = fs::read(&index).unwrap_or_default();
        let listed = String::from_utf8_lossy(&listed);
        let mut lines = listed.lines();
        if lines.next().is_some_and(|first| first != HEADING) {
            return Err(Error::Foreign(index));
        }
        let is_within = |name: &&str| Path::new(name).file_name() == Some(name.as_ref());
        Ok(Self { folder, earlier: lines.filter(is_within).map(String::from).collect() })
    }

    /// Writes these names and contents in place of the earlier figures. If any other file has one of
    /// the names, nothing is written.
    pub fn replace(self, figures: Vec<(String, String)>) -> Result<()> {
        let Self { folder, earlier } = self;
        let names = Vec::from_iter(figures.iter().map(|(name, _)| name.as_str()));
        let new = names.iter().filter(|name| earlier.iter().all(|old| old != *name));
        if let Some(file) = new.map(|name| folder.join(name)).find(|file| file.exists()) {
            return Err(Error::Foreign(file));
        }
        if earlier.is_empty() && figures.is_empty() {
            return Ok(());
        }
        make_folder(&folder)?;
        uninterrupted(|| {
            for path in earlier.iter().map(|name| folder.join(name)).filter(|path| path.is_file()) {
                fs::remove_file(&path).map_err(|cause| Error::Write { path, cause })?;
            }
            gaborface_io::write_file(
                folder.join(INDEX),
                format!("{HEADING}\n{}\n", names.join("\n")),
            )?;
            let write =
                |(name, text): &(String, String)| gaborface_io::write_file(folder.join(name), text);
            Ok(figures.iter().try_for_each(write)?)
        })
    }
}
