//! Recipes, training and models.

use std::path::PathBuf;
use std::sync::Arc;

use gaborface::{
    Basis, Error, Labels, Matrix, MatrixView, Note, Route, Size, Templates, Threshold, Verdict,
    normalised_name,
};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{self, Array, Output};
use crate::errors::{Failure, Result};
use crate::faces::Face;
use crate::stored;
use crate::threads::{OnInterrupt, detached, supervised};

pub fn route(is_whole_crop: bool) -> Route {
    if is_whole_crop { Route::WholeCrop } else { Route::Landmarks }
}

pub fn is_calibrated(threshold: Threshold) -> bool {
    matches!(threshold.basis, Basis::Calibrated { .. })
}

#[pyclass(frozen, from_py_object, module = "gaborface._core")]
#[derive(Clone)]
pub struct Recipe(pub Arc<gaborface::Recipe>);

#[pymethods]
impl Recipe {
    #[new]
    fn from_toml(text: &str) -> Result<Self> {
        Ok(Self(gaborface::Recipe::from_toml(text)?.into()))
    }

    fn __getnewargs__(&self) -> Result<(String,)> {
        Ok((self.to_toml()?,))
    }

    #[staticmethod]
    fn named_or_file(given: PathBuf) -> Result<Self> {
        let recipe = gaborface::Recipe::named_or_file(&given, |file| gaborface_io::read_text(file));
        Ok(Self(recipe?.into()))
    }

    #[staticmethod]
    fn names() -> Vec<&'static str> {
        gaborface::Recipe::BUILTIN.into_iter().chain(gaborface::Recipe::BASELINES).collect()
    }

    fn to_toml(&self) -> Result<String> {
        Ok(self.0.to_toml()?)
    }

    fn name(&self) -> &str {
        &self.0.name
    }

    /// The crop's geometry, in JSON.
    fn crop(&self) -> String {
        stored::to_json(&self.0.crop)
    }

    fn crops<'py>(&self, py: Python<'py>, faces: Vec<Face>) -> Result<Output<'py, u8>> {
        let crop = |face: &Face| Ok(face.found.portrait.crop(&self.0)?.into_vec());
        let crops: Vec<_> = detached(py, || faces.par_iter().map(crop).collect())?;
        let Size { width, height } = self.0.crop.size;
        Ok(arrays::shaped(py, crops.concat(), &[faces.len(), height, width]))
    }
}

#[pyclass(frozen, module = "gaborface._core")]
pub struct Training(gaborface_general::Training);

#[pymethods]
impl Training {
    /// Checks all that the `labels` alone can tell, before any photo is read.
    #[new]
    fn new(recipe: Option<Recipe>, is_whole_crop: bool, labels: Vec<String>) -> Result<Self> {
        use gaborface_general::Training;
        let labels = people(&labels)?;
        let training = match recipe {
            Some(recipe) => Training::Afresh(Arc::unwrap_or_clone(recipe.0).into()),
            None => Training::suited_to(route(is_whole_crop), labels.classes())?,
        };
        training.check(&labels)?;
        Ok(Self(training))
    }

    fn recipe(&self) -> Recipe {
        Recipe(self.0.recipe().clone().into())
    }

