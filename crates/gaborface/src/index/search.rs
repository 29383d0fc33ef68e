//! From faces to names.

use gaborface_tensor::Matrix;
use rayon::prelude::*;

use super::deciding::Comparison;
use super::people::{Index, Route};
use crate::calibration::Threshold;
use crate::error::{Refusal, Result};
use crate::portrait::Portrait;
use crate::templates::Templates;

/// Probes whose scores are held at once.
const BATCH: usize = 64;

/// So many more people than are listed are compared photo by photo, after their pooled templates.
const SHORTLIST: usize = 5;

/// A second face in a photo is plainly the same person if it clears the threshold for this share of
/// the false-alarm rate, or has this share of the first one's margin.
const PLAIN_RATE: f64 = 0.01;
const PLAIN_MARGIN: f32 = 0.8;

/// Whom a face shows.
#[derive(Debug, Clone, PartialEq)]
pub struct Identification<'a> {
    /// The first candidate if their score reaches the threshold, or `None` for a stranger.
    pub name: Option<&'a str>,
    /// The most alike people, best first. There is at least one.
    pub candidates: Vec<Candidate<'a>>,
    /// The score that this face needs, to be named as the first candidate.
    pub threshold: Threshold,
    is_plain: bool,
}

/// An enrolled person, and how like a face they are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate<'a> {
    /// Their name.
    pub name: &'a str,
    /// The best of their photos' scores, and of their mean template's if the model has a cohort.
    /// Higher means more alike.
    pub score: f32,
    /// The key or the place of their most alike photo, as it was enrolled.
    pub photo: i64,
}

impl Identification<'_> {
    /// Among the `faces` of one photo, leaves each name to the face that has it by the widest
    /// margin, and to any that is as plainly that person, as in a collage.
    pub fn keep_one_of_each_name(faces: &mut [Self]) {
        let margin = |face: &Self| face.candidates[0].score - face.threshold.score;
        let claims: Vec<_> = faces.iter().map(|face| (face.name, margin(face))).collect();
        for face in faces.iter_mut().filter(|face| face.name.is_some() && !face.is_plain) {
            let is_stronger =
                |&(name, other)| name == face.name && PLAIN_MARGIN * other > margin(face);
            if claims.iter().any(is_stronger) {
                face.name = None;
            }
        }
    }
}

