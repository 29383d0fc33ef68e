//! Why an experiment stops, and why one image gives no face.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use gaborface::FaceProblem;
use gaborface_eval::EvalError;
use gaborface_preprocess::PreprocessError;

/// The result of this crate's operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an experiment cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The parts of a protocol do not fit together.
    #[error("the protocol is not valid: {0}")]
    Protocol(&'static str),
    /// The photos cannot be split as asked. This is the cause and its remedy.
    #[error("{0}")]
    Split(&'static str),
    /// A list's roles cannot be the split.
    #[error("{} gives roles, {problem}", gaborface_io::legible(.list))]
    Roles {
        /// The list.
        list: PathBuf,
        /// Why not, and the remedy.
        problem: &'static str,
    },
    /// An array does not have a row for each face.
    #[error(
        "the vectors `{name}` have {found} rows, but there are {expected} faces; give a row for each \
         photo that `gaborface features` prints, in its order"
    )]
    VectorRows {
        /// Their name.
        name: String,
        /// The faces.
        expected: usize,
        /// The rows.
        found: usize,
    },
    /// Two arrays have one name.
    #[error("two sets of vectors are called `{0}`; rename one")]
    VectorsTwice(String),
    /// A recogniser needs vectors that the protocol lacks.
    #[error("the faces have no vectors called `{0}`; add them")]
    NoVectors(String),
    /// A fusion does not name two recognisers.
    #[error("cannot fuse `{given}`; join two of these names with a plus sign: {known}")]
    Fusion {
        /// What was asked for.
        given: String,
        /// The recognisers' names.
        known: String,
    },
    /// One of several recognisers failed.
    #[error("{name}: {cause}")]
    Of {
        /// Its name.
        name: String,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// An output would replace something else.
    #[error("{} is not an earlier output of this kind, and would be lost; choose another folder, or remove this file", .0.display())]
    Foreign(PathBuf),
    /// Every image of a split is unusable.
    #[error("no {split} image is usable. {first}")]
    NoUsableFace {
        /// Which split.
        split: &'static str,
        /// What is wrong with its first image.
        first: FaceError,
    },
    /// A recogniser's matrix does not have a row for each probe and a column for each gallery face.
    #[error(
        "it gave {found:?} rows and columns of scores for {expected:?} probes and gallery faces"
    )]
    ScoreShape {
        /// The usable probes and gallery faces.
        expected: (usize, usize),
        /// The rows and columns.
        found: (usize, usize),
    },
    /// A recogniser gave a score that is NaN.
    #[error("it could not learn from these training images: it gave NaN")]
    NotANumber,
    /// A test's figures cannot be computed from the scores.
    #[error("cannot measure {test}: {cause}")]
    Measure {
        /// The test's name.
        test: String,
        /// Why not.
        cause: EvalError,
    },
    /// The cache cannot be read or written.
    #[error("cannot use the cache {}: {cause}; make room, or choose another folder", path.display())]
    Cache {
        /// Its file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// A folder or a file of the results cannot be written.
    #[error("cannot write {}: {cause}; make room, or choose another folder", path.display())]
    Write {
        /// The folder or the file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// The model's file cannot be written.
    #[error("cannot save the model: {0}")]
    ModelFile(gaborface_io::Error),
    /// The model's file exists, and holds something else.
    #[error("{} is not a model, so it is not replaced; give the model another name", .0.display())]
    NotAModel(PathBuf),
    /// A recogniser from outside this crate failed.
    #[error(transparent)]
    Recogniser(Box<dyn std::error::Error + Send + Sync>),
    /// A recipe refused a face that had seemed usable.
    #[error(transparent)]
    Face(#[from] FaceError),
    /// A recipe could not be trained or applied.
    #[error(transparent)]
    Recipe(#[from] gaborface::Error),
    /// The crop's geometry is not valid.
    #[error(transparent)]
    Preprocess(#[from] PreprocessError),
    /// A study's PCA cannot be fitted or applied.
    #[error(transparent)]
    Subspace(#[from] gaborface_subspace::SubspaceError),
    /// A study's wavelet is not valid.
    #[error(transparent)]
    Gabor(#[from] gaborface_gabor::GaborError),
    /// Scores cannot be evaluated.
    #[error(transparent)]
    Eval(#[from] EvalError),
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] gaborface_io::Error),
    /// A picture cannot be made.
    #[error(transparent)]
    Report(#[from] gaborface_report::ReportError),
    /// Arrays that belong together differ in shape.
    #[error(transparent)]
    Shape(#[from] gaborface_tensor::ShapeError),
}

/// Why a sample has no usable face.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum FaceError {
    /// The file is missing or cannot be decoded.
    #[error(transparent)]
    File(Arc<gaborface_io::Error>),
    /// The photo shows no face, or none that can be cut out.
    #[error(transparent)]
    Photo(Arc<gaborface_photos::Error>),
    /// The face is to be aligned, but its eyes are unknown.
    #[error("{}: there are no eye coordinates for this image; add them", .0.display())]
    NoEyes(PathBuf),
    /// The eyes do not fit the image.
    #[error("{}: {}", .0.display(), .1)]
    Alignment(PathBuf, PreprocessError),
    /// The crop shows nothing.
    #[error("{}: the crop {}", .0.display(), .1)]
    Crop(PathBuf, FaceProblem),
}

impl From<gaborface_io::Error> for FaceError {
    fn from(error: gaborface_io::Error) -> Self {
        Self::File(error.into())
    }
}

impl From<gaborface_photos::Error> for FaceError {
    fn from(error: gaborface_photos::Error) -> Self {
        Self::Photo(error.into())
    }
}
