//! What the name of a file says, and how to write it down.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use same_file::is_same_file;

/// Files named like this were meant as photos, so they are reported when they cannot be read.
const PHOTO_EXTENSIONS: &[&str] = &[
    "avif", "bmp", "gif", "heic", "heif", "hif", "jfif", "jp2", "jpe", "jpeg", "jpg", "jxl", "pbm",
    "pgm", "png", "pnm", "ppm", "tif", "tiff", "webp",
];

/// Most cameras' RAW files start as a TIFF does, so only their names set them apart.
const RAW_EXTENSIONS: &[&str] =
    &["arw", "cr2", "cr3", "dng", "nef", "nrw", "orf", "pef", "raf", "rw2", "srw"];

/// Photo managers and editors keep what they know of a photo beside it, in these.
const SIDECAR_EXTENSIONS: &[&str] = &["aae", "dop", "pp3", "xmp"];

/// The bins, snapshots and previews of archivers, file servers and systems, in lower case. They hold
/// old or small copies of photos, under the photos' own names.
const SERVICE_FOLDERS: &[&str] = &[
    "#recycle",
    "#snapshot",
    "$recycle.bin",
    "@eadir",
    "@recently-snapshot",
    "@recycle",
    "@sharebin",
    "@__thumb",
    "@tmp",
    "@transcode",
    "__macosx",
    "lost+found",
    "network trash folder",
    "recycled",
    "recycler",
    "system volume information",
    "temporary items",
    "~snapshot",
    "~snapshtable",
];

/// Besides those folders, Samba's shadow copies and Lightroom's previews.
pub(crate) fn has_service_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    SERVICE_FOLDERS.contains(&&*name) || name.starts_with("@gmt-") || name.ends_with(".lrdata")
}

pub(crate) fn has_sidecar_name(path: &Path) -> bool {
    has_extension(path, SIDECAR_EXTENSIONS)
}

/// The other photos, RAW files among them, whose names differ from `photo`'s only in the extension.
pub fn namesakes(photo: &Path) -> Vec<PathBuf> {
    // Listing the folder for each of its photos would take quadratic time.
    let extensions = PHOTO_EXTENSIONS.iter().chain(RAW_EXTENSIONS).chain(&[""]);
    let spellings = extensions.flat_map(|known| [known.to_string(), known.to_uppercase()]);
    let others = spellings.map(|extension| photo.with_extension(extension));
    others.filter(|other| other.is_file() && !is_same_file(other, photo).unwrap_or(false)).collect()
}

/// The name of a photo's file, without the extensions that say its format.
pub(crate) fn bare_name(photo: &Path) -> String {
    let name = legible(photo.file_name().unwrap_or_default());
    match name.trim_end_matches(".bz2").rsplit_once('.') {
        Some((stem, _)) if has_photo_name(photo) => stem.to_owned(),
        _ => name,
    }
}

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
