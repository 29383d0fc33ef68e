use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use gaborface_atomic::WriteError;
use gaborface_tensor::Size;
use zune_jpeg::errors::DecodeErrors;

use crate::{MAX_PIXELS, legible};

/// A file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", legible(.path))]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong with a file, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The operating system refused to read.
    #[error("cannot be read: {0}; check the path and its permissions")]
    Read(io::Error),
    /// The operating system refused to write.
    #[error("cannot be written: {0}; check the folder, its permissions and the free space")]
    Write(io::Error),
    /// A folder was given in place of one image.
    #[error("this is a folder; name one photo")]
    Folder,
    /// The file has no bytes.
    #[error("the file is empty; replace or remove it")]
    Empty,
    /// The content is no image of a known format.
    #[error(
        "not a JPEG, HEIC, PNG, TIFF, BMP, GIF, WebP or PNM image; if it is another kind, convert it \
         with `magick IN OUT.png`"
    )]
    NotAnImage,
    /// The image is AVIF, or HEIC in a build without the feature `heic`.
    #[error(
        "{} images cannot be read; convert it with `heif-convert IN OUT.jpg`, or on a Mac with \
         `sips -s format jpeg IN --out OUT.jpg`",
        if cfg!(feature = "heic") { "AVIF" } else { "HEIC and AVIF" }
    )]
    Heic,
    /// The image is a PNG as Xcode rewrites it for an app.
    #[error(
        "Apple's CgBI variant of PNG is not supported; convert it on a Mac with `sips -s format png \
         IN --out OUT.png`"
    )]
    ApplePng,
    /// A sidecar was given with no photo.
    #[error("this is a sidecar; name its photo, or the folder")]
    Sidecar,
    /// The file is a camera's RAW data.
    #[error(
        "a camera's RAW file cannot be read; export a JPEG from your photo editor, or convert it \
         with `darktable-cli IN OUT.jpg`"
    )]
    Raw,
    /// The file is a PDF.
    #[error("a PDF cannot be read; convert its pages with `pdftoppm -jpeg IN OUT`")]
    Pdf,
    /// The file is a video.
    #[error("a video cannot be read; convert it to frames with `ffmpeg -i IN -vf fps=1 %04d.jpg`")]
    Video,
    /// The file is a ZIP archive, as workbooks are.
    #[error("a ZIP archive or a workbook cannot be read; unpack it, or save the list as CSV")]
    Zip,
    /// The image ends early or breaks the rules of its format.
    #[error(
        "the image is truncated or damaged ({0}); restore it from the original or, if it looks \
         right in a viewer, save it again from there"
    )]
    Damaged(String),
    /// The image uses a rare feature of its format.
    #[error("this kind of image is not supported ({0}); convert it with `magick IN OUT.png`")]
    Unsupported(String),
    /// The image has more than [`MAX_PIXELS`].
    #[error("a {0} image is over the limit of {limit} megapixels; shrink it", limit = MAX_PIXELS / 1_000_000)]
    TooLarge(Size),
    /// Compressed data holds more than an image within [`MAX_PIXELS`] would need.
    #[error("it unpacks to more than the limit of {limit} megapixels allows; shrink it", limit = MAX_PIXELS / 1_000_000)]
    UnpacksTooLarge,
    /// There is nowhere to unpack a large bzip2 stream.
    #[error("cannot be unpacked: {0}; free some space in the temporary folder, or run bunzip2")]
    Unpack(io::Error),
    /// The bytes are not Unicode text.
    #[error(
        "line {line} is not UTF-8 text, and may be in an older encoding such as Windows-1252; save \
         the file as UTF-8, which Excel calls \"CSV UTF-8\""
    )]
    NotText {
        /// The first such line, counted from 1.
        line: u64,
    },
    /// The text has a zero byte.
    #[error(
        "line {line} is not UTF-8 text: it has a NUL character, as UTF-16 without a byte order \
         mark does; remove it, or save the file as UTF-8"
    )]
    Nul {
        /// The first such line, counted from 1.
        line: u64,
    },
    /// An array is no set of vectors. This is the fault and its remedy.
    #[error("{0}")]
    Vectors(String),
    /// A line of a list makes no sense.
    #[error("line {line}: {problem}")]
    List {
        /// The line, counted from 1.
        line: u64,
        /// The fault and its remedy.
        problem: String,
    },
    /// A folder or a list yields no photo.
    #[error("holds no photos; give image files, a folder of them or a list of them")]
    NoPhotos,
    /// People's names were wanted from a list whose header has no column for them.
    #[error("no heading in its header says which column holds the names; call that column `label`")]
    NoLabelColumn,
    /// A folder may be one person's, or may hold one subfolder for each person.
    #[error(
        "it is not clear whether this folder is one person or its subfolders are people; give the \
         folder above it in the first case, and its subfolders (FOLDER/*) in the second, or a list \
         with labels"
    )]
    AmbiguousFolder,
    /// The name of an image to save does not say which format is wanted.
    #[error("cannot tell which format to write; end the name with .jpg or .png")]
    OutputFormat,
    /// A row does not fit the array being written.
    #[error("a row of {found} values does not fit an array of {columns} columns")]
    RowLength {
        /// The array's width.
        columns: usize,
        /// The row's length.
        found: usize,
    },
}

impl Cause {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error { path: path.to_owned(), cause: self }
    }

    pub(crate) fn damaged(detail: impl Display) -> Self {
        Self::Damaged(detail.to_string().trim().trim_matches('"').to_owned())
    }
}

impl From<WriteError> for Error {
    fn from(WriteError { path, cause }: WriteError) -> Self {
        Self { path, cause: Cause::Write(cause) }
    }
}

impl From<image::ImageError> for Cause {
    fn from(error: image::ImageError) -> Self {
        match error {
            image::ImageError::Unsupported(detail) => Self::Unsupported(detail.to_string()),
            image::ImageError::Limits(_) => Self::UnpacksTooLarge,
            other => Self::damaged(other),
        }
    }
}

impl From<DecodeErrors> for Cause {
    fn from(error: DecodeErrors) -> Self {
        match error {
            DecodeErrors::Unsupported(_) => Self::Unsupported(error.to_string().trim().to_owned()),
            other => Self::damaged(other),
        }
    }
}

impl From<tiff::TiffError> for Cause {
    fn from(error: tiff::TiffError) -> Self {
        match error {
            tiff::TiffError::UnsupportedError(detail) => Self::Unsupported(detail.to_string()),
            other => Self::damaged(other),
        }
    }
}
