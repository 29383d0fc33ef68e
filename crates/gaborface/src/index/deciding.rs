//! The threshold for one face and one person.

use gaborface_tensor::simd;

use super::people::{Index, Route};
use crate::calibration::{Basis, Threshold};
use crate::error::Result;
use crate::open_set::{Evidence, Exposure, Likeness, OpenSetRule, TransferRule};
use crate::templates::Templates;

/// A gallery shows what is usual in it from this many people with several photos, and at most this
/// many are looked at.
const USUAL_FROM: usize = 8;
const USUAL_SAMPLE: usize = 64;

/// A person is typical of a gallery if their photos are at least this share as far apart as usual.
const TYPICAL_SPREAD: f32 = 0.8;

/// The most photos of one person whose neighbours are sought.
const NEIGHBOUR_PROBES: usize = 16;

/// How like one person a face is.
pub(super) struct Comparison {
    pub person: usize,
    /// The photo with the highest score.
    pub photo: usize,
    pub evidence: Evidence,
}

impl Comparison {
    pub fn score(&self) -> f32 {
        self.evidence.nearest.score.max(self.evidence.pooled.score)
    }
}

impl Index {
    /// About the score from which a face is named as a person with one photo, and what it rests on.
    /// A person with several photos usually asks for less: see [`Identification::threshold`].
    ///
    /// [`Identification::threshold`]: crate::Identification::threshold
    pub fn threshold(&self) -> Threshold {
        let (rate, first) = (self.params.false_alarm_rate, &self.photos.0[0]);
        let scale = self.model.encoder().scale(&first.rows, 0);
        let itself = Likeness { cosine: 1.0, score: scale.score_at(1.0) };
        let evidence = Evidence { pooled: itself, nearest: itself, consistency: 1.0, others: 0.0 };
        let score = match self.rule() {
            Some(rule) => {
                itself.score - scale.of_similarity(rule.margin(&evidence, self.exposure(rate)))
            }
            None => {
                let reach = scale.reach(self.calibrated.score);
                scale
                    .score_at(1.0 - self.model.transfer_rule(reach).safe * reach)
                    .max(self.calibrated.score)
            }
        };
        Threshold { score, basis: self.basis() }
    }

    pub(super) fn basis(&self) -> Basis {
        self.calibrated.basis
    }

    /// `probe` is one template.
    pub(super) fn compare(&self, probe: &Templates, person: usize) -> Result<Comparison> {
        let rows = &self.people[person].photos;
        let photos = self.photos.select(&self.model, rows)?;
        let pooled = self.pooled.as_ref().map(|pooled| pooled.select(&self.model, &[person]));
        let (place, mut evidence) =
            self.model.evidence(probe, &photos, pooled.transpose()?.as_ref())?[0];
        if self.rule().is_some() && self.people.len() > 1 {
            let everyone = simd::dot(&probe.direction(0), &self.sum_of_centroids);
            evidence.others = (everyone - evidence.pooled.cosine) / (self.people.len() - 1) as f32;
        }
        Ok(Comparison { person, photo: rows[place], evidence })
    }

    /// The score that the face needs for a false-alarm `rate`.
    pub(super) fn threshold_for(&self, found: &Comparison, rate: f64) -> Result<f32> {
        let photo = self.photos.select(&self.model, &[found.photo])?;
        let (scale, evidence) = (self.model.encoder().scale(&photo.rows, 0), &found.evidence);
        if let Some(rule) = self.rule() {
            return Ok(
                found.score() - scale.of_similarity(rule.margin(evidence, self.exposure(rate)))
            );
        }
        let of_person = self.model.threshold(rate, self.people.len())?.score;
        let of_photo = self.model.threshold(rate, self.owners.len())?.score;
        let reaches @ [_, reach] = [of_person, of_photo].map(|threshold| scale.reach(threshold));
        let rule = self.model.transfer_rule(reaches[0]);
        let calibrated = if rule.by_nearest { of_photo } else { of_person };
        let photos = self.people[found.person].photos.len();
        let mut margin = rule.margin(evidence, photos, reaches);
        // The neighbour takes a search of its own, so it is sought only where it can matter.
        if found.score() >= calibrated && self.people.len() > 1 {
            let distance = 1.0 - evidence.nearest.cosine;
            let neighbour = 1.0 - self.neighbour(found.person)?;
            if self.is_typical(evidence.consistency)? {
                let allowed = TransferRule::TYPICAL * neighbour.min(scale.reach(calibrated));
                margin = margin.max(allowed + rule.judged(evidence, photos) - 1.0);
            }
            margin = margin.min(TransferRule::nearer_than(neighbour, reach) - distance);
        }
        margin += rule.credit(evidence, photos);
        Ok(calibrated.max(found.score() - margin * scale.slope))
    }

    /// The model's rule was measured on faces with landmarks.
    fn rule(&self) -> Option<&OpenSetRule> {
        self.model.open_set_rule().filter(|_| !self.routes.contains(&Route::WholeCrop))
    }

    fn exposure(&self, rate: f64) -> Exposure {
        Exposure { rate, people: self.people.len(), photos: self.owners.len() }
    }

    fn neighbour(&self, person: usize) -> Result<f32> {
        let known = &self.people[person].neighbour;
        if let Some(&cosine) = known.get() {
            return Ok(cosine);
        }
        let rows = &self.people[person].photos;
        let own = self.photos.select(&self.model, &rows[..rows.len().min(NEIGHBOUR_PROBES)])?;
        let scores = self.photos.scores(&self.model, &own)?;
        let mut highest = -1.0;
        for probe in 0..own.len() {
            let all = scores.iter().flat_map(|chunk| chunk.row(probe)).enumerate();
            let others = all.filter(|&(photo, _)| self.owners[photo].0 != person);
            let nearest = Vec::from_iter(others.max_by(|a, b| a.1.total_cmp(b.1)).map(|one| one.0));
            let other = self.photos.select(&self.model, &nearest)?;
            highest = simd::dot(&own.direction(probe), &other.direction(0)).max(highest);
        }
        Ok(*known.get_or_init(|| highest))
    }

    fn is_typical(&self, consistency: f32) -> Result<bool> {
        if self.usual_consistency.get().is_none() {
            let several = Vec::from_iter(self.people.iter().filter(|one| one.photos.len() > 1));
            let sample = several.iter().step_by(several.len().div_ceil(USUAL_SAMPLE).max(1));
            let photos = sample.map(|person| self.photos.select(&self.model, &person.photos));
            let mut all = photos.map(|own| Ok(own?.centroid().1)).collect::<Result<Vec<f32>>>()?;
            all.sort_by(f32::total_cmp);
            self.usual_consistency
                .get_or_init(|| (all.len() >= USUAL_FROM).then(|| all[all.len() / 2]));
        }
        let usual = self.usual_consistency.get().copied().flatten();
        // Photos that a model was trained on may coincide, which says nothing against them.
        let spread = |consistency: f32| 1.01 - consistency;
        Ok(consistency != 1.0
            && usual.is_some_and(|usual| spread(consistency) >= TYPICAL_SPREAD * spread(usual)))
    }
}
