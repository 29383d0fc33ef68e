//! What the name of a file says, and how to write it down.

use std::ffi::OsStr;
use std::path::Path;

/// Files named like this were meant as photos, so they are reported when they cannot be read.
const PHOTO_EXTENSIONS: &[&str] = &[
    "avif", "bmp", "gif", "heic", "heif", "jfif", "jp2", "jpe", "jpeg", "jpg", "jxl", "pbm", "pgm",
    "png", "pnm", "ppm", "tif", "tiff", "webp",
];

/// Most cameras' RAW files start as a TIFF does, so only their names set them apart.
const RAW_EXTENSIONS: &[&str] =
    &["arw", "cr2", "cr3", "dng", "nef", "nrw", "orf", "pef", "raf", "rw2", "srw"];

pub(crate) fn has_photo_name(path: &Path) -> bool {
    has_extension(path, PHOTO_EXTENSIONS) || has_raw_name(path)
}

pub(crate) fn has_raw_name(path: &Path) -> bool {
    has_extension(path, RAW_EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.trim_end_matches(".bz2").rsplit_once('.');
    extension.is_some_and(|(_, extension)| extensions.contains(&extension))
}

/// A name or a path as text. A byte that is not UTF-8 is written like `%E9`, so that names which
/// differ only in such bytes stay different.
pub fn legible(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}
