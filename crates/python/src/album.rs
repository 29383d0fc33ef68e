//! Grouping unlabelled faces by person.

use std::sync::{Mutex, MutexGuard, PoisonError};

use gaborface::Refusal;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::{Failure, Result};
use crate::faces::Face;
use crate::gallery::Index;
use crate::models::{Model, route};
use crate::threads::{OnInterrupt, detached, supervised};

/// Each group's faces and whom it resembles; the faces that stand alone; those that were named.
type Grouped = (Vec<(Vec<usize>, Option<String>)>, Vec<usize>, Vec<usize>);

#[pyclass(frozen, module = "gaborface._core")]
pub struct Album {
    model: gaborface::Model,
    album: Mutex<gaborface::Album>,
}

#[pymethods]
impl Album {
    #[new]
    fn new(model: Model, far: f64) -> Result<Self> {
        let model = model.0;
        model.threshold(far, 1)?;
        Ok(Self { album: gaborface::Album::new(&model).at_rate(far).into(), model })
    }

    /// Adds each photo's faces, which are whole crops or not. Returns an exception for each failure.
    fn add(
        &self,
        py: Python<'_>,
        photos: Vec<(String, Vec<Face>, bool)>,
    ) -> Result<Vec<Option<Py<PyAny>>>> {
        let failures = detached(py, || {
            let templates = |(_, faces, _): &(_, Vec<Face>, _)| {
                self.model.templates(faces.iter().map(|face| &face.found.portrait))
            };
            let all: Vec<_> = photos.par_iter().map(templates).collect();
            let added = photos.iter().zip(all).map(|((name, _, is_whole_crop), templates)| {
                let added =
                    templates.and_then(|all| self.lock().add_photo(&all, route(*is_whole_crop)));
                added.err().map(|error| Failure::from(Refusal::from(error)).of(name))
            });
            Ok(Vec::from_iter(added))
        })?;
        Ok(failures.into_iter().map(|failure| Some(failure?.into_value(py))).collect())
    }

    /// Groups the faces so far, without those that `known` names, and empties the album.
    fn cluster(
        &self,
        py: Python<'_>,
        known: Option<Index>,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> Result<Grouped> {
        let album = std::mem::replace(&mut *self.lock(), gaborface::Album::new(&self.model));
        supervised(py, OnInterrupt::Abandon, progress, move |control| {
            let watcher = control.into_watcher();
            let found = match known {
                Some(known) => album.cluster_unknown(&known.index, Some(&watcher))?,
                None => album.cluster(Some(&watcher))?,
            };
            let groups = found.groups.into_iter().map(|group| (group.faces, group.resembles));
            Ok((groups.collect(), found.alone, found.known))
        })
    }
}

impl Album {
    fn lock(&self) -> MutexGuard<'_, gaborface::Album> {
        self.album.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
