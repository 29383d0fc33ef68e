use std::ops::Range;

use gaborface_fusion::{FeatureFusion, ScoreFusion, SetSpread, ZScore};
use gaborface_kdcv::KdcvError;
use gaborface_subspace::{InnerProducts, Kernel, KernelProjection, check_labels, linalg};
use gaborface_tensor::{Labels, Matrix, MatrixView};
use serde::{Deserialize, Serialize};

use super::discriminant::Discriminant;
use super::reduction::ReducedSet;
use crate::error::{Error, Result, require};
use crate::held_out::{PairScores, Pairs, Split};
use crate::summary::Note;

/// Where feature sets are joined: the paper's Fig. 6.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fusion {
    /// Before the discriminant, by eq. 3.
    #[default]
    Feature,
    /// After one discriminant a set, by adding the z-scores of their cosines. The deviations are
    /// those of held-out training people's scores, and count as equal when there are too few.
    Decision,
}

/// Everything between the feature sets' PCAs and a template.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Classifier {
    branches: Vec<Branch>,
}

/// One discriminant, on some of the sets.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Branch {
    sets: Range<usize>,
    set_weights: Vec<f32>,
    projection: KernelProjection,
    /// Its cosine's share of the score. A weighted mean ranks like the sum of z-scores.
    share: f32,
}

impl Classifier {
    /// Fits on the training faces' reduced sets. The note tells of a choice of kernel.
    pub fn fit(
        sets: &[&ReducedSet],
        labels: &Labels,
        fusion: Fusion,
        discriminant: &Discriminant,
    ) -> Result<(Self, Option<Note>)> {
        require(!sets.is_empty(), "give at least one feature set")?;
        sets.iter().try_for_each(|set| check_labels(labels, set.training.products().rows()))?;
        discriminant.check()?;
        let groups: Vec<Range<usize>> = match fusion {
            Fusion::Feature => std::iter::once(0..sets.len()).collect(),
            Fusion::Decision => (0..sets.len()).map(|set| set..set + 1).collect(),
        };
        let candidates = match discriminant {
            Discriminant::Kdcv { kernels } if kernels.len() > 1 => kernels.as_slice(),
            _ => &[],
        };
        let trial = if groups.len() > 1 || !candidates.is_empty() {
            Trial::new(sets, labels)?
        } else {
            None
        };

        let (discriminant, note) = match (&trial, candidates) {
            (_, []) => (discriminant.clone(), None),
            (None, [first, ..]) => (discriminant.clone(), Some(Note::KernelAssumed(*first))),
            (Some(trial), _) => {
                let kernel = trial.best_kernel(candidates)?;
                (Discriminant::Kdcv { kernels: vec![kernel] }, Some(Note::KernelChosen(kernel)))
            }
        };
        let weight = |group: &Range<usize>| match &trial {
            Some(trial) if groups.len() > 1 => trial.z_score_weight(group.clone(), &discriminant),
            _ => Ok(1.0),
        };
        let weights = groups.iter().map(weight).collect::<Result<Vec<f32>>>()?;
        drop(trial);
        let total: f32 = weights.iter().sum();
        let fit = |(group, weight)| Branch::fit(sets, group, labels, &discriminant, weight / total);
        let branches = groups.into_iter().zip(weights).map(fit).collect::<Result<_>>()?;
        Ok((Self { branches }, note))
    }

    /// Of a stored classifier's numbers, only the shares are not checked as it is applied.
    pub(crate) fn check(&self) -> Result<()> {
        let valid = self.branches.iter().all(|branch| (0.0..=1.0).contains(&branch.share));
        require(valid, "a feature set's share of the score must be from 0 to 1")
    }

    /// The length of a template.
    pub fn dimensions(&self) -> usize {
        self.branches.iter().map(|branch| branch.projection.dimensions()).sum()
    }

