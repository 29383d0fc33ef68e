use std::path::{Path, PathBuf};

use gaborface_io::legible;

use crate::MAX_SIDECAR_BYTES;

/// A photo's faces could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", legible(.path))]
pub struct Error {
    /// The sidecar or the photo, whichever is at fault.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file cannot be read or written.
    #[error(transparent)]
    File(gaborface_io::Cause),
    /// The XMP breaks the rules of XML, RDF or MWG regions.
    #[error(
        "its XMP is damaged ({0}), and was left as it is; write it again from your photo manager"
    )]
    Damaged(String),
    /// The sidecar is longer than [`MAX_SIDECAR_BYTES`].
    #[error("it is over the limit of {} MB for a sidecar; move it away", MAX_SIDECAR_BYTES >> 20)]
    TooLarge,
    /// The sidecar is protected.
    #[error("this sidecar is read-only, and was left as it is; allow writing to add names to it")]
    ReadOnly,
    /// The photo's two sidecars give one face these two names.
    #[error(
        "its two sidecars call one face {0:?} and {1:?}; correct or remove the one that is out of date"
    )]
    TwoNames(String, String),
    /// The only names are in this sidecar, which may describe another photo.
    #[error(
        "the names in {0} may be those of another photo with the same name; if they are this one's, \
         rename that file to this photo's whole name followed by .xmp"
    )]
    DoubtfulSidecar(String),
    /// XML cannot hold this name.
    #[error("the name {0:?} is blank or has control codes, so XMP cannot hold it; change it")]
    Name(String),
    /// No part of this person's box is in the photo.
    #[error("the box of {0:?} covers none of the photo; give pixels of the upright image")]
    Outside(String),
}

impl Cause {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error { path: path.to_owned(), cause: self }
    }
}

impl From<gaborface_io::Error> for Error {
    fn from(gaborface_io::Error { path, cause }: gaborface_io::Error) -> Self {
        Self { path, cause: Cause::File(cause) }
    }
}
