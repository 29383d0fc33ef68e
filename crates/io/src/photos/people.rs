//! Labels as people's names: which folders are people, and which labels may be slips.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::Path;

use super::folder::is_hidden;
use super::{Photos, lacks_label_column, without_litter};
use crate::{Cause, legible};

impl Photos {
    /// [`gather`](Self::gather), for when the labels will be taken as people's names.
    ///
    /// Several folders that hold photos and no subfolders are one person each, so `people/*` means
    /// what `people/` does. A folder is refused with [`Cause::AmbiguousFolder`] if its subfolders
    /// may well not be people: they are all dates, their names recur in a neighbour that was also
    /// given, or it came with all its neighbours, as from `people/*`. So is a list whose header
    /// has no column for labels, with [`Cause::NoLabelColumn`].
    pub fn gather_people(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = without_litter(paths);
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let gathered: Vec<Self> = paths.iter().map(|path| Self::gather([path])).collect();
        let mut folders: Vec<_> = paths
            .iter()
            .zip(&gathered)
            .filter_map(|(path, found)| Folder::new(path, found))
            .collect();
        folders.sort_by_key(|folder| (folder.path.parent(), folder.path));
        folders.dedup_by_key(|folder| folder.path);

        let flat = folders.iter().filter(|folder| folder.subfolders.is_empty()).count();
        let given: HashSet<&Path> = paths.iter().copied().collect();
        let (mut people, mut ambiguous) = (HashSet::new(), HashSet::new());
        for siblings in folders.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
            if siblings.iter().all(|folder| is_date(&name(folder.path))) {
                continue;
            }
            let is_glob = siblings.len() > 1 && comes_with_all_siblings(siblings[0].path, &given);
            let mut seen = HashSet::new();
            let recur =
                !siblings.iter().flat_map(|one| &one.subfolders).all(|sub| seen.insert(sub));
            let are_people = is_glob && siblings.iter().all(|folder| folder.has_loose_photos);
            for Folder { path, subfolders, .. } in siblings {
                if are_people || !is_glob && !recur && subfolders.is_empty() && flat > 1 {
                    people.insert(*path);
                } else if is_glob
                    || recur
                    || !subfolders.is_empty() && subfolders.iter().all(|name| is_date(name))
                {
                    ambiguous.insert(*path);
                }
            }
        }

        let mut photos = Self::default();
        for (path, mut found) in paths.into_iter().zip(gathered) {
            if people.contains(path) {
                found.entries.iter_mut().for_each(|entry| entry.label = Some(name(path)));
            } else if ambiguous.contains(path) {
                found.entries.clear();
                found.problems.push(Cause::AmbiguousFolder.at(path));
            } else if lacks_label_column(path) {
                found = Self { entries: Vec::new(), problems: vec![Cause::NoLabelColumn.at(path)] };
            }
            photos.entries.extend(found.entries);
            photos.problems.extend(found.problems);
        }
        photos
    }
}

/// The pairs of `labels` that differ only in letter case, spaces or punctuation.
pub fn lookalike_labels(labels: impl IntoIterator<Item = String>) -> Vec<[String; 2]> {
    let mut spellings = HashMap::new();
    let pair = |label: String| {
        let letters = label.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let earlier =
            if letters.is_empty() { None } else { spellings.insert(letters, label.clone()) };
        Some([earlier?, label])
    };
    BTreeSet::from_iter(labels).into_iter().filter_map(pair).collect()
}

/// A folder that was given and holds photos.
struct Folder<'a> {
    path: &'a Path,
    subfolders: HashSet<String>,
    has_loose_photos: bool,
}

impl<'a> Folder<'a> {
    fn new(path: &'a Path, Photos { entries, .. }: &Photos) -> Option<Self> {
        let is_named = path.file_name().is_some() && !is_hidden(path);
        (is_named && path.is_dir() && !entries.is_empty()).then(|| Self {
            path,
            subfolders: entries.iter().filter_map(|entry| entry.label.clone()).collect(),
            has_loose_photos: entries.iter().any(|entry| entry.label.is_none()),
        })
    }
}

fn name(folder: &Path) -> String {
    legible(folder.file_name().unwrap_or_default())
}

/// Whether `folder` is named through its parent, and every folder beside it was given too.
fn comes_with_all_siblings(folder: &Path, given: &HashSet<&Path>) -> bool {
    let parent = folder.parent().filter(|parent| parent.file_name().is_some());
    parent.and_then(|parent| fs::read_dir(parent).ok()).is_some_and(|siblings| {
        let mut paths = siblings.flatten().map(|sibling| sibling.path());
        paths.all(|path| given.contains(&*path) || !path.is_dir() || is_hidden(&path))
    })
}

/// Whether `name` starts with a year, as `2019` and `2019-07 Rome` do.
fn is_date(name: &str) -> bool {
    let digits = name.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
    digits.len() == 4 && ("1900".."2100").contains(&digits)
}
