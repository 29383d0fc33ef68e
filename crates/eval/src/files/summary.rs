use std::io::{BufRead, Read};
use std::path::Path;

use super::error::{FileError, FormatError, with_file};
use super::{bee, bob};
use crate::{Cmc, Comparisons, EvalError, Histograms, OperatingPoint, Roc};

const BINS: usize = 60;

/// The usual figures of a score file, and the curves behind them.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    /// The equal error rate.
    pub eer: f64,
    /// The area under the ROC.
    pub auc: f64,
    /// The rank-1 rate, where there is a [`cmc`](Self::cmc).
    pub rank1: Option<f64>,
    /// Verification at 0.1% false accepts.
    pub vr_at_0_001: OperatingPoint,
    /// Verification at 1% false accepts.
    pub vr_at_0_01: OperatingPoint,
    /// The whole ROC.
    pub roc: Roc,
    /// The CMC of the probes that have both genuine and impostor scores, if any do.
    pub cmc: Option<Cmc>,
    /// The scores in 60 bins.
    pub histograms: Histograms,
}

impl Summary {
    /// Evaluates a BEE matrix with its `mask`, or one of Bob's lists without. The content tells
    /// which it is. `distances` says that lower means more alike; scores and thresholds are then
    /// negated.
    pub fn of_file(scores: &Path, mask: Option<&Path>, distances: bool) -> Result<Self, FileError> {
        let entries = mask.map(bee::load_mask).transpose()?;
        let summary =
            with_file(scores, |mut file| match (bee::recognises(file.fill_buf()?), entries) {
                (true, entries) => {
                    let scores = bee::read_scores(file, distances)?;
                    let entries = entries.ok_or(FormatError::MaskNeeded)?;
                    let pairs = Comparisons::from_mask(scores.view(), entries.view())?;
                    let roc = pairs.roc()?;
                    let cmc = Cmc::of_contested(pairs.searches()?, scores.cols()).ok();
                    Ok(Self::new(roc, cmc, pairs.histograms(BINS)?)?)
                }
                (false, None) => {
                    let mut bytes = Vec::new();
                    file.read_to_end(&mut bytes)?;
                    let list = bob::read(&bytes, distances)?;
                    drop(bytes);
                    let (genuine, impostor) = (list.genuine(), list.impostor());
                    let histograms = Histograms::new(&genuine, &impostor, BINS)?;
                    Ok(Self::new(Roc::new(&genuine, &impostor)?, list.cmc().ok(), histograms)?)
                }
                (false, Some(_)) => Err(FormatError::MaskUnwanted),
            });
        summary.map_err(|error| match (&error.cause, mask) {
            (FormatError::Eval(cause), Some(mask)) if *cause != EvalError::NotANumber => {
                FileError { path: mask.into(), ..error }
            }
            _ => error,
        })
    }

    fn new(roc: Roc, cmc: Option<Cmc>, histograms: Histograms) -> Result<Self, EvalError> {
        Ok(Self {
            eer: roc.eer(),
            auc: roc.auc(),
            rank1: cmc.as_ref().map(Cmc::rank1),
            vr_at_0_001: roc.at_far(0.001)?,
            vr_at_0_01: roc.at_far(0.01)?,
            roc,
            cmc,
            histograms,
        })
    }
}
