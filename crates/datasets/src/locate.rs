//! Finding a database from a folder at, above or inside it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{Database, Error};

/// How many levels are searched, downwards and upwards.
const REACH: usize = 4;
/// A folder with more subfolders than this holds people, not databases.
const MOST_SUBFOLDERS: usize = 200;

/// What `recognise` makes of the folders nearest to `start`: `start` itself, else those below it,
/// shallowest first, else the nearest above it. A recognised folder is not searched further.
pub(crate) fn search(start: &Path, recognise: impl Fn(&Path) -> Option<PathBuf>) -> Vec<PathBuf> {
    let Ok(real_start) = start.canonicalize() else { return Vec::new() };
    let mut found = Vec::new();
    let mut level = vec![start.to_owned()];
    for _ in 0..=REACH {
        let mut next = Vec::new();
        for folder in level {
            match recognise(&folder) {
                Some(result) => found.push(result),
                None => next
                    .extend(Some(subfolders(&folder)).filter(|all| all.len() <= MOST_SUBFOLDERS)),
            }
        }
        level = next.concat();
    }
    if found.is_empty() {
        found.extend(real_start.ancestors().skip(1).take(REACH).find_map(recognise));
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(path.canonicalize().ok()));
    found
}

/// The one folder among `found`, if there is any.
pub(crate) fn at_most_one(
    found: Vec<PathBuf>,
    database: Database,
) -> Result<Option<PathBuf>, Error> {
    let mut found = found.into_iter();
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => Err(Error::Ambiguous { database, first, second }),
        (only, _) => Ok(only),
    }
}

/// The nearest file that a folder at, below or above `start` has at one of the `relative` paths.
pub(crate) fn nearest_file(start: &Path, relative: &[impl AsRef<Path>]) -> Option<PathBuf> {
    let within =
        |folder: &Path| relative.iter().map(|path| folder.join(path)).find(|path| path.is_file());
    search(start, within).into_iter().next()
}

/// The folders in `folder`, by name.
pub(crate) fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let folders =
        visible(WalkDir::new(folder).max_depth(1)).filter(|entry| entry.file_type().is_dir());
    let mut folders: Vec<_> = folders.map(DirEntry::into_path).collect();
    folders.sort();
    folders
}

/// The files at any depth below `folder`, by name.
pub(crate) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let files = visible(WalkDir::new(folder)).filter(|entry| entry.file_type().is_file());
    let mut files: Vec<_> = files.map(DirEntry::into_path).collect();
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files
}

fn visible(walk: WalkDir) -> impl Iterator<Item = DirEntry> {
    let is_hidden = |path: &Path| name(path).starts_with('.') || name(path) == "__MACOSX";
    let entries = walk.min_depth(1).follow_links(true).into_iter();
    entries.filter_entry(move |entry| !is_hidden(entry.path())).flatten()
}

/// The last component of `path`, or nothing if that is not Unicode.
pub(crate) fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The name of a file up to its first dot, and what follows the dot in lower case.
pub(crate) fn stem_and_extensions(path: &Path) -> (&str, String) {
    let (stem, extensions) = name(path).split_once('.').unwrap_or((name(path), ""));
    (stem, extensions.to_lowercase())
}
