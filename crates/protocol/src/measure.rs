//! From a protocol's matrices of scores, one for each trial, to its figures and curves.

use gaborface::Matrix;
use gaborface_eval::{
    Bands, Bootstrap, Cmc, EvalError, Histograms, Interval, MASK_GENUINE, MASK_UNUSED, Roc,
};

use crate::{Error, Metric, Protocol, Result, Role, Test, Trial};

const BINS: usize = 60;

/// Two samples, and their score.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pair {
    /// The probe's sample.
    pub probe: usize,
    /// The gallery face's sample.
    pub gallery: usize,
    /// How alike they are.
    pub score: f32,
    /// Whether they show one person.
    pub same: bool,
}

/// Whether each probe or pair that a rate counts came out right, and whose it is.
#[derive(Debug, Clone, Default)]
pub struct Outcomes {
    /// Right or wrong, in an order that depends on the protocol alone.
    pub hits: Vec<bool>,
    /// The person of each probe.
    pub people: Vec<usize>,
}

/// A figure's value, and how sure it is.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    /// A fraction.
    pub rate: f64,
    /// Its 95% interval, resampled by person.
    pub interval: Interval,
    /// The standard error over folds, where the protocol asks for it.
    pub standard_error: Option<f64>,
}

/// What the plots of one test show, pooled over trials.
pub struct Curves {
    /// Verification.
    pub roc: Roc,
    /// The scores.
    pub histograms: Histograms,
    /// The identification rate at each rank, if the test has rank 1 as a figure.
    pub cmc: Vec<f64>,
    /// The confidence bands, and the open-set curve if the test has such a figure.
    pub bands: Bands,
}

impl Outcomes {
    /// The share that came out right.
    pub fn rate(&self) -> f64 {
        share_right(&self.hits)
    }
}

fn share_right(hits: &[bool]) -> f64 {
    hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64
}

/// One matrix for each of a protocol's trials.
#[derive(Clone, Copy)]
pub struct Scored<'a> {
    /// The protocol.
    pub protocol: &'a Protocol,
    /// The matrices.
    pub scores: &'a [Matrix],
}

