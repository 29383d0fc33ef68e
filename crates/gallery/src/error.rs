use std::path::{Path, PathBuf};

use gaborface::{FileProblem, Refusal};
use rusqlite::ErrorCode;

use crate::version::SCHEMA_VERSION;

/// The outcome of a step on a gallery, before the file's name is added to its error.
pub(crate) type Step<T> = Result<T, Cause>;

/// A gallery could not be read or changed.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
pub struct Error {
    /// The gallery's file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong with a gallery, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// There is no such file, or it has no bytes.
    #[error("there is no gallery here; check the path, or make one with `gaborface enroll`")]
    Missing,
    /// The file is something else, and was left alone.
    #[error("this is not a gaborface gallery; name one, or a new file for `enroll` to make")]
    NotAGallery,
    /// The gallery is in a schema of the future.
    #[error(
        "this gallery has schema version {found}, but this gaborface reads up to version \
         {SCHEMA_VERSION}; upgrade gaborface"
    )]
    LaterVersion {
        /// The version in the file.
        found: i32,
    },
    /// The file is cut short or altered.
    #[error("this gallery is damaged ({0}); restore it from a copy, or enrol into a new one")]
    Damaged(String),
    /// Another process kept the file for longer than this one waits.
    #[error("another process is still using this gallery; try again when it has finished")]
    Busy,
    /// The operating system refused.
    #[error(
        "cannot be read or written ({0}); check the folder, the permissions and the free space"
    )]
    Storage(String),
    /// The model has this many bytes, which SQLite cannot store.
    #[error(
        "this model has {0} bytes, and a gallery holds one of under 1 GB (10⁹ bytes, SQLite's \
         limit); train it on fewer photos, or with the recipe `best` or `quick`"
    )]
    ModelTooLarge(u64),
    /// The model's crop takes in more than the gallery has kept of its faces.
    #[error(
        "this model's crop is larger than what the gallery keeps of each face; enrol the photos \
         into a new gallery with that model"
    )]
    CropTooLarge,
    /// There is nobody to search among.
    #[error("nobody is enrolled; add people with `gaborface enroll`")]
    Empty,
    /// Nobody has this name.
    #[error("nobody called {0:?} is enrolled; `gaborface list` shows the names")]
    NoSuchPerson(String),
    /// No face has this id.
    #[error("no face has the id {0}; `gaborface list GALLERY NAME` shows a person's faces")]
    NoSuchFace(i64),
    /// Somebody has this name already.
    #[error("{0:?} is enrolled already; choose another name or, if they are one person, --merge")]
    NameTaken(String),
    /// The watcher asked to stop.
    #[error("interrupted; nothing was changed")]
    Interrupted,
    /// People or faces were removed, but the file could not be rewritten afterwards.
    #[error(
        "the faces were removed, but scraps of their records may remain because the file could \
         not be rewritten ({0}); free some space and run SQLite's VACUUM on it"
    )]
    NotErased(String),
    /// A new name, or an enrolled face under a new model, cannot be used.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The model could not be learned, read or applied.
    #[error(transparent)]
    Model(gaborface::Error),
}

impl Cause {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error { path: path.to_owned(), cause: self }
    }
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::NotAGallery,
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            // The statements are fixed, so a missing table or a wrong type is the file's fault.
            None
            | Some(
                ErrorCode::DatabaseCorrupt | ErrorCode::ConstraintViolation | ErrorCode::Unknown,
            ) => Self::Damaged(error.to_string()),
            Some(_) => Self::Storage(error.to_string()),
        }
    }
}

impl From<std::io::Error> for Cause {
    fn from(error: std::io::Error) -> Self {
        Self::Storage(error.to_string())
    }
}

impl From<gaborface::Error> for Cause {
    fn from(error: gaborface::Error) -> Self {
        match error {
            gaborface::Error::ForeignTemplates
            | gaborface::Error::File {
                problem: FileProblem::Damaged(_) | FileProblem::NotAModel,
                ..
            } => Self::Damaged("its model is altered".into()),
            gaborface::Error::NobodyEnrolled => Self::Empty,
            gaborface::Error::Interrupted => Self::Interrupted,
            other => Self::Model(other),
        }
    }
}
