use std::path::PathBuf;

use gaborface::Refusal;
use gaborface_detect::{Bounds, DetectError, Turn};
use gaborface_io::legible;
use gaborface_tensor::Size;

/// A photo did not give the faces that were asked for.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", .path.as_ref().map(|path| legible(path) + ": ").unwrap_or_default())]
pub struct Error {
    /// The photo's file, if it has one.
    pub path: Option<PathBuf>,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong with a photo, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file cannot be read or decoded.
    #[error(transparent)]
    File(gaborface_io::Cause),
    /// The file has boxes and names drawn over its faces.
    #[error("this is a copy that --draw wrote, or is named like one; use the original photo")]
    Annotated,
    /// The detector cannot search these pixels.
    #[error(transparent)]
    Detect(#[from] DetectError),
    /// One face was asked for, and there is none.
    #[error("no face was found; use a photo in which one is upright and clear")]
    NoFace,
    /// Its faces lie on their side or upside down, and need this turn.
    #[error("it seems to be turned, since its faces are not upright; rotate it by {0}")]
    Turned(Turn),
    /// The subject was asked for, and this many faces could be it.
    #[error(
        "shows {0} faces of similar size, so it is not clear who is meant; crop it to one, or give \
         that one's eyes in a list"
    )]
    SeveralFaces(usize),
    /// A box was given that frames no face, or one that another box frames better.
    #[error(
        "no face was found in the box {:.0}x{:.0}{:+.0}{:+.0}; give a box round a clear face, in \
         pixels of the upright photo",
        .0.width, .0.height, .0.x, .0.y
    )]
    NoFaceInBox(Bounds),
    /// A box was given that frames several faces about equally well.
    #[error(
        "the box {:.0}x{:.0}{:+.0}{:+.0} holds several faces; draw it closer round one",
        .0.width, .0.height, .0.x, .0.y
    )]
    SeveralFacesInBox(Bounds),
    /// A box was given to a finder [for crops](crate::Finder::for_crops).
    #[error("a face is found in a box by the detector, so the photo cannot be a ready-made crop")]
    BoxWithoutDetector,
    /// A given eye is not in or near a photo of this size.
    #[error("a given eye lies outside this {0} photo; give pixels of the upright image")]
    EyeOutside(Size),
    /// The face is blank, too small, or cannot be cut out.
    #[error(transparent)]
    Portrait(#[from] Refusal),
}

impl From<gaborface_io::Error> for Cause {
    fn from(error: gaborface_io::Error) -> Self {
        Self::File(error.cause)
    }
}

/// There are no usable weights for the detector.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// Their file cannot be read.
    #[error(transparent)]
    File(#[from] gaborface_io::Error),
    /// The file holds something else.
    #[error("{}: {cause}", legible(.path))]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: DetectError,
    },
    /// They could not be fetched.
    #[error(
        "the face detector could not be downloaded: {cause}\n\
         Fetch {address} some other way, and name the file with $GABORFACE_DETECTOR."
    )]
    Download {
        /// Where they were asked for.
        address: String,
        /// What went wrong.
        cause: String,
    },
}
