use crate::scores::accepted;
use crate::{Comparisons, EvalError, OperatingPoint, Roc};

/// Open-set identification: a probe gets the name of its best match if that reaches the
/// threshold, and some probes are strangers. All rates are per probe. The share of strangers' probes
/// that get a name is the false positive identification rate, FPIR.
#[derive(Debug, Clone, PartialEq)]
pub struct OpenSet {
    /// The row of each probe of an enrolled person.
    rows: Vec<usize>,
    /// For each of those, its best score, or −∞ if that names someone else.
    enrolled: Vec<f32>,
    /// For each stranger's probe, its best score.
    strangers: Vec<f32>,
}

impl OpenSet {
    /// The best detection and identification rate at an FPIR of at most `fpir`.
    pub fn at_fpir(&self, fpir: f64) -> Result<OperatingPoint, EvalError> {
        Roc::new(&self.enrolled, &self.strangers)?.at_far(fpir)
    }

    /// The row of each probe of an enrolled person, and whether it gets the right name at `fpir`.
    pub fn hits(&self, fpir: f64) -> Result<Vec<(usize, bool)>, EvalError> {
        let threshold = self.at_fpir(fpir)?.threshold;
        let named = self.enrolled.iter().map(|&score| accepted(score, threshold));
        Ok(self.rows.iter().copied().zip(named).collect())
    }
}

impl Comparisons<'_> {
    /// The open-set test in which probes with no genuine pair are the strangers.
    pub fn open_set(&self) -> Result<OpenSet, EvalError> {
        let (mut rows, mut enrolled, mut strangers) = (Vec::new(), Vec::new(), Vec::new());
        for search in self.searches()? {
            if search.genuine.is_none() {
                strangers.extend(search.impostor);
                continue;
            }
            rows.push(search.probe);
            enrolled.push(search.naming_score());
        }
        if strangers.is_empty() {
            return Err(EvalError::NoStrangers);
        }
        Ok(OpenSet { rows, enrolled, strangers })
    }
}