    /// One template a row, from the faces' products in each set. The inner product of two
    /// templates is their score.
    pub fn templates(&self, sets: &[&InnerProducts]) -> Result<Matrix> {
        let parts = self.branches.iter().map(|branch| branch.templates(sets));
        let parts = parts.collect::<Result<Vec<Matrix>>>()?;
        Ok(Matrix::beside(&parts)?)
    }
}

impl Branch {
    fn fit(
        all_sets: &[&ReducedSet],
        group: Range<usize>,
        labels: &Labels,
        discriminant: &Discriminant,
        share: f32,
    ) -> Result<Self> {
        let sets = &all_sets[group.clone()];
        let spread = |set: &&ReducedSet| SetSpread {
            energy: set.training.energy(),
            rank: set.rank,
            samples: labels.len(),
        };
        let fusion = FeatureFusion::from_spreads(&sets.iter().map(spread).collect::<Vec<_>>())?;
        let set_weights: Vec<f32> = fusion.weights().iter().map(|&weight| weight as f32).collect();
        let training: Vec<&InnerProducts> = sets.iter().map(|set| &set.training).collect();
        let joined = InnerProducts::weighted_sum(&training, &set_weights)?;
        Ok(Self { sets: group, set_weights, projection: discriminant.fit(joined, labels)?, share })
    }

    fn templates(&self, all_sets: &[&InnerProducts]) -> Result<Matrix> {
        let missing = || Error::recipe("give the feature sets that the classifier was fitted on");
        let sets = all_sets.get(self.sets.clone()).ok_or_else(missing)?;
        let joined = InnerProducts::weighted_sum(sets, &self.set_weights)?;
        let mut templates = self.projection.transform(joined)?;
        linalg::normalise_rows(&mut templates);
        templates.as_mut_slice().iter_mut().for_each(|value| *value *= self.share.sqrt());
        Ok(templates)
    }
}

/// The training faces, split so that a branch can be tried on people whom it has not seen.
struct Trial {
    kept: Vec<ReducedSet>,
    labels: Labels,
    held_out: Vec<InnerProducts>,
    pairs: Pairs,
}

impl Trial {
    fn new(sets: &[&ReducedSet], labels: &Labels) -> Result<Option<Self>> {
        let Some((split, pairs)) = Split::for_choosing(labels) else { return Ok(None) };
        let (kept, held_out) = sets.iter().map(|set| set.split(&split)).collect::<Result<_>>()?;
        Ok(Some(Self { kept, labels: labels.select(&split.kept), held_out, pairs }))
    }

    fn scores(&self, group: Range<usize>, discriminant: &Discriminant) -> Result<PairScores> {
        let kept: Vec<&ReducedSet> = self.kept.iter().collect();
        let branch = Branch::fit(&kept, group, &self.labels, discriminant, 1.0)?;
        let templates = branch.templates(&self.held_out.iter().collect::<Vec<_>>())?;
        Ok(self.pairs.pick(linalg::gram(templates.view()).view()))
    }

    /// The kernel with the highest sum of verification rates at 0.1% and 1% false accepts.
    fn best_kernel(&self, kernels: &[Kernel]) -> Result<Kernel> {
        let mut best = (kernels[0], f64::NEG_INFINITY);
        for &kernel in kernels {
            let discriminant = Discriminant::Kdcv { kernels: vec![kernel] };
            let merit = match self.scores(0..self.kept.len(), &discriminant) {
                Ok(scores) => scores.rate_at(1e-3)? + scores.rate_at(1e-2)?,
                Err(Error::Kdcv(KdcvError::NoNullSpace)) => continue,
                Err(error) => return Err(error),
            };
            if merit > best.1 {
                best = (kernel, merit);
            }
        }
        Ok(best.0)
    }

    fn z_score_weight(&self, group: Range<usize>, discriminant: &Discriminant) -> Result<f32> {
        let impostor = self.scores(group, discriminant)?.impostor;
        let z_score = ZScore::fit(MatrixView::new(&impostor, impostor.len(), 1)?)?;
        Ok(z_score.fuse(&[1.0])? - z_score.fuse(&[0.0])?)
    }
}
