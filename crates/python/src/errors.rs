//! Which class of `gaborface.errors` each of the libraries' errors becomes.

use std::io::ErrorKind;

use gaborface::{FileProblem, Refusal};
use pyo3::prelude::*;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// An exception that can be made without the GIL.
#[derive(Debug)]
pub enum Failure {
    Library { class: &'static str, message: String },
    Python(PyErr),
}

const INPUT: &str = "InputError";
const FILE: &str = "FileError";
const MISSING_FILE: &str = "MissingFileError";
const MODEL: &str = "ModelError";
const PHOTO: &str = "PhotoError";

impl Failure {
    fn new(class: &'static str, message: impl ToString) -> Self {
        Self::Library { class, message: message.to_string() }
    }

    pub fn input(message: impl ToString) -> Self {
        Self::new(INPUT, message)
    }

    pub fn gallery(message: impl ToString) -> Self {
        Self::new("GalleryError", message)
    }

    /// The same failure, said of `subject`.
    pub fn of(self, subject: impl std::fmt::Display) -> Self {
        match self {
            Self::Library { class, message } => Self::new(class, format!("{subject}: {message}")),
            other => other,
        }
    }

    /// The exception as a value, for one photo of many.
    pub fn into_value(self, py: Python<'_>) -> Py<PyAny> {
        PyErr::from(self).into_value(py).into_any()
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Python(error) => error,
            Failure::Library { class, message } => Python::attach(|py| {
                let made = || py.import("gaborface.errors")?.call_method1(class, (message,));
                made().map_or_else(|error| error, Self::from_value)
            }),
        }
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

macro_rules! input_errors {
    ($($error:ty),* $(,)?) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::input(error)
            }
        }
    )*};
}

input_errors!(
    gaborface_dct::DctError,
    gaborface_eval::EvalError,
    gaborface_fusion::FusionError,
    gaborface_gabor::GaborError,
    gaborface_kdcv::KdcvError,
    gaborface_lbp::LbpError,
    gaborface_preprocess::PreprocessError,
    gaborface_subspace::SubspaceError,
    gaborface_tensor::ShapeError,
);

/// The libraries' remedies name the command's options.
fn in_python(message: impl ToString) -> String {
    const TERMS: [(&str, &str); 3] = [
        (" --aligned", " aligned=True"),
        (" --merge", " give merge=True"),
        (" `rename --face`", " Gallery.relabel"),
    ];
    TERMS.iter().fold(message.to_string(), |text, (theirs, ours)| text.replace(theirs, ours))
}

fn file_class(error: &std::io::Error) -> &'static str {
    if error.kind() == ErrorKind::NotFound { MISSING_FILE } else { FILE }
}

fn model_class(error: &gaborface::Error) -> &'static str {
    use gaborface::Error::*;
    match error {
        UnknownRecipe { .. } | Recipe(_) | RecipeFile(_) => "RecipeError",
        Memory { .. } => "MemoryLimitError",
        File { problem: FileProblem::Io(error), .. } => file_class(error),
        File { .. } | ForeignTemplates | NotCalibrated => MODEL,
        _ => INPUT,
    }
}

impl From<gaborface::Error> for Failure {
    fn from(error: gaborface::Error) -> Self {
        Self::new(model_class(&error), error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Model(error) => error.into(),
            Refusal::Name(_) | Refusal::ReservedName(_) => Self::input(refusal),
            _ => Self::new(PHOTO, in_python(refusal)),
        }
    }
}

fn photo_file_class(cause: &gaborface_io::Cause) -> &'static str {
    match cause {
        gaborface_io::Cause::Read(error) if file_class(error) == MISSING_FILE => {
            "MissingPhotoError"
        }
        _ => PHOTO,
    }
}

impl From<gaborface_io::Error> for Failure {
    fn from(error: gaborface_io::Error) -> Self {
        Self::new(photo_file_class(&error.cause), error)
    }
}

impl From<&gaborface_photos::Error> for Failure {
    fn from(error: &gaborface_photos::Error) -> Self {
        use gaborface_photos::Cause::*;
        let class = match &error.cause {
            File(cause) => photo_file_class(cause),
            NoFace | NoFaceInBox(_) => "NoFaceError",
            SeveralFaces(_) | SeveralFacesInBox(_) => "SeveralFacesError",
            _ => PHOTO,
        };
        Self::new(class, in_python(error))
    }
}

impl From<gaborface_photos::WeightsError> for Failure {
    fn from(error: gaborface_photos::WeightsError) -> Self {
        let advice = "If the images are face crops already, aligned=True needs no detector.";
        Self::new("DetectorError", format!("{error}\n{advice}"))
    }
}

impl From<gaborface_gallery::Error> for Failure {
    fn from(error: gaborface_gallery::Error) -> Self {
        use gaborface_gallery::Cause::*;
        match &error.cause {
            Missing => Self::new(MISSING_FILE, error),
            NoSuchPerson(_) | NoSuchFace(_) => Self::new("NotEnrolledError", error),
            Refused(Refusal::Name(_) | Refusal::ReservedName(_)) => Self::input(error),
            Model(cause) => Self::new(model_class(cause), error),
            _ => Self::gallery(in_python(error)),
        }
    }
}

fn protocol_class(error: &gaborface_protocol::Error) -> &'static str {
    use gaborface_protocol::Error::*;
    match error {
        Of { cause, .. } => protocol_class(cause),
        Recipe(cause) => model_class(cause),
        Foreign(_) | Write { .. } | ModelFile(_) | NotAModel(_) | File(_) => FILE,
        NoUsableFace { .. } | Face(_) => PHOTO,
        _ => INPUT,
    }
}

impl From<gaborface_protocol::Error> for Failure {
    fn from(error: gaborface_protocol::Error) -> Self {
        Self::new(protocol_class(&error), error)
    }
}
