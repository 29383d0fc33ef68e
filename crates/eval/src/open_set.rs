use crate::scores::{accepted, share};
use crate::{Comparisons, EvalError, OperatingPoint, Roc};

/// Open-set identification: a probe gets the name of its best match if that reaches the
/// threshold, and some probes are strangers. All rates are per probe.
#[derive(Debug, Clone, PartialEq)]
pub struct OpenSet {
    /// For each probe of an enrolled person, its best score, or −∞ if that names someone else.
    enrolled: Vec<f32>,
    /// For each stranger's probe, its best score.
    strangers: Vec<f32>,
}

/// What an open-set search achieves at one threshold.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OpenSetRates {
    /// The share of enrolled people's probes that get the right name; `None` if there are none.
    pub identified: Option<f64>,
    /// The share of strangers' probes that get a name.
    pub false_alarms: f64,
}

impl OpenSet {
    /// The rates at `threshold`.
    pub fn at_threshold(&self, threshold: f32) -> OpenSetRates {
        let named = |best: &[f32]| {
            share(best.iter().filter(|&&score| accepted(score, threshold)).count(), best.len())
        };
        OpenSetRates {
            identified: (!self.enrolled.is_empty()).then(|| named(&self.enrolled)),
            false_alarms: named(&self.strangers),
        }
    }

    /// The best detection and identification rate with at most the share `rate` of false alarms.
    pub fn at_false_alarm_rate(&self, rate: f64) -> Result<OperatingPoint, EvalError> {
        Roc::new(&self.enrolled, &self.strangers)?.at_far(rate)
    }
}

impl Comparisons<'_> {
    /// The open-set test in which probes with no genuine pair are the strangers.
    pub fn open_set(&self) -> Result<OpenSet, EvalError> {
        let (mut enrolled, mut strangers) = (Vec::new(), Vec::new());
        for search in self.searches()? {
            match search.genuine {
                Some(score) if search.rivals == 0 => enrolled.push(score),
                Some(_) => enrolled.push(f32::NEG_INFINITY),
                None => strangers.extend(search.impostor),
            }
        }
        if strangers.is_empty() {
            return Err(EvalError::NoStrangers);
        }
        Ok(OpenSet { enrolled, strangers })
    }
}
