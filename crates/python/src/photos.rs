//! From paths, files' bytes and pixels to faces.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use gaborface::{ImageView, Rgb, Size, normalised_name};
use gaborface_io::{Entry, ImageFile, Photos};
use gaborface_photos::{Cause, Cutout, Error, Notice, Source};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::prelude::*;
use serde::Deserialize;

use crate::arrays::{self, Array, Output};
use crate::errors::{Failure, Result};
use crate::faces::{Face, Position, eyes_at, positions};
use crate::models::Recipe;
use crate::stored;
use crate::threads::{OnInterrupt, detached, supervised};

type KnownEyes = Option<(Position, Position)>;

/// A photo's file, its name in messages, its label and its eyes.
type Listed = (std::ffi::OsString, String, Option<String>, KnownEyes);

/// What some paths are taken as.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Collection {
    Photos,
    Album,
    People,
    FileNames,
}

/// The photos that files, folders and lists stand for, and an exception for each path that has none.
#[pyfunction]
pub fn gather(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    collection: &str,
) -> Result<(Vec<Listed>, Vec<Py<PyAny>>)> {
    let collection = stored::named("collection", collection)?;
    let photos = detached(py, move || {
        let mut photos = match collection {
            Collection::Photos | Collection::Album => Photos::gather(paths),
            Collection::People => Photos::gather_people(paths),
            Collection::FileNames => Photos::gather_by_file_name(paths),
        };
        photos.leave_out_annotated();
        if let Collection::Album = collection {
            Cutout::leave_out(&mut photos.entries);
        }
        Ok(photos)
    })?;
    let listed = |Entry { id, path, label, eyes }| {
        (PathBuf::into_os_string(path), id, label, eyes.map(positions))
    };
    let problems = photos.problems.into_iter().map(|problem| Failure::from(problem).into_value(py));
    Ok((photos.entries.into_iter().map(listed).collect(), problems.collect()))
}

/// A path as messages write it.
#[pyfunction]
pub fn legible(path: PathBuf) -> String {
    gaborface_io::legible(path)
}

/// The pairs of `names` that may be one name spelt in two ways.
#[pyfunction]
pub fn lookalike_names(names: Vec<String>) -> Vec<[String; 2]> {
    gaborface_io::lookalike_labels(names.iter().filter_map(|name| normalised_name(name).ok()))
}

