use rayon::prelude::*;

use crate::scores::share;
use crate::{Comparisons, EvalError};

/// How the search for one probe went.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Search {
    /// The probe's row.
    pub probe: usize,
    /// The best genuine score; `None` for a stranger.
    pub genuine: Option<f32>,
    /// The best impostor score; `None` if there is none.
    pub impostor: Option<f32>,
    /// The other people who score at least as well as the right one.
    pub rivals: usize,
}

impl Search {
    pub fn rank(&self) -> Option<usize> {
        self.genuine.is_some_and(f32::is_finite).then_some(self.rivals + 1)
    }

    /// The score at which a stranger gets a name, or anyone else the right one.
    pub fn naming_score(&self) -> f32 {
        let score = match self.genuine {
            Some(_) if self.rivals > 0 => None,
            genuine => genuine.or(self.impostor),
        };
        score.unwrap_or(f32::NEG_INFINITY)
    }
}

/// The cumulative match characteristic: how often the right person is among the first k.
///
/// A person with several gallery faces counts once, by the best of them. Probes with no genuine
/// pair are strangers and are left out; [`OpenSet`](crate::OpenSet) measures those.
#[derive(Debug, Clone, PartialEq)]
pub struct Cmc {
    searches: Vec<Search>,
    rates: Vec<f64>,
}

impl Cmc {
    pub(crate) fn new(mut searches: Vec<Search>, gallery_people: usize) -> Result<Self, EvalError> {
        searches.retain(|search| search.genuine.is_some());
        if searches.is_empty() {
            return Err(EvalError::NoGenuine);
        }
        let mut counts = vec![0; gallery_people];
        searches.iter().filter_map(Search::rank).for_each(|rank| counts[rank - 1] += 1);
        (1..counts.len()).for_each(|rank| counts[rank] += counts[rank - 1]);
        let rates = counts.into_iter().map(|count| share(count, searches.len())).collect();
        Ok(Self { searches, rates })
    }

    /// Leaves out probes that met no impostor: in a list of pairs they would win for nothing.
    pub(crate) fn of_contested(
        mut searches: Vec<Search>,
        people: usize,
    ) -> Result<Self, EvalError> {
        searches.retain(|search| search.impostor.is_some());
        Self::new(searches, people)
    }

    /// The share of probes whose person comes first, alone.
    pub fn rank1(&self) -> f64 {
        self.rates[0]
    }

    /// The share of probes at rank 1, at rank 2 or better, and so on for all the gallery's people.
    pub fn rates(&self) -> &[f64] {
        &self.rates
    }

    /// The row and the rank of each probe that counts. A failure to acquire has no rank.
    pub fn ranks(&self) -> impl ExactSizeIterator<Item = (usize, Option<usize>)> + '_ {
        self.searches.iter().map(|search| (search.probe, search.rank()))
    }

    /// Whether each probe that counts is at rank 1, as [`McNemar`](crate::McNemar) needs it.
    pub fn hits(&self) -> Vec<bool> {
        self.ranks().map(|(_, rank)| rank == Some(1)).collect()
    }
}

impl Comparisons<'_> {
    /// The CMC of the chosen pairs.
    pub fn cmc(&self) -> Result<Cmc, EvalError> {
        Cmc::new(self.searches()?, self.gallery_people())
    }

    fn gallery_people(&self) -> usize {
        self.gallery().iter().max().map_or(0, |last| last + 1)
    }

    pub(crate) fn searches(&self) -> Result<Vec<Search>, EvalError> {
        let rows = (0..self.scores.rows()).into_par_iter();
        let scratch = || vec![usize::MAX; self.gallery_people()];
        rows.map_init(scratch, |last_rivalled, probe| self.search(probe, last_rivalled)).collect()
    }

    /// `last_rivalled` holds, for each person, the last probe for which they counted as a rival.
    fn search(&self, probe: usize, last_rivalled: &mut [usize]) -> Result<Search, EvalError> {
        let scores = self.scores.row(probe);
        let mut usable = true;
        let mut raise = |best: &mut Option<f32>, run: &[f32]| {
            usable &= EvalError::check_scores(run).is_ok();
            let highest = run.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            *best = Some(best.map_or(highest, |best| best.max(highest)));
            highest
        };
        let (mut genuine, mut impostor, mut rivals) = (None, None, 0);
        self.visit_genuine(probe, |col| _ = raise(&mut genuine, &scores[col..=col]));
        let to_beat = genuine.unwrap_or(f32::INFINITY);
        self.visit_impostor_runs(probe, |run| {
            if raise(&mut impostor, &scores[run.clone()]) >= to_beat {
                for col in run.filter(|&col| scores[col] >= to_beat) {
                    let last = std::mem::replace(&mut last_rivalled[self.gallery()[col]], probe);
                    rivals += usize::from(last != probe);
                }
            }
        });
        let search = Search { probe, genuine, impostor, rivals };
        usable.then_some(search).ok_or(EvalError::NotANumber)
    }
}
