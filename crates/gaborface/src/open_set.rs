//! How alike a face and an enrolled person must be, whatever the kind of photo.
//!
//! Two faces that differ from the training set in the same way (a backdrop, a light, childhood)
//! score high together, so a threshold calibrated on one kind of photo fails on the next. Two
//! things carry over. The cosine of two templates moves far less with the kind than their
//! cohort-normalised score does. And where strangers are alike, so are a person's own photos. So a
//! person's bar rises with their *consistency*, the mean cosine of their photos with each other, up
//! to a level that is safe on every kind. That level is also the bar of a person with one photo.
//!
//! A stranger gets a chance at everyone, so the bar rises with the number of people. But if many of
//! them are of a kind on which strangers are alike, a face of that kind resembles them all. So in a
//! larger gallery, part of the face's mean cosine with everyone else is subtracted, as in T-norm.

use serde::{Deserialize, Serialize};

/// What is known of one face and one enrolled person.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Evidence {
    /// The face's mean cosine with the person's photos, and its score with their pooled template.
    pub pooled: Likeness,
    /// The same for the photo with the highest score.
    pub nearest: Likeness,
    /// It is 1 for a person with one photo.
    pub consistency: f32,
    /// The face's mean cosine with the other enrolled people, or 0.
    pub others: f32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Likeness {
    pub cosine: f32,
    pub score: f32,
}

/// The false-alarm rate, and the chances that a stranger gets.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Exposure {
    pub rate: f64,
    pub people: usize,
    pub photos: usize,
}

/// So many people of one kind may be hidden among others, where T-norm does not see them.
const HIDDEN_PEOPLE: usize = 3;

/// The rate for each of so many independent `chances`, at which any succeeds with `rate`.
pub(crate) fn rate_of_each(rate: f64, chances: usize) -> f64 {
    -((-rate).ln_1p() / chances.max(1) as f64).exp_m1()
}

/// The constants of a model that was tried on several kinds of photo. They apply to the
/// *similarity* cosine + `SCORE_WEIGHT` × score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct OpenSetRule {
    /// The similarity that strangers' pairs reach on the worst kind.
    pub pair: Tail,
    /// The same for the similarity with a person, less `slope` × their consistency.
    pub person: Tail,
    /// The same again after T-norm, among ten people of one kind.
    pub crowd: Tail,
    /// See `person`.
    pub slope: f32,
    /// A lower consistency counts as this. Photos that are years apart are unlike each other, and
    /// yet strangers of those ages are alike.
    pub least_consistency: f32,
    /// Two photos of one person are rarely less similar than this, unless years of growth lie between.
    pub different: f32,
}

/// The upper tail of a distribution, continued as a Gaussian's: linearly in √(−ln rate).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Tail {
    /// The value that one in a hundred exceeds.
    pub hundredth: f32,
    /// The value that one in a thousand exceeds.
    pub thousandth: f32,
}

impl Tail {
    fn exceeded_with(self, rate: f64) -> f32 {
        let [depth, first, second] = [rate, 1e-2, 1e-3].map(|rate| (-rate.ln()).sqrt());
        let steps = ((depth - first) / (second - first)) as f32;
        self.hundredth + steps * (self.thousandth - self.hundredth)
    }
}

impl Likeness {
    /// The score tells a common face from a rare one; the cosine keeps its scale on any kind.
    pub const SCORE_WEIGHT: f32 = 0.02;

    pub fn similarity(self) -> f32 {
        self.cosine + Self::SCORE_WEIGHT * self.score
    }
}

impl OpenSetRule {
    /// The share of the mean cosine with other people that T-norm subtracts.
    const T_NORM: f32 = 0.75;

    pub(crate) fn is_finite(&self) -> bool {
        let tails =
            [self.pair, self.person, self.crowd].map(|tail| tail.hundredth + tail.thousandth);
        (tails.iter().sum::<f32>() + self.slope + self.least_consistency + self.different)
            .is_finite()
    }

    /// What `person` and `crowd` are the tails of.
    pub(crate) fn excesses(&self, evidence: &Evidence) -> [f32; 2] {
        let allowance = self.slope * evidence.consistency.max(self.least_consistency);
        let excess = evidence.pooled.similarity() - allowance;
        [excess, excess - Self::T_NORM * evidence.others]
    }

    /// By how much the similarity clears the bar. One very like photo is enough too, so that an
    /// unusual photo of somebody still counts when they have many.
    pub(crate) fn margin(&self, evidence: &Evidence, exposure: Exposure) -> f32 {
        let Exposure { rate, people, photos } = exposure;
        let bar = |tail: Tail, chances| tail.exceeded_with(rate_of_each(rate, chances));
        let [excess, normalised] = self.excesses(evidence);
        let mut by_person = excess - bar(self.person, people.min(HIDDEN_PEOPLE));
        if people > HIDDEN_PEOPLE {
            by_person = by_person.min(normalised - bar(self.crowd, people));
        }
        let by_pair = evidence.pooled.similarity() - bar(self.pair, people);
        let by_photo = evidence.nearest.similarity() - bar(self.pair, 2 * photos);
        if evidence.consistency < 1.0 { by_person.max(by_pair).max(by_photo) } else { by_pair }
    }
}

