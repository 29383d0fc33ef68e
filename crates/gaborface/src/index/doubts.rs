//! Enrolled photos that look mislabelled.

use std::collections::HashMap;

use gaborface_tensor::{Matrix, Watcher};
use rayon::prelude::*;

use super::people::{Index, Route, SearchParams};
use crate::error::Result;
use crate::open_set::rate_of_each;
use crate::templates::Templates;
use crate::verify::Verdict;
use crate::watching::report;

/// Photos whose scores are held at once.
const BATCH: usize = 64;

/// The most of a person's other photos that one is held against.
const MOST_OTHERS: usize = 64;

/// A photo is unlike a person's others if its cosine with the nearest is below this share of their
/// consistency. It was chosen on the development people.
const LEAST_OF_CONSISTENCY: f32 = 0.45;

/// A model with no rule names few faces. Under it, such a photo is like another person if its mean
/// cosine with their photos has this share of their consistency.
const FITTING_CONSISTENCY: f32 = 0.9;

/// Why an enrolled photo may be under the wrong name.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// It is unlike the person's other photos.
    UnlikeOwn,
    /// It would pass for this other person, and is more like their photos than like the person's own.
    Like(String),
}

impl Index {
    /// Any doubt about each of the photos with these `keys`.
    pub fn doubts(
        &self,
        keys: &[i64],
        watcher: Option<&Watcher<'_>>,
    ) -> Result<Vec<Option<Doubt>>> {
        let places: HashMap<i64, usize> = keys.iter().copied().zip(0..).collect();
        let place = |(photo, (_, key)): (usize, &(usize, i64))| Some((*places.get(key)?, photo));
        let (places, photos): (Vec<_>, Vec<_>) =
            self.owners.iter().enumerate().filter_map(place).unzip();
        let mut doubts = vec![None; keys.len()];
        for (start, batch) in (0..).step_by(BATCH).zip(photos.chunks(BATCH)) {
            report(watcher, "checking", start, photos.len())?;
            let probes = self.photos.select(&self.model, batch)?;
            let scores =
                self.pooled.as_ref().unwrap_or(&self.photos).scores(&self.model, &probes)?;
            let judge = |(probe, &photo): (usize, &usize)| {
                self.doubt(&probes.select(&[probe]), photo, self.rival(&scores, probe, photo))
            };
            let found: Vec<_> = batch.par_iter().enumerate().map(judge).collect::<Result<_>>()?;
            places[start..].iter().zip(found).for_each(|(&place, doubt)| doubts[place] = doubt);
        }
        Ok(doubts)
    }

    /// The best person for one `probe`, other than the owner of its `photo`.
    fn rival(&self, scores: &[Matrix], probe: usize, photo: usize) -> Option<usize> {
        let person = |row: usize| if self.pooled.is_some() { row } else { self.owners[row].0 };
        let rows = scores.iter().flat_map(|chunk| chunk.row(probe)).enumerate();
        let others = rows.filter(|&(row, _)| person(row) != self.owners[photo].0);
        others.max_by(|a, b| a.1.total_cmp(b.1)).map(|(row, _)| person(row))
    }

    fn doubt(
        &self,
        probe: &Templates,
        photo: usize,
        rival: Option<usize>,
    ) -> Result<Option<Doubt>> {
        let own = self.sample(self.owners[photo].0, photo)?;
        let is_unlike = !own.is_empty() && self.is_unlike(probe, &own)?;
        if let Some(rival) = rival {
            let theirs = self.sample(rival, photo)?;
            let (_, evidence) = self.model.evidence(probe, &theirs, None)?[0];
            let fits = self.model.open_set_rule().is_none()
                && evidence.pooled.cosine >= FITTING_CONSISTENCY * evidence.consistency;
            if self.median_score(probe, &theirs)? > self.median_score(probe, &own)?
                && (is_unlike && fits || self.passes_for(probe, &theirs)?)
            {
                return Ok(Some(Doubt::Like(self.people[rival].name.clone())));
            }
        }
        Ok(is_unlike.then_some(Doubt::UnlikeOwn))
    }

    /// There must be `photos`.
    fn is_unlike(&self, probe: &Templates, photos: &Templates) -> Result<bool> {
        let (nearest, evidence) = self.model.evidence(probe, photos, None)?[0];
        let (nearest, rate) = (photos.select(&[nearest]), self.params.false_alarm_rate);
        let verdict = self.model.verify_templates(probe, &nearest, self.route(), rate)?[0].verdict;
        let is_far = evidence.nearest.cosine < LEAST_OF_CONSISTENCY * evidence.consistency;
        Ok(photos.len() > 1 && is_far || verdict == Verdict::Different)
    }

    /// The upper median, which one wrong photo among the `photos` does not lower.
    fn median_score(&self, probe: &Templates, photos: &Templates) -> Result<Option<f32>> {
        if photos.is_empty() {
            return Ok(None);
        }
        let mut scores = self.model.scores(probe, photos)?.into_vec();
        scores.sort_by(f32::total_cmp);
        Ok(Some(scores[scores.len() / 2]))
    }

    /// Whether `probe` would be named if these `photos` were one person's and all that is enrolled,
    /// at the rate that each person here may take. In this index the probe itself raises their bar.
    fn passes_for(&self, probe: &Templates, photos: &Templates) -> Result<bool> {
        let rate = rate_of_each(self.params.false_alarm_rate, self.people.len());
        let (names, params) =
            (vec![""; photos.len()], SearchParams { false_alarm_rate: rate, top: 1 });
        let alone = Index::of_templates(&self.model, &names, photos, &self.routes, params)?;
        Ok(alone.search(probe)?[0].name.is_some())
    }

    /// An even sample of a person's photos, without one that is `left_out`.
    fn sample(&self, person: usize, left_out: usize) -> Result<Templates> {
        let all = &self.people[person].photos;
        let sample = all.iter().copied().step_by(all.len().div_ceil(MOST_OTHERS));
        self.photos.select(&self.model, &Vec::from_iter(sample.filter(|&one| one != left_out)))
    }

    fn route(&self) -> Route {
        if self.routes.contains(&Route::WholeCrop) { Route::WholeCrop } else { Route::Landmarks }
    }
}
