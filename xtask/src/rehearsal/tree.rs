//! A tree of files, planned first and then written.
//!
//! A marker at the top lists every file. It is written before them, so that a later rehearsal can
//! tell what is its own to replace, even after an interruption.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gaborface_terminal::Bar;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::DISCLAIMER;
use gaborface_io::interrupt::uninterrupted;

const MARKER: &str = "REHEARSAL.txt";

type Content = Box<dyn Fn() -> Result<Vec<u8>> + Sync>;

#[derive(Default)]
pub(super) struct Tree {
    /// Paths from the top, and how to make each file.
    files: Vec<(String, Content)>,
}

impl Tree {
    pub(super) fn text(&mut self, path: impl Into<String>, text: impl Into<String>) {
        let text = text.into();
        self.file(path, move || Ok(text.clone().into_bytes()));
    }

    pub(super) fn file(
        &mut self,
        path: impl Into<String>,
        content: impl Fn() -> Result<Vec<u8>> + Sync + 'static,
    ) {
        self.files.push((path.into(), Box::new(content)));
    }

    /// Leaves images and masks empty, for tests of the lists alone.
    #[cfg(test)]
    pub(super) fn hollow(mut self) -> Self {
        for (path, content) in &mut self.files {
            if [".jpg", ".JPG", ".bz2", ".mtx"].iter().any(|extension| path.ends_with(extension)) {
                *content = Box::new(|| Ok(Vec::new()));
            }
        }
        self
    }

    /// Writes the tree into `folder`, which must be new, empty or an earlier rehearsal.
    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        clear(folder)?;
        let paths = self.files.iter().map(|(path, _)| path.as_str());
        let marker: Vec<_> = [DISCLAIMER].into_iter().chain(paths).collect();
        uninterrupted(|| put(&folder.join(MARKER), marker.join("\n").as_bytes()))?;

        let bar = Bar::default();
        bar.show("rendering", 0, self.files.len());
        let files = self.files.par_iter().inspect(|_| bar.step());
        files.try_for_each(|(path, content)| put(&folder.join(path), &content()?))
    }
}

/// Whether `folder` is, or lies within, a rehearsal.
pub fn is_rehearsal(folder: &Path) -> bool {
    folder
        .canonicalize()
        .is_ok_and(|folder| folder.ancestors().any(|folder| marker(folder).is_some()))
}

fn marker(folder: &Path) -> Option<String> {
    gaborface_io::read_text(folder.join(MARKER)).ok().filter(|text| text.starts_with(DISCLAIMER))
}

/// Removes an earlier rehearsal but for its marker, provided that `folder` holds nothing else.
fn clear(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    let marker = marker(folder);
    let listed = marker.iter().flat_map(|text| text.lines().skip(1).chain([MARKER]));
    let ours: HashSet<_> = listed.flat_map(|path| Path::new(path).ancestors()).collect();
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry?;
        ensure!(
            ours.contains(entry.path().strip_prefix(folder)?) && !entry.path_is_symlink(),
            "{} is no part of a rehearsal, so nothing was written; name an empty folder instead of {}",
            entry.path().display(),
            folder.display()
        );
    }
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let path = entry?.path();
        if path.is_dir() {
            fs::remove_dir_all(&path)?;
        } else if !path.ends_with(MARKER) {
            fs::remove_file(&path)?;
        }
    }
    Ok(())
}

fn put(path: &Path, bytes: &[u8]) -> Result<()> {
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
    written.with_context(|| format!("cannot write {}", path.display()))
}
