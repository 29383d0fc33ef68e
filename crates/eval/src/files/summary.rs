use std::io::{BufRead, Read};
use std::path::Path;

use gaborface_tensor::{Labels, Matrix};

use super::error::{FileError, FormatError, with_file};
use super::{bee, bob, text};
use crate::{Bands, Cmc, Comparisons, EvalError, Histograms, MASK_UNUSED, OperatingPoint, Roc};

const BINS: usize = 60;

/// The usual figures of a score file, and the curves behind them.
///
/// A score of −∞ counts in every total and is never accepted. One of NaN is a failure to acquire: as in
/// Bob and ISO/IEC 19795 it is left out of the verification rates, though in a search it is a miss.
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
    /// The intervals of the figures and the curves.
    pub bands: Bands,
    /// Whether the intervals are resampled by person. If the file names nobody they are by score,
    /// and too narrow where one person gave many scores.
    pub by_person: bool,
    /// The lines of presentation attacks, which are left out.
    pub attacks: usize,
    /// The genuine and the impostor scores that are NaN.
    pub not_acquired: [usize; 2],
    /// The equal error rate if those count as rejections.
    pub eer_with_failures: f64,
}

impl Summary {
    /// Evaluates a BEE matrix with its `mask`, or one of Bob's lists without. The content tells
    /// which it is. `distances` says that lower means more alike; scores and thresholds are then
    /// negated. In a matrix, the lowest `f32` is how OpenBR writes NaN.
    pub fn of_file(scores: &Path, mask: Option<&Path>, distances: bool) -> Result<Self, FileError> {
        let entries = mask.map(bee::load_mask).transpose()?;
        let summary =
            with_file(scores, |mut file| match (bee::recognises(file.fill_buf()?), entries) {
                (true, entries) => {
                    let scores = bee::read_scores(file, distances)?;
                    Ok(Self::of_matrix(scores, entries.ok_or(FormatError::MaskNeeded)?)?)
                }
                (false, None) => {
                    let list = bob::read(&whole(file)?, distances)?;
                    Ok(Self::of_list(list)?)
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

    /// Evaluates a file of `genuine` scores and one of `impostor` scores, as pyeer has them: the last
    /// field of each line is a score.
    pub fn of_two_files(
        genuine: &Path,
        impostor: &Path,
        distances: bool,
    ) -> Result<Self, FileError> {
        let scores = with_file(impostor, |file| text::last_column(&whole(file)?, distances))?;
        Self::against(genuine, scores, distances)
    }

    /// The same with pyeer's `histogram` of whole scores: its lines count the impostors that scored
    /// 0, 1, 2 and so on, up to 20 million in all.
    pub fn of_histogram(
        genuine: &Path,
        histogram: &Path,
        distances: bool,
    ) -> Result<Self, FileError> {
        let scores = with_file(histogram, |file| text::counted(&whole(file)?, distances))?;
        Self::against(genuine, scores, distances)
    }

    fn against(genuine: &Path, impostor: Vec<f32>, distances: bool) -> Result<Self, FileError> {
        let own = with_file(genuine, |file| text::last_column(&whole(file)?, distances))?;
        let mut list = bob::ScoreList::default();
        for (scores, is_genuine) in [(own, true), (impostor, false)] {
            scores.into_iter().for_each(|score| list.push_anonymous(is_genuine, score));
        }
        Self::of_list(list).map_err(|cause| FileError { path: genuine.into(), cause: cause.into() })
    }

    /// The genuine and the impostor scores that are −∞.
    pub fn rejected_outright(&self) -> [usize; 2] {
        let acquired = |counts: &[u64]| counts.iter().sum::<u64>() as usize;
        [
            self.roc.genuine_count() - acquired(&self.histograms.genuine),
            self.roc.impostor_count() - acquired(&self.histograms.impostor),
        ]
    }

    /// Whether impostors mostly outscore genuine pairs, failures aside, as when distances are taken
    /// for similarities.
    pub fn is_reversed(&self) -> bool {
        let [genuine, impostor] = self.rejected_outright();
        let genuine = 1.0 - genuine as f64 / self.roc.genuine_count() as f64;
        let impostor = impostor as f64 / self.roc.impostor_count() as f64;
        // The area that chance gives: a failed impostor loses to any genuine score.
        self.auc < genuine * (1.0 + impostor) / 2.0 - 1e-9
    }

    fn of_matrix(mut scores: Matrix, mut mask: Matrix<u8>) -> Result<Self, EvalError> {
        let mut failed = Vec::new();
        for (at, (score, &byte)) in
            scores.as_mut_slice().iter_mut().zip(mask.as_slice()).enumerate()
        {
            if byte != MASK_UNUSED && (score.is_nan() || *score == f32::MIN) {
                *score = f32::NEG_INFINITY;
                failed.push(at);
            }
        }
        let measure = |mask: &Matrix<u8>| {
            let pairs = Comparisons::from_mask(scores.view(), mask.view())?;
            let roc = pairs.roc()?;
            let cmc = Cmc::of_contested(pairs.searches()?, scores.cols()).ok();
            let bands = Bands::of_matrices(&roc, &[(&pairs, people(&pairs))], true)?;
            Self::new(roc, cmc, pairs.histograms(BINS)?, bands)
        };
        let all = measure(&mask)?;
        failed.iter().for_each(|&at| mask.as_mut_slice()[at] = MASK_UNUSED);
        Ok(if failed.is_empty() { all } else { all.verified_as(measure(&mask)?) })
    }

    fn of_list(list: bob::ScoreList) -> Result<Self, EvalError> {
        let all = Self::of_entries(&list)?;
        Ok(match list.into_acquired() {
            Some(acquired) => all.verified_as(Self::of_entries(&acquired)?),
            None => all,
        })
    }

    /// These searches, with the verification of the same scores less those that were not `acquired`.
    fn verified_as(self, acquired: Self) -> Self {
        let not_acquired = [Roc::genuine_count, Roc::impostor_count]
            .map(|count| count(&self.roc) - count(&acquired.roc));
        let bands = Bands { roc: acquired.bands.roc, ..self.bands };
        Self {
            rank1: self.rank1,
            cmc: self.cmc,
            bands,
            not_acquired,
            eer_with_failures: self.eer,
            ..acquired
        }
    }

    fn of_entries(list: &bob::ScoreList) -> Result<Self, EvalError> {
        let (genuine, impostor) = (list.genuine(), list.impostor());
        let histograms = Histograms::new(&genuine, &impostor, BINS)?;
        let roc = Roc::new(&genuine, &impostor)?;
        drop((genuine, impostor));
        let bands = list.bands(&roc)?;
        let summary = Self::new(roc, list.cmc().ok(), histograms, bands)?;
        Ok(Self { by_person: list.names_people(), attacks: list.attacks(), ..summary })
    }

    fn new(
        roc: Roc,
        cmc: Option<Cmc>,
        histograms: Histograms,
        bands: Bands,
    ) -> Result<Self, EvalError> {
        let eer = roc.eer();
        Ok(Self {
            eer,
            auc: roc.auc(),
            rank1: cmc.as_ref().map(Cmc::rank1),
            vr_at_0_001: roc.at_far(0.001)?,
            vr_at_0_01: roc.at_far(0.01)?,
            roc,
            cmc,
            histograms,
            bands,
            by_person: true,
            attacks: 0,
            not_acquired: [0; 2],
            eer_with_failures: eer,
        })
    }
}

fn whole(mut file: impl Read) -> Result<Vec<u8>, FormatError> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The person of each row of a masked matrix: probes that share a first genuine column are one.
fn people(pairs: &Comparisons<'_>) -> Vec<usize> {
    let person = |row: usize| {
        let mut first = None;
        pairs.visit_genuine(row, |col| _ = first.get_or_insert(col));
        first.unwrap_or(pairs.scores.cols() + row)
    };
    Labels::new((0..pairs.scores.rows()).map(person)).ids().to_vec()
}
