//! Turning files, folders and lists into one sequence of photos.

mod folder;
mod list;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use gaborface_tensor::Eyes;

pub use self::list::parse_list;
use crate::decode::holds_image;
use crate::{Cause, Error, read_text};

/// Files named like this were meant as photos, so they are reported when they are not.
const PHOTO_EXTENSIONS: [&str; 17] = [
    "avif", "bmp", "gif", "heic", "heif", "jfif", "jpe", "jpeg", "jpg", "pbm", "pgm", "png", "pnm",
    "ppm", "tif", "tiff", "webp",
];

/// A photo to read, and what is known about it.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// The file. It has not been decoded, and may be missing or damaged.
    pub path: PathBuf,
    /// Who it shows, from its subfolder or its list.
    pub label: Option<String>,
    /// The eyes in the upright image, from its list.
    pub eyes: Option<Eyes>,
}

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
    ///   files are ignored, as are files with neither an image's content nor an image's extension;
    /// - a list, as [`parse_list`] describes.
    pub fn gather(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut photos = Self::default();
        for path in paths {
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

    fn add(&mut self, path: &Path) -> Result<(), Error> {
        let kind = fs::metadata(path).map_err(|error| Cause::Read(error).at(path))?;
        if kind.is_dir() {
            folder::walk(path, self);
        } else if kind.is_file() && (is_photo(path) || is_binary(path)) {
            self.entries.push(Entry { path: path.to_owned(), label: None, eyes: None });
        } else {
            self.entries.extend(parse_list(path, &read_text(path)?)?);
        }
        Ok(())
    }
}

/// Whether the file has the name or the content of an image.
fn is_photo(path: &Path) -> bool {
    has_photo_name(path) || File::open(path).and_then(holds_image).unwrap_or(false)
}

fn has_photo_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.trim_end_matches(".bz2").rsplit_once('.');
    extension.is_some_and(|(_, extension)| PHOTO_EXTENSIONS.contains(&extension))
}

/// Whether the file is no text. This keeps a video from being loaded whole as a list.
fn is_binary(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(512).read_to_end(&mut head));
    read.is_ok() && head.windows(2).any(|pair| pair == [0, 0])
}
