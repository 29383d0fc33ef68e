//! Turning files, folders and lists into one sequence of photos.

mod entry;
mod folder;
mod list;
mod people;

use std::fs::{self, File};
use std::path::Path;

pub use self::entry::Entry;
pub use self::list::{PhotoRole, parse_list};
pub use self::people::lookalike_labels;
use crate::decode::{Format, sniff, start};
use crate::names::{bare_name, has_photo_name, has_service_name, has_sidecar_name};
use crate::{Cause, Error, has_annotated_name, read_text};

/// Enough of a binary file to hold a byte that text does not.
const SAMPLE_BYTES: u64 = 1024;

/// The photos that some paths stand for.
#[derive(Debug, Default)]
pub struct Photos {
    /// The photos: in the order of the paths, a list in its own order, a folder by name.
    pub entries: Vec<Entry>,
    /// The paths that are missing, cannot be listed, are faulty lists or hold no photos.
    pub problems: Vec<Error>,
}

impl Photos {
    /// Expands each of `paths`, which may be:
    ///
    /// - an image file, which gets no label;
    /// - a folder, where everything below a subfolder is labelled with that subfolder's name and
    ///   images beside the subfolders get no label. Links are followed, but not in circles. Hidden
    ///   files, the bins and snapshots of file servers and annotated copies are ignored, as are
    ///   files with neither an image's content nor an image's extension;
    /// - a list, as [`parse_list`] describes.
    ///
    /// Sidecars and bins that come among other paths, as from `album/*`, are left out.
    pub fn gather(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut photos = Self::default();
        for path in without_litter(paths) {
            let path = path.as_ref();
            let before = photos.entries.len() + photos.problems.len();
            if let Err(problem) = photos.add(path) {
                photos.problems.push(problem);
            } else if photos.entries.len() + photos.problems.len() == before {
                photos.problems.push(Cause::NoPhotos.at(path));
            }
        }
        photos
    }

    /// Drops the files that are named as annotated copies, which `*.jpg` takes in too, and counts
    /// them. Given alone they stay, to be refused one by one.
    pub fn leave_out_annotated(&mut self) -> usize {
        let is_copy = |entry: &Entry| has_annotated_name(&entry.path);
        if self.entries.iter().all(is_copy) {
            return 0;
        }
        self.entries.extract_if(.., |entry| is_copy(entry)).count()
    }

    /// [`gather`](Self::gather), with each photo labelled by its file's name: `known/Ada.jpg` shows
    /// Ada. Only the extension is dropped, since `guest 1` and `guest 2` may be two people.
    pub fn gather_by_file_name(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut photos = Self::gather(paths);
        photos.entries.iter_mut().for_each(|entry| entry.label = Some(bare_name(&entry.path)));
        photos
    }

    fn add(&mut self, path: &Path) -> Result<(), Error> {
        let kind = fs::metadata(path).map_err(|error| Cause::Read(error).at(path))?;
        if kind.is_dir() {
            folder::walk(path, self);
        } else if has_sidecar_name(path) {
            return Err(Cause::Sidecar.at(path));
        } else if kind.is_file() && !may_be_list(path) {
            self.entries.push(Entry::new(path, None));
        } else {
            self.entries.extend(parse_list(path, &read_text(path)?)?);
        }
        Ok(())
    }
}

/// Drops what a shell's pattern takes in by the way, unless there is nothing else.
fn without_litter<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Vec<P> {
    let (litter, wanted): (Vec<_>, Vec<_>) = paths
        .into_iter()
        .partition(|path| has_sidecar_name(path.as_ref()) || has_service_name(path.as_ref()));
    if wanted.is_empty() { litter } else { wanted }
}

/// The role of each photo that `path` stands for, in order, if it is a list with a `role` column.
pub fn read_roles(path: impl AsRef<Path>) -> Result<Option<Vec<PhotoRole>>, Error> {
    let path = path.as_ref();
    if !(path.is_file() && may_be_list(path)) {
        return Ok(None);
    }
    list::parse_roles(path, &read_text(path)?)
}

/// Whether `path` is a list whose header has several columns, and none for labels.
fn lacks_label_column(path: &Path) -> bool {
    path.is_file()
        && may_be_list(path)
        && read_text(path).is_ok_and(|text| list::lacks_label_column(&text))
}

/// Whether the file has the name or the content of a photo, be it one that cannot be decoded.
pub fn is_photo(path: &Path) -> bool {
    has_photo_name(path) || matches!(format(path), Ok(_) | Err(Cause::Heic | Cause::Raw))
}

/// Anything else is taken for a photo, so that decoding says what it is without loading it whole.
fn may_be_list(path: &Path) -> bool {
    let is_text = |sample: Vec<u8>| {
        let (text, ..) = encoding_rs::UTF_8.decode(&sample);
        !text.contains("\0\0") && !text.contains(|letter| ('\x01'..='\x08').contains(&letter))
    };
    !has_photo_name(path)
        && matches!(format(path), Err(Cause::NotAnImage | Cause::Empty))
        && File::open(path).and_then(|file| start(file, SAMPLE_BYTES)).is_ok_and(is_text)
}

fn format(path: &Path) -> Result<Format, Cause> {
    sniff(File::open(path).map_err(Cause::Read)?)
}
