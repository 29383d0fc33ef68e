//! How a face scores against the training people most like it.

use gaborface_fusion::CohortStats;
use gaborface_subspace::{Projection, linalg};
use gaborface_tensor::{Labels, Matrix};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::linear::Linear;
use super::synthetic::mean_directions;
use crate::error::{Result, require};

/// More people than this would slow each template and tell nothing new.
pub(super) const MOST_PEOPLE: usize = 2048;

/// The fewest scores to take a mean and a deviation of, if there are as many people.
const FEWEST_SCORES: usize = 24;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Cohort {
    /// Each person's mean direction.
    pub people: Linear,
    /// How many of them count as most like a face.
    pub top: usize,
}

impl Cohort {
    /// One may be the face's own person, and a deviation needs two more.
    pub const FEWEST_PEOPLE: usize = 3;

    pub fn fit(mut vectors: Matrix, labels: &Labels, share: f64) -> Result<Option<Self>> {
        if share == 0.0 {
            return Ok(None);
        }
        linalg::normalise_rows(&mut vectors);
        let mut people = labels.members();
        people = people.iter().step_by(people.len().div_ceil(MOST_PEOPLE)).cloned().collect();
        let top = FEWEST_SCORES.max((share * people.len() as f64).round() as usize);
        Self::new(mean_directions(&vectors, &people), top).map(Some)
    }

    /// From vectors of any length.
    pub fn new(mut people: Matrix, top: usize) -> Result<Self> {
        linalg::normalise_rows(&mut people);
        Ok(Self {
            people: Linear::rounded(&Projection::new(vec![0.0; people.cols()], people)?),
            top,
        })
    }

    pub fn stats(&self, mut vectors: Matrix) -> Result<Vec<CohortStats>> {
        linalg::normalise_rows(&mut vectors);
        let mut cosines = self.people.apply(vectors.view())?;
        let people = self.people.outputs();
        require(people >= Self::FEWEST_PEOPLE, "its cohort is not the one that was trained")?;
        let stats = |scores: &mut [f32]| {
            // The best match may be the face's own person, who says nothing about strangers.
            let (_, _, others) = scores.select_nth_unstable_by(0, |a, b| b.total_cmp(a));
            let (mean, deviation) = match CohortStats::from_top(others, self.top) {
                Err(gaborface_fusion::FusionError::FlatCohort) => (others[0], 0.0),
                stats => stats.map(|stats| (stats.mean(), stats.deviation()))?,
            };
            // A few people's scores can agree by chance, which would blow up every other score.
            Ok(CohortStats::new(mean, deviation.hypot(1.0 / people as f32))?)
        };
        cosines.as_mut_slice().par_chunks_mut(people).map(stats).collect()
    }
}
