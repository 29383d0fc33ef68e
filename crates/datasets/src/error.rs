use std::fmt;
use std::path::{Path, PathBuf};

use gaborface_tensor::Size;

/// A database that this crate reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Database {
    /// The ORL, or AT&T, Database of Faces.
    Orl,
    /// The cropped Extended Yale Face Database B.
    YaleB,
    /// Labeled Faces in the Wild.
    Lfw,
    /// Grey or Color FERET.
    Feret,
    /// The Face Recognition Grand Challenge.
    Frgc,
}

impl Database {
    /// Who publishes the database, and where.
    pub fn publisher(self) -> &'static str {
        match self {
            Self::Orl => {
                "AT&T Laboratories Cambridge publishes it at \
                 https://www.cl.cam.ac.uk/research/dtg/attarchive/facedatabase.html"
            }
            Self::YaleB => {
                "UC San Diego publishes the cropped images at \
                 http://vision.ucsd.edu/~leekc/ExtYaleDatabase/ExtYaleB.html"
            }
            Self::Lfw => {
                "UMass Amherst publishes the photos and the lists at \
                 https://vis-www.cs.umass.edu/lfw/, and Wolf, Hassner and Taigman the LFW-a images at \
                 https://talhassner.github.io/home/projects/lfwa/"
            }
            Self::Feret => {
                "NIST licenses it, grey images included, at \
                 https://www.nist.gov/itl/products-and-services/color-feret-database"
            }
            Self::Frgc => {
                "the University of Notre Dame licenses it at https://cvrl.nd.edu/projects/data/"
            }
        }
    }

    pub(crate) fn lacks(self, wanted: impl Into<String>, folder: &Path) -> Error {
        Error::NotFound { database: self, wanted: wanted.into(), folder: folder.to_owned() }
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Orl => "ORL",
            Self::YaleB => "Extended Yale B",
            Self::Lfw => "LFW",
            Self::Feret => "FERET",
            Self::Frgc => "FRGC",
        })
    }
}

/// A database cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The database, or a part that the protocol needs, is not there.
    #[error("{}: cannot find {wanted}; name the folder that holds {database}: {}", .folder.display(), .database.publisher())]
    NotFound {
        /// The database.
        database: Database,
        /// What was looked for.
        wanted: String,
        /// Where it was looked for.
        folder: PathBuf,
    },
    /// The folder holds more than one copy.
    #[error("both {} and {} look like {database}; name one of them", .first.display(), .second.display())]
    Ambiguous {
        /// The database.
        database: Database,
        /// One copy.
        first: PathBuf,
        /// Another.
        second: PathBuf,
    },
    /// Two different files have the name of one image.
    #[error("{} and {} differ, but are named after the same image; move away the one that is not the original", .first.display(), .second.display())]
    Clash {
        /// One file.
        first: PathBuf,
        /// Another.
        second: PathBuf,
    },
    /// An image was cropped or rescaled, so that its eye coordinates do not fit it.
    #[error("{}: the image is {found}, but the eye coordinates refer to {expected}; restore the original", .path.display())]
    ImageSize {
        /// The image.
        path: PathBuf,
        /// Its size.
        found: Size,
        /// The size of the database's images.
        expected: Size,
    },
    /// The images are another edition than the protocol needs.
    #[error("{}: {reason}; {}", .folder.display(), .database.publisher())]
    WrongEdition {
        /// The database.
        database: Database,
        /// The images' folder.
        folder: PathBuf,
        /// What they are, and what is needed.
        reason: &'static str,
    },
    /// A list or an annotation breaks its format.
    #[error("{}: line {line}: {problem}", .path.display())]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: usize,
        /// The fault and its remedy.
        problem: String,
    },
    /// A set of the protocol has no image that can be used.
    #[error("{}: the set `{set}` has no usable image; check that the images and their eye coordinates are all unpacked", .folder.display())]
    EmptySet {
        /// The database's folder.
        folder: PathBuf,
        /// The set's name.
        set: String,
    },
    /// A file cannot be read.
    #[error(transparent)]
    File(#[from] gaborface_io::Error),
}

impl Error {
    pub(crate) fn malformed(path: &Path, line: usize, problem: impl Into<String>) -> Self {
        Self::Malformed { path: path.to_owned(), line, problem: problem.into() }
    }
}
