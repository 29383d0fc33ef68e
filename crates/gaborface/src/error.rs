use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use gaborface_preprocess::PreprocessError;
use gaborface_tensor::Size;

use crate::limits::{FEWEST_PEOPLE_TO_CALIBRATE, FORMAT_VERSION, SHORTEST_SIDE};

/// The result of this crate's operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why training, scoring, saving or loading failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No built-in recipe has this name.
    #[error("there is no recipe `{name}`; give a TOML file or one of: {known}")]
    UnknownRecipe {
        /// The name asked for.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// A recipe's text could not be read, or a setting is out of range.
    #[error("the recipe is not valid: {0}")]
    Recipe(String),
    /// A recipe's file could not be read, or is not valid.
    #[error("{0}")]
    RecipeFile(String),
    /// One face cannot be used.
    #[error("face {index} {problem}")]
    Face {
        /// Its place among the faces given, from 0.
        index: usize,
        /// What is wrong with it.
        problem: FaceProblem,
    },
    /// There is not one label for each face.
    #[error("got {labels} labels for {faces} faces; give one label a face")]
    LabelCount {
        /// Labels given.
        labels: usize,
        /// Faces given.
        faces: usize,
    },
    /// The recipe learns what sets people apart, and there are too few.
    #[error(
        "the recipe `{recipe}` needs faces of at least {needed} people but got {found}; add \
         people, or use the recipe `quick`"
    )]
    TooFewPeople {
        /// The recipe's name.
        recipe: String,
        /// The fewest that it can learn from.
        needed: usize,
        /// People with a usable face.
        found: usize,
    },
    /// The recipe learns how one person's faces vary, and nobody has two.
    #[error(
        "the recipe `{recipe}` needs several images of a person, but everyone has one; add \
         images, or use the recipe `quick`"
    )]
    OneImageEach {
        /// The recipe's name.
        recipe: String,
    },
    /// Training would not fit in this machine.
    #[error(
        "training on {faces} faces needs about {:.2} GB but the limit here is {:.2} GB; \
         train on fewer faces",
        *needed as f64 / 1e9,
        *available as f64 / 1e9
    )]
    Memory {
        /// Training faces.
        faces: usize,
        /// Estimated bytes.
        needed: u64,
        /// The bytes that the machine, the container and any cap on address space allow.
        available: u64,
    },
    /// The watcher asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// Templates were made by another model.
    #[error("the templates were not made by this model; make them again from the faces")]
    ForeignTemplates,
    /// The model has nothing to base a threshold on.
    #[error(
        "this model has no calibration, so it cannot decide who is the same person; train it with \
         calibration on at least {FEWEST_PEOPLE_TO_CALIBRATE} people, or use the recipe `quick`"
    )]
    NotCalibrated,
    /// An index would be empty.
    #[error("nobody is enrolled; give at least one face")]
    NobodyEnrolled,
    /// A false-alarm rate is out of range.
    #[error("the false-alarm rate must be above 0 and at most 0.5, not {0}; 1% is 0.01")]
    Rate(f64),
    /// A model's bytes could not be read or written.
    #[error("{}: {problem}", path.as_ref().map_or("the model".into(), |path| path.display().to_string()))]
    File {
        /// The file, if the bytes came from one.
        path: Option<PathBuf>,
        /// What went wrong.
        problem: FileProblem,
    },
    /// Cropping or lighting failed.
    #[error(transparent)]
    Preprocess(#[from] PreprocessError),
    /// A subspace could not be fitted or applied.
    #[error(transparent)]
    Subspace(#[from] gaborface_subspace::SubspaceError),
    /// Common vectors could not be found.
    #[error(transparent)]
    Kdcv(#[from] gaborface_kdcv::KdcvError),
    /// DCT features could not be normalised.
    #[error(transparent)]
    Dct(#[from] gaborface_dct::DctError),
    /// Scores could not be fused.
    #[error(transparent)]
    Fusion(#[from] gaborface_fusion::FusionError),
    /// Held-out scores could not be evaluated.
    #[error(transparent)]
    Eval(#[from] gaborface_eval::EvalError),
    /// Arrays that belong together differ in shape.
    #[error(transparent)]
    Shape(#[from] gaborface_tensor::ShapeError),
}

impl Error {
    pub(crate) fn recipe(cause: impl ToString) -> Self {
        Self::Recipe(cause.to_string())
    }

    /// Blames a recipe's `key` for a cause.
    pub(crate) fn in_key<Cause: Display>(key: &str) -> impl Fn(Cause) -> Self {
        move |cause| Self::Recipe(format!("in `{key}`: {cause}"))
    }

    /// Renumbers the face at fault, where the faces were a part of the caller's.
    pub(crate) fn renumbered(self, original: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Face { index, problem } => Self::Face { index: original(index), problem },
            other => other,
        }
    }
}

/// Fails with a recipe error unless `valid`.
pub(crate) fn require(valid: bool, rule: &str) -> Result<()> {
    if valid { Ok(()) } else { Err(Error::recipe(rule)) }
}

/// Fails with a recipe error that names `key`, unless its `value` is in `range`.
pub(crate) fn require_within<T: PartialOrd + Debug>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    let (least, most) = (range.start(), range.end());
    let rule =
        || Error::Recipe(format!("`{key}` is {value:?}; make it from {least:?} to {most:?}"));
    range.contains(&value).then_some(()).ok_or_else(rule)
}

/// Why a face cannot be used. The message continues a sentence that starts with its name.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FaceProblem {
    /// It is not a crop of the recipe's size.
    #[error("is {found} but the recipe takes {expected}; crop or resize it first")]
    Size {
        /// The recipe's size.
        expected: Size,
        /// The face's size.
        found: Size,
    },
    /// All its pixels are equal.
    #[error("is blank; use an image that shows a face")]
    Flat,
    /// A pixel is NaN or infinite.
    #[error("has a NaN or infinite pixel; repair the image")]
    NotFinite,
    /// It cannot be cut out at its landmarks.
    #[error("cannot be cut out: {0}")]
    Crop(PreprocessError),
    /// A stage refused it.
    #[error("has no usable features: {0}")]
    Unusable(String),
}

/// Why one face or name cannot be used. The others in its batch are not affected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The name is empty or holds a control character.
    #[error("{0:?} cannot be a name; give some text without tabs, line breaks or control codes")]
    Name(String),
    /// The name is the word for strangers.
    #[error("{0:?} is what strangers are called, so it cannot be a name; choose another")]
    ReservedName(String),
    /// The face cannot be cut out at these eyes.
    #[error(transparent)]
    Crop(#[from] PreprocessError),
    /// A ready-made crop has too few pixels to tell anyone by.
    #[error(
        "a {0} image is too small to show a face; use one of at least {SHORTEST_SIDE} pixels a side"
    )]
    TooSmall(Size),
    /// What was given as a ready-made crop is a whole photo.
    #[error(
        "a {0} image is too wide to be a face crop, and would be matched by its backdrop; leave out \
         --aligned, or crop it to the face"
    )]
    NotACrop(Size),
    /// The crop shows nothing.
    #[error("the face {0}")]
    Face(#[from] FaceProblem),
    /// The same picture is enrolled under another name, and would merge the two identities.
    #[error(
        "this picture is enrolled as {0:?} already; keep it under one name, or move it with `rename --face`"
    )]
    OtherName(String),
    /// The face has landmarks, and the enrolled ones were used whole.
    #[error(
        "the gallery's faces were enrolled as ready-made crops, which a face that is framed by its \
         eyes would never match; give crops like those with --aligned, or start another gallery"
    )]
    CropsEnrolled,
    /// The face is a crop to be used whole, and the enrolled ones have landmarks.
    #[error(
        "the gallery's faces were framed by their eyes, detected or given, which a ready-made crop \
         would never match; leave out --aligned, or start another gallery"
    )]
    LandmarksEnrolled,
    /// The model could not be applied.
    #[error(transparent)]
    Model(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Face { problem, .. } => Self::Face(problem),
            other => Self::Model(other),
        }
    }
}

/// Why a model's bytes could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// The operating system refused.
    #[error("{0}")]
    Io(std::io::Error),
    /// The bytes do not start as a model does.
    #[error("this is not a gaborface model; make one with `gaborface train`")]
    NotAModel,
    /// The model is in a format of the future.
    #[error(
        "this model has format version {found}, but this gaborface reads up to version \
         {FORMAT_VERSION}; upgrade gaborface"
    )]
    LaterVersion {
        /// The version in the file.
        found: u32,
    },
    /// The model is cut short or altered.
    #[error("this model is damaged ({0}); copy or train it again")]
    Damaged(String),
}

impl From<std::io::Error> for FileProblem {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}
