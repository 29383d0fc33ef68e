//! A gallery's file, and its people in memory.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use gaborface::{Identification, SearchParams};
use gaborface_gallery::{Doubt, Enrolled, EnrolledFace, FaceId, FaceSource, ModelChoice};
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use crate::errors::{Failure, Result};
use crate::faces::Face;
use crate::models::{Model, is_calibrated, route};
use crate::threads::{Control, OnInterrupt, detached, supervised};

/// An enrolled face's id, name, photo and box.
type Listed = (FaceId, String, Option<OsString>, Option<(f32, f32, f32, f32)>);

/// A face that looks mislabelled: its id, its label, its photo, and whom it is like.
type Doubted = (FaceId, String, String, Option<String>);

/// How many faces are new, how many were there, an exception for each of the rest, and the doubts.
type Enrolment = (usize, usize, Vec<Py<PyAny>>, Vec<Doubted>);

struct Open {
    file: gaborface_gallery::Gallery,
    /// The last index, with the file's revision and the settings that it was made for.
    kept: Option<((u64, SearchParams), Index)>,
}

#[pyclass(frozen, module = "gaborface._core")]
pub struct Gallery(Arc<Mutex<Option<Open>>>);

impl Gallery {
    /// Any use may have to wait for another process, so Ctrl-C must be able to stop it.
    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Open, Control) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.0.clone();
        supervised(py, OnInterrupt::Wait, None, move |control| {
            let mut open = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let open = open.as_mut().ok_or_else(|| Failure::gallery("the gallery is closed"))?;
            open.file.watch(control.clone().into_watcher());
            work(open, control)
        })
    }
}

#[pymethods]
impl Gallery {
    #[new]
    fn open(py: Python<'_>, path: PathBuf, create: bool) -> Result<Self> {
        use gaborface_gallery::Gallery;
        let file = supervised(py, OnInterrupt::Wait, None, move |control| match create {
            true => Ok(Gallery::open_or_create_watched(path, control.into_watcher())?),
            false => Ok(Gallery::open_watched(path, control.into_watcher())?),
        })?;
        Ok(Self(Arc::new(Some(Open { file, kept: None }).into())))
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| *self.0.lock().unwrap_or_else(PoisonError::into_inner) = None);
    }

    fn is_closed(&self) -> bool {
        self.0.try_lock().is_ok_and(|open| open.is_none())
    }

    fn people(&self, py: Python<'_>) -> Result<Vec<(String, usize)>> {
        let people = self.with(py, |open, _| Ok(open.file.people()?))?;
        Ok(people.into_iter().map(|person| (person.name, person.photos)).collect())
    }

    fn model(&self, py: Python<'_>) -> Result<Model> {
        self.with(py, |open, _| Ok(Model(open.file.model()?)))
    }

    fn learns(&self, py: Python<'_>) -> Result<bool> {
        self.with(py, |open, _| Ok(open.file.learns()?))
    }

    fn check(&self, py: Python<'_>) -> Result<()> {
        self.with(py, |open, _| Ok(open.file.check()?))
    }

    fn rename(&self, py: Python<'_>, old: String, new: String) -> Result<()> {
        self.with(py, move |open, _| Ok(open.file.rename(&old, &new)?))
    }

    fn merge(&self, py: Python<'_>, old: String, new: String) -> Result<usize> {
        self.with(py, move |open, _| Ok(open.file.merge(&old, &new)?))
    }

    fn faces(&self, py: Python<'_>, name: String) -> Result<Vec<Listed>> {
        let listed = |EnrolledFace { id, name, source, .. }| {
            let (path, bounds) = source.map(|one| (one.path.into(), one.bounds.into())).unzip();
            (id, name, path, bounds)
        };
        let faces = self.with(py, move |open, _| Ok(open.file.faces(&name)?))?;
        Ok(faces.into_iter().map(listed).collect())
    }

    fn relabel(&self, py: Python<'_>, faces: Vec<FaceId>, name: String) -> Result<usize> {
        self.with(py, move |open, _| Ok(open.file.relabel(faces, &name)?))
    }

    fn remove_faces(&self, py: Python<'_>, faces: Vec<FaceId>) -> Result<usize> {
        self.with(py, |open, _| {
            open.kept = None;
            Ok(open.file.remove_faces(faces)?)
        })
    }

    fn remove(&self, py: Python<'_>, names: Vec<String>) -> Result<usize> {
        self.with(py, |open, _| {
            open.kept = None;
            Ok(open.file.remove(names)?)
        })
    }

    /// Enrols each (label, face, photo's name, file) of `faces`, or none if that raises an exception.
    fn enroll(
        &self,
        py: Python<'_>,
        faces: Py<PyIterator>,
        model: Option<Model>,
        learn: bool,
    ) -> Result<Enrolment> {
        let (done, mut names) = self.with(py, move |open, control| {
            let choice = match &model {
                Some(model) => ModelChoice::Trained(&model.0),
                None if learn => ModelChoice::Learn,
                None => ModelChoice::Keep,
            };
            let (mut names, mut raised) = (Vec::new(), None);
            let next = |py: Python<'_>| {
                let item = faces.bind(py).clone().next()?;
                Some(
                    item.and_then(|item| item.extract::<(String, Face, String, Option<PathBuf>)>()),
                )
            };
            let arrivals = std::iter::from_fn(|| {
                let item = (!control.is_stopped()).then(|| Python::attach(next))??;
                let item = item.inspect_err(|_| control.stop());
                let (label, face, name, file) = item.map_err(|error| raised = Some(error)).ok()?;
                names.push((name, label.clone()));
                let origin = face.origin.or(file.map(|file| (file, face.found.bounds)));
                let source = origin.map(|(file, bounds)| FaceSource::new(file, bounds));
                Some((label, face.found.portrait.clone(), source))
            });
            let done = open.file.enroll_from(arrivals, choice);
            raised.map_or(Ok(()), Err)?;
            Ok((done?, names))
        })?;
        let (mut added, mut already, mut refused) = (0, 0, Vec::new());
        for (outcome, (name, _)) in done.outcomes.into_iter().zip(&names) {
            match outcome {
                Ok(Enrolled::Added) => added += 1,
                Ok(Enrolled::Already) => already += 1,
                Err(refusal) => refused.push(Failure::from(refusal).of(name).into_value(py)),
            }
        }
        let doubts = done.doubts.into_iter().map(|(place, id, doubt)| {
            let (photo, label) = std::mem::take(&mut names[place]);
            (id, label, photo, if let Doubt::Like(other) = doubt { Some(other) } else { None })
        });
        Ok((added, already, refused, doubts.collect()))
    }

    /// The people as they are now. They are read again only after a change.
    fn index(&self, py: Python<'_>, false_alarm_rate: f64, top: usize) -> Result<Index> {
        let params = SearchParams { false_alarm_rate, top };
        self.with(py, move |open, _| {
            let key = (open.file.revision()?, params);
            let index = match open.kept.take().filter(|(kept, _)| *kept == key) {
                Some((_, index)) => index,
                None => {
                    let index = open.file.identifier(params)?;
                    Index { names_nobody: !index.names_its_own_photos()?, index: index.into() }
                }
            };
            open.kept = Some((key, index.clone()));
            Ok(index)
        })
    }
}

