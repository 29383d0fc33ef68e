//! How a face scores against the training people most like it.

use gaborface_fusion::CohortStats;
use gaborface_subspace::{Projection, linalg};
use gaborface_tensor::{Labels, Matrix};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::linear::Linear;
use crate::error::{Result, require};

/// More people than this would slow each template and tell nothing new.
const MOST_PEOPLE: usize = 2048;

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
        let mut sums = Matrix::<f32>::zeros(labels.classes(), vectors.cols());
        for (vector, &person) in vectors.iter_rows().zip(labels.ids()) {
            sums.row_mut(person).iter_mut().zip(vector).for_each(|(sum, value)| *sum += value);
        }
        let mut people =
            Matrix::from_rows(sums.iter_rows().step_by(sums.rows().div_ceil(MOST_PEOPLE)))?;
        linalg::normalise_rows(&mut people);
        let top = FEWEST_SCORES.max((share * people.rows() as f64).round() as usize);
        let people = Linear::rounded(&Projection::new(vec![0.0; people.cols()], people)?)?;
        Ok(Some(Self { people, top }))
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
