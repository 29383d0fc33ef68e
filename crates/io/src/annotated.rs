//! Copies of photos with boxes and names drawn on them: where they go, and how they are known.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use gaborface_tensor::ImageView;

use crate::comment::{COMMENT_OFFSET, encode_with_comment, read_comment};
use crate::{Cause, Error, Rgb, legible};

const ENDING: &str = ".faces.jpg";

/// With its number and its ending, a copy's name fits the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 200;

/// A copy has a JPEG comment: this, and the CRC-32 of its photo's file.
const COMMENT: &str = "annotated by gaborface from ";

/// Whether `path` is named as an [`AnnotatedCopy`] is.
pub fn has_annotated_name(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(ENDING.as_bytes())
}

/// Whether the file that starts with `bytes` is an [`AnnotatedCopy`], whatever its name.
pub(crate) fn is_annotated(bytes: &[u8]) -> bool {
    bytes.get(COMMENT_OFFSET + 4..).is_some_and(|text| text.starts_with(COMMENT.as_bytes()))
}

/// A folder for annotated copies, which repeats the structure of the photos' folders.
///
/// A photo's path is taken from where it parts from the folder's, so in `named` the copy of
/// `holiday/beach.jpg` is `named/holiday/beach.faces.jpg`. It replaces only an earlier copy of the
/// same photo, and otherwise gets a number.
#[derive(Debug)]
pub struct AnnotatedFolder {
    folder: PathBuf,
    /// In lower case, as many file systems compare them.
    taken: HashSet<String>,
}

/// The place of one photo's copy.
#[derive(Debug)]
pub struct AnnotatedCopy {
    /// The file to write. Its folder exists.
    pub path: PathBuf,
    comment: String,
}

impl AnnotatedFolder {
    /// Makes `folder` if need be.
    pub fn create(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        fs::create_dir_all(folder).map_err(|error| Cause::Write(error).at(folder))?;
        Ok(Self { folder: folder.to_owned(), taken: HashSet::new() })
    }

    /// Chooses the place for the copy of `photo`.
    pub fn reserve(&mut self, photo: &Path) -> Result<AnnotatedCopy, Error> {
        let bytes = fs::read(photo).map_err(|error| Cause::Read(error).at(photo))?;
        let comment = format!("{COMMENT}{:08x}", crc32fast::hash(&bytes));

        let (from, to) = (names(&photo.with_file_name(".")), names(&self.folder));
        let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
        let folder = from[shared..].iter().fold(self.folder.clone(), |path, name| path.join(name));
        fs::create_dir_all(&folder).map_err(|error| Cause::Write(error).at(&folder))?;

        let mut stem = legible(photo.file_stem().unwrap_or_default());
        stem.truncate(stem.floor_char_boundary(LONGEST_STEM));
        let numbered = |number: usize| match number {
            1 => folder.join(format!("{stem}{ENDING}")),
            _ => folder.join(format!("{stem}-{number}{ENDING}")),
        };
        let is_free = |path: &PathBuf| {
            let is_earlier_copy = || read_comment(path).is_some_and(|its| its == comment);
            path.symlink_metadata().map_or(true, |file| file.is_file() && is_earlier_copy())
                && self.taken.insert(legible(path).to_lowercase())
        };
        let path = (1..).map(numbered).find(is_free).expect("some number is free");
        Ok(AnnotatedCopy { path, comment })
    }
}

impl AnnotatedCopy {
    /// The bytes to write for the annotated `image`.
    pub fn encode(&self, image: ImageView<'_, Rgb>) -> Result<Vec<u8>, Error> {
        encode_with_comment(&self.path, image, &self.comment)
    }
}

/// The folders from the root down to `folder`.
fn names(folder: &Path) -> Vec<PathBuf> {
    let mut names = Vec::new();
    for part in std::path::absolute(folder).as_deref().unwrap_or(folder).components() {
        match part {
            Component::Normal(name) => names.push(name.into()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    names
}