#[pyclass(frozen, from_py_object, module = "gaborface._core")]
#[derive(Clone)]
pub struct Index {
    pub index: Arc<gaborface::Index>,
    #[pyo3(get)]
    names_nobody: bool,
}

/// The name, the threshold, whether that is calibrated, and the candidates with their scores.
type Named = (Option<String>, f32, bool, Vec<(String, f32)>);

#[pymethods]
impl Index {
    fn crop(&self) -> String {
        crate::stored::to_json(&self.index.model().recipe().crop)
    }

    fn check_route(&self, is_whole_crop: bool) -> Result<()> {
        Ok(self.index.check_route(route(is_whole_crop))?)
    }

    /// For each named photo, whom its faces show, or an exception.
    fn identify(&self, py: Python<'_>, photos: Vec<(String, Vec<Face>)>) -> Result<Vec<Py<PyAny>>> {
        let outcomes: Vec<Result<Vec<Named>>> = detached(py, || {
            let probes = photos.iter().map(|(_, all)| all.iter().map(|face| &face.found.portrait));
            let found = photos.iter().zip(self.index.identify_photos(probes));
            Ok(Vec::from_iter(found.map(|((name, _), found)| match found {
                Ok(found) => Ok(found.iter().map(named).collect()),
                Err(refusal) => Err(Failure::from(refusal).of(name)),
            })))
        })?;
        let to_python = |outcome: Result<Vec<Named>>| match outcome {
            Ok(faces) => Ok(faces.into_pyobject(py)?.unbind()),
            Err(failure) => Ok(failure.into_value(py)),
        };
        outcomes.into_iter().map(to_python).collect()
    }
}

fn named(found: &Identification<'_>) -> Named {
    let candidates = found.candidates.iter().map(|one| (one.name.into(), one.score));
    let (name, threshold) = (found.name.map(String::from), found.threshold);
    (name, threshold.score, is_calibrated(threshold), candidates.collect())
}