/// Reads an image file, upright, as the commands do.
///
/// It gives uint8 of the shape (height, width, 3) in RGB order, or (height, width) if `grey`.
#[pyfunction]
#[pyo3(signature = (path, *, grey = false))]
pub fn read_image(py: Python<'_>, path: PathBuf, grey: bool) -> Result<Output<'_, u8>> {
    if grey {
        let image = detached(py, || Ok(gaborface_io::read_grey(path)?))?;
        let Size { width, height } = image.size();
        return Ok(arrays::shaped(py, image.into_vec(), &[height, width]));
    }
    let image = detached(py, || Ok(gaborface_io::read_rgb(path)?))?;
    let Size { width, height } = image.size();
    Ok(arrays::shaped(py, image.into_vec().into_flattened(), &[height, width, 3]))
}

#[derive(FromPyObject)]
enum Given<'py> {
    Encoded(Bound<'py, PyBytes>),
    File(PathBuf),
    Pixels(Array<'py, u8>),
}

/// A [`Given`] photo that other threads can read.
enum Content<'a> {
    Encoded(&'a [u8]),
    Ready(Source<'a>),
}

impl Given<'_> {
    fn content(&self) -> Result<Content<'_>> {
        Ok(match self {
            Self::Encoded(bytes) => Content::Encoded(bytes.as_bytes()),
            Self::File(path) => Content::Ready(path.into()),
            Self::Pixels(pixels) => Content::Ready(match *pixels.shape() {
                [height, width] => {
                    ImageView::new(pixels.values(), Size::new(width, height))?.into()
                }
                [height, width, 3] => {
                    let colours: &[Rgb] = pixels.values().as_chunks().0;
                    ImageView::new(colours, Size::new(width, height))?.into()
                }
                _ => return Err(arrays::wrong_shape(pixels.shape(), "a grey or an RGB image")),
            }),
        })
    }
}

/// Why a photo gave no face.
#[pyclass(frozen, from_py_object, module = "gaborface._core")]
#[derive(Clone)]
pub struct Refused(pub Arc<Error>);

#[pymethods]
impl Refused {
    fn exception(&self, py: Python<'_>) -> Py<PyAny> {
        Failure::from(&*self.0).into_value(py)
    }
}

/// Which faces of a photo are wanted.
#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
enum Wanted {
    All,
    Subject,
    SubjectAndOrigin,
}

/// The eyes or the box of a photo's one face.
type Known = (KnownEyes, Option<[f32; 4]>);

#[derive(IntoPyObject)]
enum Found {
    Faces(Vec<Face>),
    None(Refused),
}

#[pyclass(frozen, module = "gaborface._core")]
pub struct Finder {
    finder: gaborface_photos::Finder,
    /// Why the downloaded weights could not be kept.
    #[pyo3(get)]
    warning: Option<String>,
}

#[pymethods]
impl Finder {
    #[new]
    fn new(
        py: Python<'_>,
        detects: bool,
        weights: Option<PathBuf>,
        crop: Option<&str>,
        smallest_face: Option<NonZeroU32>,
    ) -> Result<Self> {
        use gaborface_photos::Finder;
        // A download can take long.
        let (mut finder, warning) = supervised(py, OnInterrupt::Abandon, None, move |_| {
            let mut warning = None;
            let note = |notice: Notice| {
                warning = matches!(notice, Notice::NotCached(_)).then(|| notice.to_string());
            };
            let finder = match weights {
                _ if !detects => Finder::for_crops(),
                Some(weights) => Finder::from_weights(weights)?,
                None => Finder::published_with(note)?,
            };
            Ok((finder, warning))
        })?;
        if let Some(crop) = crop {
            finder = finder.covering(stored::settings(crop)?);
        }
        if let Some(pixels) = smallest_face {
            finder = finder.smallest_face(pixels.get());
        }
        Ok(Self { finder, warning })
    }

    /// The `wanted` faces of each named photo. A `recipe` must be able to crop them.
    fn find(
        &self,
        py: Python<'_>,
        photos: Vec<(Given<'_>, String, Known)>,
        wanted: &str,
        recipe: Option<Recipe>,
    ) -> Result<Vec<Found>> {
        let wanted = stored::named("wanted", wanted)?;
        let photos = photos.iter().map(|(given, name, known)| Ok((given.content()?, name, *known)));
        let photos = photos.collect::<Result<Vec<_>>>()?;
        let find = |(content, name, known): &(Content<'_>, &String, Known)| {
            let refused = |cause| Refused(Error { path: Some(name.into()), cause }.into());
            let faces = self.faces(content, *known, wanted, recipe.as_ref());
            faces.map_err(refused).map_or_else(Found::None, Found::Faces)
        };
        detached(py, || Ok(photos.par_iter().map(find).collect()))
    }
}

impl Finder {
    fn faces(
        &self,
        content: &Content<'_>,
        (eyes, bounds): Known,
        wanted: Wanted,
        recipe: Option<&Recipe>,
    ) -> Result<Vec<Face>, Cause> {
        let file;
        let source = match content {
            Content::Ready(source) => *source,
            Content::Encoded(bytes) => {
                file = ImageFile::from_bytes("", bytes)?;
                Source::from(&file)
            }
        };
        let source = eyes.map_or(source, |eyes| Source::with_eyes(source, eyes_at(eyes)));
        let finder = &self.finder;
        let faces = match (bounds, wanted) {
            (Some(bounds), _) => finder.face_in(source, bounds.into()).map(|one| vec![one.into()]),
            (_, Wanted::All) => {
                finder.faces(source).map(|all| all.into_iter().map(Face::from).collect())
            }
            (_, Wanted::Subject) => finder.subject(source).map(|one| vec![one.into()]),
            (_, Wanted::SubjectAndOrigin) => finder
                .subject_and_origin(source)
                .map(|(found, origin)| vec![Face { origin, ..found.into() }]),
        };
        let faces = faces.map_err(|error| error.cause)?;
        if let Some(recipe) = recipe {
            faces.iter().try_for_each(|face| face.found.portrait.crop(&recipe.0).map(drop))?;
        }
        Ok(faces)
    }
}