impl Index {
    /// Searches for one face.
    pub fn identify(&self, probe: &Portrait) -> Result<Identification<'_>, Refusal> {
        self.check_route(Route::of(probe))?;
        Ok(self.search(&self.model.templates([probe])?)?.remove(0))
    }

    /// Searches for many faces, which in a large gallery is much quicker than one at a time.
    pub fn identify_all(&self, probes: &[&Portrait]) -> Vec<Result<Identification<'_>, Refusal>> {
        let search = |batch: &[&Portrait]| -> Result<_, Refusal> {
            batch.iter().try_for_each(|&probe| self.check_route(Route::of(probe)))?;
            Ok(self.search(&self.model.templates(batch.iter().copied())?)?)
        };
        let search_or_blame = |batch: &[&Portrait]| match search(batch) {
            Ok(found) => found.into_iter().map(Ok).collect::<Vec<_>>(),
            Err(_) => batch.iter().map(|probe| self.identify(probe)).collect(),
        };
        probes.chunks(BATCH).flat_map(search_or_blame).collect()
    }

    /// Searches for the faces of one photo, in which [a name goes to one face
    /// only](Identification::keep_one_of_each_name).
    pub fn identify_photo<'a>(
        &self,
        faces: impl IntoIterator<Item = &'a Portrait>,
    ) -> Result<Vec<Identification<'_>>, Refusal> {
        self.identify_photos([faces]).remove(0)
    }

    /// [`identify_photo`](Self::identify_photo) for many, which in a large gallery is much quicker.
    pub fn identify_photos<'a>(
        &self,
        photos: impl IntoIterator<Item = impl IntoIterator<Item = &'a Portrait>>,
    ) -> Vec<Result<Vec<Identification<'_>>, Refusal>> {
        let photos: Vec<Vec<&Portrait>> = photos.into_iter().map(Vec::from_iter).collect();
        let mut found = self.identify_all(&photos.concat()).into_iter();
        let of_photo = |faces: &Vec<_>| {
            let own = Vec::from_iter(found.by_ref().take(faces.len()));
            let mut own = own.into_iter().collect::<Result<Vec<_>, _>>()?;
            Identification::keep_one_of_each_name(&mut own);
            Ok(own)
        };
        photos.iter().map(of_photo).collect()
    }

    /// Searches for each of the model's own templates.
    pub fn search(&self, probes: &Templates) -> Result<Vec<Identification<'_>>> {
        let mut found = Vec::with_capacity(probes.len());
        for batch in Vec::from_iter(0..probes.len()).chunks(BATCH) {
            let probes = probes.select(batch);
            let scores =
                self.pooled.as_ref().unwrap_or(&self.photos).scores(&self.model, &probes)?;
            let decide = |probe| self.decide(&probes.select(&[probe]), self.rank(&scores, probe));
            found.extend((0..batch.len()).into_par_iter().map(decide).collect::<Result<Vec<_>>>()?);
        }
        Ok(found)
    }

    /// Whether an enrolled photo would be named. If not even that is, the model was trained on too
    /// few people for this gallery and this rate. It tries a few photos, and searches for none.
    pub fn names_its_own_photos(&self) -> Result<bool> {
        for person in (0..self.people.len()).step_by(self.people.len().div_ceil(SHORTLIST)) {
            let photo = self.photos.select(&self.model, &self.people[person].photos[..1])?;
            let found = self.compare(&photo, person)?;
            // Without a rule, a photo is near enough to itself, so only the calibration can bar it.
            let needed = match self.model.open_set_rule() {
                Some(_) => self.threshold_for(&found, self.params.false_alarm_rate)?,
                None => self.calibrated.score,
            };
            if found.score() < needed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The best people for one `probe`, best first, each with their best score and its row.
    fn rank(&self, scores: &[Matrix], probe: usize) -> Vec<(f32, usize, usize)> {
        let mut people = Vec::from_iter((0..self.people.len()).map(|one| (f32::MIN, one, 0)));
        for (row, &score) in scores.iter().flat_map(|chunk| chunk.row(probe)).enumerate() {
            let person = if self.pooled.is_some() { row } else { self.owners[row].0 };
            if score > people[person].0 {
                people[person] = (score, person, row);
            }
        }
        let spare = if self.pooled.is_some() { SHORTLIST } else { 0 };
        let count = self.params.top.saturating_add(spare).min(people.len());
        people.select_nth_unstable_by(count - 1, |a, b| self.better((a.0, a.1), (b.0, b.1)));
        people.truncate(count);
        people
    }

    fn better(&self, a: (f32, usize), b: (f32, usize)) -> std::cmp::Ordering {
        b.0.total_cmp(&a.0).then_with(|| self.people[a.1].name.cmp(&self.people[b.1].name))
    }

    fn decide(
        &self,
        probe: &Templates,
        mut people: Vec<(f32, usize, usize)>,
    ) -> Result<Identification<'_>> {
        if self.pooled.is_some() {
            for (score, person, photo) in &mut people {
                let found = self.compare(probe, *person)?;
                (*score, *photo) = (found.score(), found.photo);
            }
        }
        people.sort_unstable_by(|a, b| self.better((a.0, a.1), (b.0, b.1)));
        people.truncate(self.params.top);
        let best: Comparison = self.compare(probe, people[0].1)?;
        people[0].0 = best.score();

        let rate = self.params.false_alarm_rate;
        let threshold = Threshold { score: self.threshold_for(&best, rate)?, basis: self.basis() };
        let is_named = best.score() >= threshold.score;
        let candidate = |&(score, person, photo): &(f32, usize, usize)| Candidate {
            name: &self.people[person].name,
            score,
            photo: self.owners[photo].1,
        };
        Ok(Identification {
            name: is_named.then_some(&self.people[best.person].name),
            candidates: people.iter().map(candidate).collect(),
            threshold,
            is_plain: is_named && best.score() >= self.threshold_for(&best, PLAIN_RATE * rate)?,
        })
    }
}
