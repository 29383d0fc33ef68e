//! Recipes and outside vectors, compared on labelled photos.

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use gaborface::{Matrix, Progress};
use gaborface_protocol::{FaceError, Lineup, Options, Results, Sample, Study};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::arrays::Array;
use crate::curves::Roc;
use crate::errors::{Failure, Result};
use crate::faces::Face;
use crate::models::Recipe;
use crate::photos::Refused;
use crate::stored;
use crate::threads::{OnInterrupt, supervised};

#[derive(FromPyObject)]
enum GivenRecipe {
    Ready(Recipe),
    Named(PathBuf),
}

#[derive(FromPyObject)]
enum Subject {
    Found(Face),
    Lost(Refused),
}

#[derive(Deserialize)]
struct Settings {
    fuse: Vec<String>,
    studies: Vec<String>,
    split: Option<String>,
    enroll: Option<std::num::NonZeroUsize>,
    rounds: Option<std::num::NonZeroU16>,
    seed: Option<u64>,
    with_faces: bool,
}

struct Plan {
    recipes: Vec<gaborface::Recipe>,
    vectors: Vec<(String, Matrix)>,
    studies: Vec<Study>,
    splits: gaborface_protocol::Benchmark,
    settings: Settings,
}

impl Plan {
    fn lineup(&self) -> Result<Lineup<'static>> {
        let (recipes, fusions) = (self.recipes.clone(), self.settings.fuse.clone());
        let vectors = self.vectors.iter().map(|(name, _)| name.as_str());
        Ok(Lineup::of_benchmark(recipes, vectors, fusions, self.studies.clone())?)
    }
}

/// The value that the command line calls `name`.
fn choice<T: ValueEnum>(name: &String) -> Result<T> {
    T::from_str(name, true).map_err(|_| {
        let known = T::value_variants().iter().filter_map(T::to_possible_value);
        let known = Vec::from_iter(known.map(|value| value.get_name().to_owned())).join(", ");
        Failure::input(format!("{name:?} is none of these: {known}"))
    })
}

/// The JSON, the tables as text, the page, and each run's ROC and CMC in the closed-set test.
type Outcome = (String, String, String, Vec<(Roc, Vec<f64>)>);

#[pyclass(frozen, module = "gaborface._core")]
pub struct Benchmark(Arc<Plan>);

#[pymethods]
impl Benchmark {
    /// Checks the settings, before any of the `photos` that `paths` stand for is read.
    #[new]
    fn new(
        recipes: Vec<GivenRecipe>,
        vectors: Vec<(String, Array<f32>)>,
        settings: &str,
        paths: Vec<PathBuf>,
        photos: usize,
    ) -> Result<Self> {
        let settings: Settings = stored::settings(settings)?;
        let checked = |(name, rows): &(String, Array<f32>)| match rows.matrix() {
            Ok(rows) if rows.is_finite() && rows.cols() > 0 => Ok((name.clone(), rows.to_matrix())),
            _ => Err(Failure::input(format!(
                "the vectors `{name}` must be a matrix of finite numbers, with a row for each photo"
            ))),
        };
        let vectors = vectors.iter().map(checked).collect::<Result<Vec<_>>>()?;
        let lengths = Vec::from_iter(vectors.iter().map(|(name, rows)| (&**name, rows.cols())));
        let load = |given| match given {
            GivenRecipe::Ready(recipe) => Ok(Arc::unwrap_or_clone(recipe.0)),
            GivenRecipe::Named(name) => gaborface::Recipe::named_or_file_with(
                &name,
                |file| gaborface_io::read_text(file),
                &lengths,
            ),
        };
        let recipes = recipes.into_iter().map(load).collect::<Result<_, _>>()?;
        let Settings { split, enroll, rounds, seed, .. } = &settings;
        let is_drawn = split.is_some() || enroll.is_some() || rounds.is_some() || seed.is_some();
        let splits = gaborface_protocol::Benchmark {
            roles: gaborface_protocol::Benchmark::listed_roles(&paths, photos, is_drawn)?,
            split: split.as_ref().map(choice).transpose()?,
            enrolled: enroll.map(usize::from),
            rounds: rounds.map(|rounds| rounds.get().into()),
            seed: seed.unwrap_or_default(),
        };
        let studies = settings.studies.iter().map(choice).collect::<Result<_>>()?;
        Ok(Self(Plan { recipes, vectors, studies, splits, settings }.into()))
    }

    /// A crop that covers every recipe's, in JSON.
    fn crop(&self) -> Result<String> {
        Ok(stored::to_json(&self.0.lineup()?.crop()))
    }

    /// Runs it on each photo's name, label and face.
    fn run(
        &self,
        py: Python<'_>,
        photos: Vec<(String, String, Subject)>,
        out: Option<PathBuf>,
        command: String,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> Result<Outcome> {
        gaborface_io::interrupt::leave_signals_alone();
        let plan = self.0.clone();
        let on_interrupt = if out.is_some() { OnInterrupt::Wait } else { OnInterrupt::Abandon };
        supervised(py, on_interrupt, progress, move |control| {
            let split = |(id, label, subject): (String, String, Subject)| {
                let face = match subject {
                    Subject::Found(face) => Ok(Arc::unwrap_or_clone(face.found)),
                    Subject::Lost(refused) => Err(FaceError::Photo(refused.0)),
                };
                (Sample { path: (&id).into(), id, label, eyes: None }, face)
            };
            let (samples, faces) = photos.into_iter().map(split).unzip();
            let mut protocol = plan.splits.protocol(samples, faces)?;
            plan.vectors.iter().try_for_each(|(name, rows)| protocol.add_vectors(name, rows))?;
            let options = Options { out, with_faces: plan.settings.with_faces, command };
            let watch =
                |name: &str, step: Progress| control.step(&format!("{name}: {}", step.stage), step);
            Ok(outcome(&plan.lineup()?.run(&protocol, options, &watch)?))
        })
    }
}

fn outcome(results: &Results<'_>) -> Outcome {
    let curves = results.runs.iter().filter_map(|run| run.curves.first());
    let curves = curves.map(|curves| (Roc(curves.roc.clone()), curves.cmc.clone())).collect();
    (results.to_json().to_string(), results.to_text(), results.to_page().to_string(), curves)
}