    /// The model, and which of the `faces` were left out as copies under two labels. `names` are
    /// their photos'.
    fn run(
        &self,
        py: Python<'_>,
        faces: Vec<Face>,
        labels: Vec<String>,
        names: Vec<String>,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> Result<(Model, Vec<usize>)> {
        let (training, labels) = (self.0.clone(), people(&labels)?);
        let model = supervised(py, OnInterrupt::Abandon, progress, move |control| {
            let portraits = faces.iter().map(|face| &face.found.portrait);
            let model = training.run(portraits, &labels, Some(&control.into_watcher()));
            model.map_err(|error| blame(error, &names))
        })?;
        let left_out = model.summary().notes.iter().flat_map(|note| match note {
            Note::ConflictingDuplicates(copies) => copies.clone(),
            _ => Vec::new(),
        });
        let left_out = left_out.collect();
        Ok((Model(model), left_out))
    }
}

fn people(labels: &[String]) -> Result<Labels> {
    let names = labels.iter().map(|label| normalised_name(label));
    Ok(Labels::new(names.collect::<Result<Vec<_>, _>>()?))
}

/// Names the photo, where the error numbers the face.
fn blame(error: Error, names: &[String]) -> Failure {
    match error {
        Error::Face { index, .. } if index < names.len() => {
            Failure::from(gaborface::Refusal::from(error)).of(&names[index])
        }
        other => other.into(),
    }
}

#[pyclass(frozen, from_py_object, module = "gaborface._core")]
#[derive(Clone)]
pub struct Model(pub gaborface::Model);

#[pymethods]
impl Model {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        detached(py, || Ok(Self(gaborface::Model::from_bytes(bytes)?)))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> Result<(Vec<u8>,)> {
        detached(py, || Ok((self.0.to_bytes()?,)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        detached(py, || Ok(Self(gaborface_general::load(&path)?)))
    }

    #[staticmethod]
    fn untrained(py: Python<'_>, is_whole_crop: bool) -> Result<Self> {
        detached(py, || Ok(Self(gaborface_general::untrained(route(is_whole_crop))?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        gaborface_io::interrupt::leave_signals_alone();
        detached(py, || {
            gaborface_protocol::check_model_file(&path)?;
            Ok(self.0.save(&path)?)
        })
    }

    fn recipe(&self) -> Recipe {
        Recipe(self.0.recipe().clone().into())
    }

    fn is_general(&self) -> bool {
        self.0.is_general()
    }

    fn fingerprint(&self) -> u32 {
        self.0.fingerprint()
    }

    fn template_bytes(&self) -> usize {
        self.0.template_bytes()
    }

    /// The training faces, their people and the notes.
    fn summary(&self) -> (usize, usize, Vec<String>) {
        let summary = self.0.summary();
        (summary.faces, summary.people, summary.notes.iter().map(Note::to_string).collect())
    }

    /// A row of bytes for each of the `faces`. `names` are their photos'.
    fn templates<'py>(
        &self,
        py: Python<'py>,
        faces: Vec<Face>,
        names: Vec<String>,
    ) -> Result<Output<'py, u8>> {
        let bytes = detached(py, || {
            let templates = self.0.templates(faces.iter().map(|face| &face.found.portrait));
            let templates = templates.map_err(|error| blame(error, &names))?;
            Ok(Vec::from_iter((0..faces.len()).flat_map(|face| templates.to_bytes(face))))
        })?;
        Ok(arrays::shaped(py, bytes, &[faces.len(), self.0.template_bytes()]))
    }

    fn vectors<'py>(&self, py: Python<'py>, templates: Stored<'_>) -> Result<Output<'py, f32>> {
        let rows = self.rows(&templates)?;
        let vectors = detached(py, || {
            let templates = self.parse(rows)?;
            let values = (0..templates.len()).flat_map(|face| templates.values(face));
            Ok(Matrix::new(values.collect(), templates.len(), self.0.dimensions())?)
        })?;
        Ok(arrays::matrix(py, vectors))
    }

    fn scores<'py>(
        &self,
        py: Python<'py>,
        probes: Stored<'_>,
        gallery: Stored<'_>,
    ) -> Result<Output<'py, f32>> {
        let (probes, gallery) = (self.rows(&probes)?, self.rows(&gallery)?);
        let scores = || Ok(self.0.scores(&self.parse(probes)?, &self.parse(gallery)?)?);
        Ok(arrays::matrix(py, detached(py, scores)?))
    }

    /// The verdict, the score, the threshold and whether that is calibrated.
    fn verify(
        &self,
        py: Python<'_>,
        first: Face,
        second: Face,
        far: f64,
    ) -> Result<(&'static str, f32, f32, bool)> {
        let found = detached(py, || {
            Ok(self.0.verify(&first.found.portrait, &second.found.portrait, far)?)
        })?;
        let verdict = match found.verdict {
            Verdict::Same => "same",
            Verdict::Different => "different",
            Verdict::Unsure => "unsure",
        };
        Ok((verdict, found.score, found.threshold.score, is_calibrated(found.threshold)))
    }
}

/// Templates' bytes, and the fingerprint of their model.
type Stored<'py> = (Array<'py, u8>, u32);

impl Model {
    fn rows<'a>(&self, (bytes, fingerprint): &'a Stored<'_>) -> Result<MatrixView<'a, u8>> {
        if *fingerprint != self.0.fingerprint() {
            return Err(Error::ForeignTemplates.into());
        }
        bytes.matrix()
    }

    fn parse(&self, rows: MatrixView<'_, u8>) -> Result<Templates> {
        Ok(self.0.templates_from_bytes(rows.iter_rows())?)
    }
}