/// The rule for a model that was calibrated on its own training people alone, in *distances*:
/// 1 − cosine. Its constants are shares of `reach`, the distance at the calibrated threshold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TransferRule {
    /// The distance that is safe on every kind, as a share of the reach.
    pub safe: f32,
    /// A person allows `base` × reach + `slope` × (1 − consistency).
    pub base: f32,
    pub slope: f32,
    /// Whether the nearest photo is judged, and not the mean.
    pub by_nearest: bool,
}

impl TransferRule {
    const LUCK: f32 = 0.04;
    const CREDIT: f32 = 0.1;

    /// Another enrolled person shows how near a stranger can come, and a face must be nearer than
    /// this. If even they are well within the reach, the kind is one that the model cannot tell
    /// apart, and the margin widens.
    pub fn nearer_than(neighbour: f32, reach: f32) -> f32 {
        neighbour * (neighbour / reach).clamp(0.5, 0.85)
    }

    /// For a person who is typical of a gallery, that evidence can widen the bar too: up to this
    /// share of the neighbour's distance or of the reach, whichever is less.
    pub const TYPICAL: f32 = 0.75;

    /// The fewer dimensions a model really has, the shorter its reach and the worse it transfers.
    pub fn of_trained(reach: f32) -> Self {
        let safe = (0.8 * reach).min(0.42);
        Self { safe, base: safe / 2.0, slope: 0.8 * reach.sqrt(), by_nearest: false }
    }

    /// The cosine that counts, for a person with so many `photos`. A stranger comes nearer to the
    /// nearest of many photos than to that of a few.
    pub fn judged(&self, evidence: &Evidence, photos: usize) -> f32 {
        let luck = Self::LUCK * (photos.clamp(3, 12) as f32 / 3.0).ln();
        if self.by_nearest { evidence.nearest.cosine - luck } else { evidence.pooled.cosine }
    }

    /// What the bar eases by for a person with so many `photos`, up to eight. Without it more photos
    /// would name fewer: the more they vary, the nearer a neighbour comes to one of them by luck. A
    /// stranger's mean cosine with them varies less, which pays for it.
    pub fn credit(&self, evidence: &Evidence, photos: usize) -> f32 {
        let share = if self.by_nearest { 0.0 } else { Self::CREDIT };
        share * (1.0 - evidence.consistency) * (photos.clamp(3, 8) as f32 / 3.0).ln()
    }

    /// By how much the face is nearer than it must be, to a person with so many `photos`. The
    /// reaches are for one person among all, and for one photo among all.
    pub fn margin(
        &self,
        evidence: &Evidence,
        photos: usize,
        [of_person, of_photo]: [f32; 2],
    ) -> f32 {
        let Evidence { pooled, nearest, consistency, .. } = evidence;
        let reach = if self.by_nearest { of_photo } else { of_person };
        let judged = self.judged(evidence, photos) + self.base * reach;
        let safe =
            (pooled.cosine + self.safe * of_person).max(nearest.cosine + self.safe * of_photo);
        safe.max(judged + self.slope * (1.0 - consistency)) - 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_follows_a_gaussian() {
        let tail = Tail { hundredth: 2.326, thousandth: 3.090 };
        for (rate, quantile) in [(1e-2, 2.326), (1e-4, 3.719), (1e-7, 5.199), (0.1, 1.282)] {
            let excess = tail.exceeded_with(rate) - quantile;
            assert!((-1e-3..0.15).contains(&excess), "{rate}: {excess}");
        }
    }

    fn margin(consistency: f32, people: usize, others: f32) -> f32 {
        let tail = |hundredth| Tail { hundredth, thousandth: hundredth + 0.1 };
        let (pair, person, crowd) = (tail(0.5), tail(0.1), tail(0.05));
        let rule =
            OpenSetRule { pair, person, crowd, slope: 0.5, least_consistency: 0.4, different: 0.1 };
        let likeness = Likeness { cosine: 0.3, score: 5.0 };
        let evidence = Evidence { pooled: likeness, nearest: likeness, consistency, others };
        rule.margin(&evidence, Exposure { rate: 0.01, people, photos: people })
    }

    #[test]
    fn the_bar_rises_with_consistency_up_to_that_of_one_photo() {
        for (consistency, expected) in
            [(0.1, 0.1), (0.4, 0.1), (0.7, -0.05), (0.9, -0.1), (1.0, -0.1)]
        {
            assert!((margin(consistency, 1, 0.0) - expected).abs() < 1e-5, "{consistency}");
        }
    }

    #[test]
    fn a_face_that_resembles_everyone_needs_more_and_never_less() {
        assert!((margin(0.4, 10, 0.1) - (0.05 - 0.075)).abs() < 1e-3);
        assert_eq!(margin(0.4, 10, -0.5), margin(0.4, HIDDEN_PEOPLE, 0.0));
    }
}
