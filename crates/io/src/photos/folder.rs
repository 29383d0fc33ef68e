//! Folders with one subfolder for each person.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::{Entry, Photos, is_photo};
use crate::names::{has_photo_name, has_service_name, legible};
use crate::{Cause, has_annotated_name};

/// Adds the photos below `root`, in order of name.
pub(super) fn walk(root: &Path, photos: &mut Photos) {
    let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let leads_back = |found: &DirEntry| {
        found.path_is_symlink()
            && found.path().canonicalize().is_ok_and(|target| real_root.starts_with(target))
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let wanted = |found: &DirEntry| {
        let path = found.path();
        found.depth() == 0 || !(is_hidden(path) || has_annotated_name(path) || leads_back(found))
    };

    let mut seen = HashSet::new();
    for found in walk.filter_entry(wanted) {
        match found {
            Ok(found) if found.file_type().is_file() && is_photo(found.path()) => {
                let label = label(root, found.path());
                let real = found.path().canonicalize().unwrap_or_else(|_| found.path().to_owned());
                if seen.insert((real, label.clone())) {
                    photos.entries.push(Entry::new(found.into_path(), label));
                }
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                if let (false, Some(error)) = (is_litter(&error), error.into_io_error()) {
                    photos.problems.push(Cause::Read(error).at(&path));
                }
            }
        }
    }
}

/// A broken link matters only if it stood for a photo or, unless it loops, for a person's folder.
fn is_litter(error: &walkdir::Error) -> bool {
    let Some(path) = error.path().filter(|_| error.depth() > 0) else { return false };
    let kind = error.io_error().map(std::io::Error::kind);
    let lacks_target = matches!(kind, Some(ErrorKind::NotFound | ErrorKind::PermissionDenied));
    let matters = has_photo_name(path) || error.depth() == 1 && lacks_target;
    is_hidden(path) || path.is_symlink() && !matters
}

pub(super) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || has_service_name(path)
}

/// The name of the subfolder of `root` that `photo` lies below.
fn label(root: &Path, photo: &Path) -> Option<String> {
    let subfolder = photo.parent()?.strip_prefix(root).ok()?.iter().next()?;
    Some(legible(subfolder))
}
