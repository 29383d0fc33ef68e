//! The experiments of the two papers, on any protocol.

mod features;
mod first_paper;
mod kind;
mod variants;
mod wavelets;

use gaborface::{Method, Recipe};

pub use self::kind::Study;
pub(crate) use self::wavelets::Observations;
use crate::{Faces, Reporter, Result, Run, Section};

/// Makes `studies`, all of which suit `recipe`, on the `faces` of its `run`.
pub(crate) fn run(
    studies: &[Study],
    recipe: &Recipe,
    faces: &Faces<'_>,
    run: &Run,
    observations: &Observations,
    progress: Reporter<'_>,
) -> Result<Vec<Section>> {
    match &recipe.method {
        Method::Holistic(method) => first_paper::run(studies, faces, recipe, method, progress),
        Method::Curvature(method) => {
            Ok(vec![wavelets::run(faces, recipe, method, run, observations, progress)?])
        }
        _ => Ok(Vec::new()),
    }
}