impl Scored<'_> {
    /// Visits the pairs of `test` in one trial, row by row.
    pub(crate) fn visit_pairs(
        self,
        (trial, scores): (&Trial, &Matrix),
        test: &Test,
        mut visit: impl FnMut(Pair),
    ) -> Result<(), EvalError> {
        let mask = self.protocol.comparisons(trial, test, scores)?.to_mask();
        for ((bytes, scores), &probe) in mask.iter_rows().zip(scores.iter_rows()).zip(&trial.probes)
        {
            for ((&byte, &score), &gallery) in bytes.iter().zip(scores).zip(&trial.gallery) {
                if byte != MASK_UNUSED {
                    visit(Pair { probe, gallery, score, same: byte == MASK_GENUINE });
                }
            }
        }
        Ok(())
    }

    /// What `metric` counts in `test`, over all tested trials. For the equal error rate, those are
    /// the genuine pairs that are accepted at its threshold.
    pub fn outcomes(self, test: &Test, metric: Metric) -> Result<Outcomes, EvalError> {
        let (people, mut all) = (self.protocol.people(), Outcomes::default());
        let mut record = |probe: usize, hit| {
            all.hits.push(hit);
            all.people.push(people.ids()[probe]);
        };
        for (trial, scores) in self.protocol.tested(test, self.scores) {
            let comparisons = self.protocol.comparisons(trial, test, scores)?;
            match metric {
                Metric::Rank1 => {
                    for (row, rank) in comparisons.cmc()?.ranks() {
                        record(trial.probes[row], rank == Some(1));
                    }
                }
                Metric::OpenSetAt(fpir) => {
                    for (row, hit) in comparisons.open_set()?.hits(fpir)? {
                        record(trial.probes[row], hit);
                    }
                }
                Metric::VerificationAt(_) | Metric::EqualError => {
                    let roc = comparisons.roc()?;
                    let far =
                        if let Metric::VerificationAt(far) = metric { far } else { roc.eer() };
                    let threshold = roc.at_far(far)?.threshold;
                    self.visit_pairs((trial, scores), test, |pair| {
                        if pair.same {
                            record(pair.probe, pair.score >= threshold);
                        }
                    })?;
                }
                Metric::Accuracy => {
                    let threshold = self.threshold(trial)?;
                    self.visit_pairs((trial, scores), test, |pair| {
                        // A failure is wrong even where the right answer is "different".
                        let is_right = (pair.score >= threshold) == pair.same;
                        record(pair.probe, is_right && pair.score.is_finite());
                    })?;
                }
            }
        }
        Ok(all)
    }

    /// The outcomes of each figure that studies report.
    pub fn studied(self) -> Result<Vec<Outcomes>, EvalError> {
        let figures = self.protocol.studied().into_iter();
        figures.map(|(test, figure)| self.outcomes(test, figure.metric)).collect()
    }

    /// The point of equal error on the pairs that `tested` names. On a few hundred pairs it is
    /// steadier than the most accurate threshold.
    fn threshold(self, tested: &Trial) -> Result<f32, EvalError> {
        let Role::Decided { trial, pairs } = &tested.role else {
            return Err(EvalError::NoGenuine);
        };
        let (scores, trial) = (&self.scores[*trial], &self.protocol.trials[*trial]);
        let person = |sample: usize| &self.protocol.samples[sample].label;
        let of_kind = |same: bool| -> Vec<f32> {
            let is_same =
                |place: usize| person(trial.probes[place]) == person(trial.gallery[place]);
            let places = pairs.clone().filter(|&place| is_same(place) == same);
            places.map(|place| scores[(place, place)]).collect()
        };
        let roc = Roc::new(&of_kind(true), &of_kind(false))?;
        Ok(roc.at_far(roc.eer())?.threshold)
    }

    /// The figures of `test`, in order, each with its outcomes; and its curves.
    pub fn measure(self, test: &Test) -> Result<(Vec<(Estimate, Outcomes)>, Curves)> {
        let measure = || {
            let curves = self.curves(test)?;
            let figures = test.figures.iter().map(|figure| {
                let outcomes = self.outcomes(test, figure.metric)?;
                Ok((self.estimate(test, figure.metric, &curves, &outcomes)?, outcomes))
            });
            Ok((figures.collect::<Result<_, EvalError>>()?, curves))
        };
        measure().map_err(|cause| Error::Measure { test: test.name.clone(), cause })
    }

    fn estimate(
        self,
        test: &Test,
        metric: Metric,
        curves: &Curves,
        outcomes: &Outcomes,
    ) -> Result<Estimate, EvalError> {
        let tested: Vec<_> = self.protocol.tested(test, self.scores).collect();
        let plain = |rate, interval| Ok(Estimate { rate, interval, standard_error: None });
        if metric == Metric::EqualError {
            return plain(curves.roc.eer(), curves.bands.roc.eer);
        }
        if let (Metric::VerificationAt(far), &[(trial, scores)]) = (metric, &tested[..]) {
            let comparisons = self.protocol.comparisons(trial, test, scores)?;
            return plain(outcomes.rate(), comparisons.vr_interval(far, Bootstrap::default())?);
        }
        let interval = Bootstrap::default().share_interval(&outcomes.hits, &outcomes.people)?;
        let standard_error = (metric == Metric::Accuracy).then(|| {
            let folds = outcomes.hits.chunks(outcomes.hits.len() / tested.len());
            let (mean, count) = (outcomes.rate(), tested.len() as f64);
            let squares: f64 = folds.map(|fold| (share_right(fold) - mean).powi(2)).sum();
            (squares / (count - 1.0) / count).sqrt()
        });
        Ok(Estimate { rate: outcomes.rate(), interval, standard_error })
    }

    fn curves(self, test: &Test) -> Result<Curves, EvalError> {
        let tested = self.protocol.tested(test, self.scores);
        let each =
            tested.clone().map(|(trial, scores)| self.protocol.comparisons(trial, test, scores));
        let each = each.collect::<Result<Vec<_>, _>>()?;
        let (roc, histograms) = if let [only] = &each[..] {
            (only.roc()?, only.histograms(BINS)?)
        } else {
            let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
            for trial in tested.clone() {
                self.visit_pairs(trial, test, |pair| {
                    if pair.same { &mut genuine } else { &mut impostor }.push(pair.score);
                })?;
            }
            (Roc::new(&genuine, &impostor)?, Histograms::new(&genuine, &impostor, BINS)?)
        };
        let metrics = || test.figures.iter().map(|figure| figure.metric);
        let ranks = metrics().any(|metric| metric == Metric::Rank1);
        let is_open = metrics().any(|metric| matches!(metric, Metric::OpenSetAt(_)));
        let people = self.protocol.people();
        let rows =
            tested.map(|(trial, _)| trial.probes.iter().map(|&at| people.ids()[at]).collect());
        let mut bands =
            Bands::of_matrices(&roc, &Vec::from_iter(each.iter().zip(rows)), ranks || is_open)?;
        bands.open_set.take_if(|_| !is_open);
        let cmcs = each.iter().filter(|_| ranks).map(|comparisons| comparisons.cmc());
        Ok(Curves { roc, histograms, cmc: pooled(&cmcs.collect::<Result<Vec<_>, _>>()?), bands })
    }
}

/// The rate at each rank over the probes of all `cmcs`, whose galleries may differ in size.
fn pooled(cmcs: &[Cmc]) -> Vec<f64> {
    let probes: usize = cmcs.iter().map(|cmc| cmc.ranks().len()).sum();
    let at = |place: usize| {
        let hits =
            |cmc: &Cmc| cmc.rates()[place.min(cmc.rates().len() - 1)] * cmc.ranks().len() as f64;
        cmcs.iter().map(hits).sum::<f64>() / probes as f64
    };
    (0..cmcs.iter().map(|cmc| cmc.rates().len()).max().unwrap_or(0)).map(at).collect()
}
