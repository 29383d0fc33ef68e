//! The experiments of the two papers, on any protocol.

mod features;
mod first_paper;
mod kind;
mod variants;
mod wavelets;

use anyhow::Result;
use gaborface::{Method, Recipe};
use gaborface_protocol::{Faces, Run, Section};

pub use self::kind::Study;
pub(crate) use self::wavelets::Observations;

/// Makes `studies`, all of which suit `recipe`, on the `faces` of its `run`.
pub(crate) fn run(
    studies: &[Study],
    recipe: &Recipe,
    faces: &Faces<'_>,
    run: &Run,
    observations: &Observations,
) -> Result<Vec<Section>> {
    match &recipe.method {
        Method::Holistic(method) => first_paper::run(studies, faces, recipe, method),
        Method::Curvature(method) => {
            Ok(vec![wavelets::run(faces, recipe, method, run, observations)?])
        }
        _ => Ok(Vec::new()),
    }
}
