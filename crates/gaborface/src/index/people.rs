//! What an index holds.

use std::sync::OnceLock;

use super::chunks::Chunks;
use crate::calibration::Threshold;
use crate::error::Refusal;
use crate::face::Face;
use crate::model::Model;

/// Settings of an [`Index`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SearchParams {
    /// The share of strangers' faces that may be given a name, which ISO/IEC 19795 calls the FPIR:
    /// above 0, and at most 0.5.
    pub false_alarm_rate: f64,
    /// How many candidates to list. The best is always listed.
    pub top: usize,
}

impl Default for SearchParams {
    fn default() -> Self {
        Self { false_alarm_rate: 0.01, top: 3 }
    }
}

/// How a face was framed. Faces of different routes do not match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// By its landmarks, whether detected or given.
    Landmarks,
    /// It came as a crop, and was used whole.
    WholeCrop,
}

impl Route {
    /// The route of `face`.
    pub fn of<'a>(face: impl Into<Face<'a>>) -> Self {
        face.into().landmarks().map_or(Self::WholeCrop, |_| Self::Landmarks)
    }

    /// Refuses a face of this route, if others are `enrolled` and none of them shares it.
    pub fn check_among(self, enrolled: &[Self]) -> Result<(), Refusal> {
        match self {
            _ if enrolled.is_empty() || enrolled.contains(&self) => Ok(()),
            Self::Landmarks => Err(Refusal::CropsEnrolled),
            Self::WholeCrop => Err(Refusal::LandmarksEnrolled),
        }
    }
}

/// Enrolled people in memory. It names a face only if that is far enough from what a stranger would
/// score, on any kind of photo. Threads can share it.
///
/// ```
/// use gaborface::{Index, Labels, Portrait, Recipe, SearchParams};
/// use gaborface_synth::{Person, Shot};
///
/// let face = |who, shot| Portrait::new(Person::new(who).crop(&Shot::new(shot, 0.1)).view(), None);
/// let faces = [face(1, 1)?, face(1, 2)?, face(2, 3)?, face(2, 4)?];
/// let names = ["Ada", "Ada", "Bo", "Bo"];
///
/// let model = Recipe::builtin("quick")?.train(&faces, &Labels::new(names))?;
/// let index = Index::new(&model, names.into_iter().zip(&faces), SearchParams::default())?;
/// assert_eq!(index.identify(&faces[2])?.name, Some("Bo"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Index {
    pub(super) model: Model,
    pub(super) params: SearchParams,
    pub(super) routes: Vec<Route>,
    pub(super) people: Vec<Person>,
    pub(super) photos: Chunks,
    /// For each photo, its person and the caller's key.
    pub(super) owners: Vec<(usize, i64)>,
    /// One template for each person, if the model can pool.
    pub(super) pooled: Option<Chunks>,
    /// The sum of each person's mean direction, if the model can pool.
    pub(super) sum_of_centroids: Vec<f32>,
    /// The model's threshold for so many people, on the kind that it was calibrated on.
    pub(super) calibrated: Threshold,
    /// The median consistency, if enough people have several photos.
    pub(super) usual_consistency: OnceLock<Option<f32>>,
}

#[derive(Debug, Clone)]
pub(super) struct Person {
    pub name: String,
    pub photos: Vec<usize>,
    /// The highest cosine between a photo of theirs and one of somebody else's.
    pub neighbour: OnceLock<f32>,
}

impl Index {
    /// The model whose templates these are.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Refuses a `route` by which nobody was enrolled.
    pub fn check_route(&self, route: Route) -> Result<(), Refusal> {
        route.check_among(&self.routes)
    }
}
