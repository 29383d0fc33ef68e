//! Whether two faces show one person.

use crate::calibration::{Basis, Threshold};
use crate::error::{Refusal, Result};
use crate::index::{Index, Route, SearchParams};
use crate::model::Model;
use crate::open_set::{Evidence, Exposure};
use crate::portrait::Portrait;
use crate::templates::Templates;

/// Where nothing was measured, a cosine this far below the built-in threshold means two people.
const UNMEASURED_GAP: f32 = 0.3;

/// What a comparison of two faces shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Strangers are this alike no more often than the false-match rate.
    Same,
    /// One person's photos are rarely this unlike.
    Different,
    /// It could be either.
    Unsure,
}

/// The outcome of [`Model::verify`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Verification {
    /// The decision.
    pub verdict: Verdict,
    /// Higher means more alike.
    pub score: f32,
    /// The score that these two faces need to count as one person.
    pub threshold: Threshold,
    /// Whether the threshold holds on any kind of photo, and not only on photos like those that the
    /// model was trained on.
    pub holds_on_any_kind: bool,
}

impl Model {
    /// Compares two faces. Strangers are called the same with probability `false_match_rate`.
    pub fn verify(
        &self,
        first: &Portrait,
        second: &Portrait,
        false_match_rate: f64,
    ) -> Result<Verification, Refusal> {
        let route = Route::of(first);
        Route::of(second).check_among(&[route])?;
        let both = self.templates([first, second])?;
        let [first, second] = [0, 1].map(|face| both.select(&[face]));
        Ok(self.verify_templates(&first, &second, route, false_match_rate)?[0])
    }

    /// Compares each of `probes` with one `reference` template. All came by this `route`.
    pub fn verify_templates(
        &self,
        probes: &Templates,
        reference: &Templates,
        route: Route,
        false_match_rate: f64,
    ) -> Result<Vec<Verification>> {
        let params = SearchParams { false_alarm_rate: false_match_rate, top: 1 };
        let any_kind = Index::of_templates(self, &[""], reference, &[route], params)?.threshold();
        let own_kind = self.threshold(false_match_rate, 1)?;
        let rule = self.open_set_rule().filter(|_| route == Route::Landmarks);
        let trusts_own_kind = own_kind.basis != Basis::BuiltIn && !self.is_general();
        let floor = match own_kind.basis {
            Basis::BuiltIn => self.threshold(0.01, 1)?.score - UNMEASURED_GAP,
            _ => self.threshold(0.5, 1)?.score,
        };
        let scale = self.encoder().scale(&reference.rows, 0);
        let exposure = Exposure { rate: false_match_rate, people: 1, photos: 1 };
        let verify = |(_, evidence): (usize, Evidence)| {
            let score = evidence.nearest.score;
            let by_rule =
                rule.map(|rule| score - scale.of_similarity(rule.margin(&evidence, exposure)));
            let threshold = match (by_rule, trusts_own_kind) {
                (Some(by_rule), true) => by_rule.min(own_kind.score),
                (None, true) => own_kind.score,
                (_, false) => by_rule.unwrap_or(any_kind.score),
            };
            let is_different =
                rule.map_or(score < floor, |rule| evidence.nearest.similarity() < rule.different);
            let verdict = match (score >= threshold, is_different) {
                (true, _) => Verdict::Same,
                (false, true) => Verdict::Different,
                (false, false) => Verdict::Unsure,
            };
            let threshold = Threshold { score: threshold, ..own_kind };
            Verification { verdict, score, threshold, holds_on_any_kind: !trusts_own_kind }
        };
        Ok(self.evidence(probes, reference, None)?.into_iter().map(verify).collect())
    }
}
