use std::collections::HashMap;

use crate::error::{self, FusionError};

/// When a search ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Stop {
    /// As in Arar et al. (2012): every move must beat the best value so far, and the search ends
    /// when no inclusion does.
    #[default]
    NoGain,
    /// Inclusions go on, through dips, until the subset is full. An exclusion need only beat the
    /// best subset of its own size.
    Full,
}

/// Sequential floating forward search: include the candidate that helps most, then exclude members
/// for as long as that helps, and repeat.
///
/// ```
/// use gaborface_fusion::{FusionError, Sffs};
///
/// let worth = [0.2, -0.1, 0.5];
/// let selection = Sffs::default().select(worth.len(), |subset| {
///     Ok::<f64, FusionError>(subset.iter().map(|&member| worth[member]).sum())
/// })?;
/// assert_eq!(selection.subset, [0, 2]);
/// # Ok::<(), FusionError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Sffs {
    /// The most candidates to select, or `None` for no limit.
    pub max_size: Option<usize>,
    /// When the search ends.
    pub stop: Stop,
}

gaborface_tensor::setters!(Sffs {
    with_max_size(max_size: Option<usize>),
    with_stop(stop: Stop),
});

/// A change to the subset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Move {
    /// This candidate joined.
    Include(usize),
    /// This candidate left.
    Exclude(usize),
}

/// One move of a search.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Step {
    /// What changed.
    pub change: Move,
    /// The subset afterwards, in ascending order.
    pub subset: Vec<usize>,
    /// The criterion of that subset.
    pub value: f64,
}

/// The outcome of a search.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Selection {
    /// The best subset found, in ascending order. It is never empty.
    pub subset: Vec<usize>,
    /// Its criterion.
    pub value: f64,
    /// Every move, in order.
    pub path: Vec<Step>,
}

impl Sffs {
    /// Searches the subsets of `0..candidates` for one with a high `criterion`.
    ///
    /// The criterion sees each subset at most once, in ascending order, and never an empty one.
    /// Its first error, or NaN, ends the search. Ties go to the lower candidate, and between
    /// subsets to the smaller.
    pub fn select<E: From<FusionError>>(
        self,
        candidates: usize,
        criterion: impl FnMut(&[usize]) -> Result<f64, E>,
    ) -> Result<Selection, E> {
        error::at_least("candidates", 1, candidates)?;
        if self.max_size == Some(0) {
            return Err(FusionError::Setting { name: "max_size", allowed: "at least 1" }.into());
        }
        let max_size = self.max_size.unwrap_or(candidates).min(candidates);
        let mut search = Search { criterion, known: HashMap::new(), path: Vec::new() };
        while search.subset().len() < max_size {
            let outside = (0..candidates).filter(|candidate| !search.subset().contains(candidate));
            let inclusion = search.best(outside.map(Move::Include).collect())?;
            if self.stop == Stop::NoGain && !self.is_record(&search.path, &inclusion) {
                break;
            }
            search.path.push(inclusion);
            while search.subset().len() > 1 {
                let exclusion =
                    search.best(search.subset().iter().copied().map(Move::Exclude).collect())?;
                if !self.is_record(&search.path, &exclusion) {
                    break;
                }
                search.path.push(exclusion);
            }
        }
        let path = search.path;
        let highest = path.iter().map(|step| step.value).fold(f64::NEG_INFINITY, f64::max);
        let best =
            path.iter().filter(|step| step.value == highest).min_by_key(|step| step.subset.len());
        let subset = best.expect("the first inclusion is always taken").subset.clone();
        Ok(Selection { subset, value: highest, path })
    }

    /// Whether `step` beats every earlier step that the stopping rule compares it with.
    fn is_record(self, path: &[Step], step: &Step) -> bool {
        let rivals =
            |rival: &&Step| self.stop == Stop::NoGain || rival.subset.len() == step.subset.len();
        path.iter().filter(rivals).all(|rival| step.value > rival.value)
    }
}

struct Search<Criterion> {
    criterion: Criterion,
    known: HashMap<Vec<usize>, f64>,
    path: Vec<Step>,
}

impl<E: From<FusionError>, Criterion: FnMut(&[usize]) -> Result<f64, E>> Search<Criterion> {
    fn subset(&self) -> &[usize] {
        self.path.last().map_or(&[], |step| &step.subset)
    }

    /// The first of the best of `moves`, which are not empty.
    fn best(&mut self, moves: Vec<Move>) -> Result<Step, E> {
        let steps = moves.into_iter().map(|change| self.try_move(change));
        let steps = steps.collect::<Result<Vec<_>, E>>()?.into_iter();
        let best = steps.reduce(|best, step| if step.value > best.value { step } else { best });
        Ok(best.expect("there is a move"))
    }

    fn try_move(&mut self, change: Move) -> Result<Step, E> {
        let mut subset = self.subset().to_vec();
        match change {
            Move::Include(new) => subset.insert(subset.partition_point(|&old| old < new), new),
            Move::Exclude(old) => subset.retain(|&member| member != old),
        }
        let value = match self.known.get(&subset) {
            Some(&value) => value,
            None => (self.criterion)(&subset)?,
        };
        if value.is_nan() {
            return Err(FusionError::NotFinite.into());
        }
        self.known.insert(subset.clone(), value);
        Ok(Step { change, subset, value })
    }
}
