//! Whether two groups show one person. The constants were chosen on the development people.

use gaborface_fusion::CohortStats;

use super::group::{Group, Traits};
use crate::error::Result;
use crate::index::Route;
use crate::model::Model;
use crate::open_set::{Evidence, Exposure, Likeness, OpenSetRule};
use crate::templates::Templates;

pub(super) const USUAL_RATE: f64 = 0.003;

/// The crowding at which the rule's own bar holds, and the least that counts, as shares of its bar
/// for two faces. The bar moves by `CROWDING_WEIGHT` of the difference.
const USUAL_CROWDING: f32 = 0.58;
const LEAST_CROWDING: f32 = 0.41;
const CROWDING_WEIGHT: f32 = 0.5;

/// Two groups of several faces must be at least this share as like each other as the looser is like
/// itself. Otherwise one sitting's strangers would chain, each merge lowering the next one's bar.
const OF_CONSISTENCY: f32 = 0.7;

/// Under a model with no rule, two groups must be within this share of their distance to strangers,
/// or of the model's safe distance where the album shows no strangers.
const OF_STRANGERS_DISTANCE: f32 = 0.7;
const OF_SAFE_DISTANCE: f32 = 0.8;

/// How a model judges two groups.
pub(super) struct Linkage<'a> {
    pub model: &'a Model,
    rule: Option<&'a OpenSetRule>,
    /// The model's threshold on the kind that it was calibrated on.
    calibrated: f32,
    exposure: Exposure,
    /// The similarity that the rule asks of two faces, at the usual rate.
    unit: f32,
}

impl<'a> Linkage<'a> {
    /// The model's rule was measured on faces with landmarks.
    pub fn new(model: &'a Model, route: Route, rate: f64) -> Result<Self> {
        let rule = model.open_set_rule().filter(|_| route == Route::Landmarks);
        let exposure = |rate| Exposure { rate, people: 1, photos: 1 };
        let nothing = evidence(Likeness { cosine: 0.0, score: 0.0 }, 1.0);
        Ok(Self {
            model,
            rule,
            calibrated: model.threshold(rate, 1)?.score,
            exposure: exposure(rate),
            unit: rule.map_or(0.0, |rule| -rule.margin(&nothing, exposure(USUAL_RATE))),
        })
    }

    /// Whether two templates with this `score` could join their groups.
    pub fn may_link(&self, score: f32) -> bool {
        self.rule.is_some() || score >= self.calibrated
    }

    /// The measure of crowding.
    pub fn closeness(&self, likeness: Likeness) -> f32 {
        self.rule.map_or(likeness.cosine, |_| likeness.similarity())
    }

    /// A face's traits, with the crowding that is assumed until the album shows more.
    pub fn traits(&self, templates: &Templates, face: usize) -> Traits {
        let reach = self.model.encoder().scale(&templates.rows, face).reach(self.calibrated);
        let crowding = match self.rule {
            Some(_) => USUAL_CROWDING * self.unit,
            None => {
                let safe = self.model.transfer_rule(reach).safe * reach;
                1.0 - OF_SAFE_DISTANCE * safe / OF_STRANGERS_DISTANCE
            }
        };
        Traits { cohort: templates.cohort(face).unwrap_or([0.0, 1.0]), reach, crowding }
    }

    /// By how much two groups clear the bar, given the inner `product` of their sums.
    pub fn margin(&self, a: &Group, b: &Group, product: f32) -> f32 {
        let cosine = product / (a.count() * b.count());
        let (have_several, looser) =
            (a.faces.len().min(b.faces.len()) > 1, a.consistency().min(b.consistency()));
        if have_several && cosine < OF_CONSISTENCY * looser {
            return f32::MIN;
        }
        // The larger group is the enrolled person, or else the one that asks for more.
        let sizes = [a, b].map(|group| (group.faces.len(), group.consistency()));
        let (_, consistency) = if sizes[0] > sizes[1] { sizes[0] } else { sizes[1] };
        let crowding = a.traits.crowding.midpoint(b.traits.crowding);
        let Some(rule) = self.rule else {
            let reach = a.traits.reach.min(b.traits.reach);
            let evidence = evidence(Likeness { cosine, score: 0.0 }, consistency);
            let by_model = self.model.transfer_rule(reach).margin(&evidence, 1, [reach; 2]);
            let allowed = reach.min(OF_STRANGERS_DISTANCE * (1.0 - crowding));
            return by_model.min(allowed - (1.0 - cosine));
        };
        let [first, second] = [a, b].map(|group| CohortStats::try_from(group.traits.cohort));
        let (Ok(first), Ok(second)) = (first, second) else { return f32::MIN };
        let score = first.normalise(second, product / (a.length() * b.length()));
        let excess = crowding.max(LEAST_CROWDING * self.unit) - USUAL_CROWDING * self.unit;
        rule.margin(&evidence(Likeness { cosine, score }, consistency), self.exposure)
            - CROWDING_WEIGHT * excess
    }
}

fn evidence(likeness: Likeness, consistency: f32) -> Evidence {
    Evidence { pooled: likeness, nearest: likeness, consistency, others: 0.0 }
}
