//! The standard plots of an evaluation.

use gaborface_eval::{Bands, Cmc, Histograms, Interval, Roc, RocBand};

use crate::plot::Style;
use crate::{Axis, Plot};

/// Where the ROC's axis ends, however many impostors there are.
const LEAST_FAR: f64 = 1e-5;
/// The least rise that a ROC shows.
const LEAST_STEP: f64 = 0.002;
/// The last rank that a CMC shows.
const LAST_RANK: usize = Bands::LAST_RANK;

/// The curves of one of the systems that a plot compares.
#[derive(Debug, Clone, Copy)]
pub struct System<'a> {
    /// Its name in the legend.
    pub name: &'a str,
    /// Verification.
    pub roc: &'a Roc,
    /// The identification rate at each rank, or nothing.
    pub cmc: &'a [f64],
    /// The confidence bands, and any open-set curve.
    pub bands: &'a Bands,
}

impl Plot {
    /// Named ROC curves, with the false accept rate on a log axis down to 0.001%.
    pub fn roc<'a>(
        title: impl Into<String>,
        curves: impl IntoIterator<Item = (impl Into<String>, &'a Roc)>,
    ) -> Self {
        let plot = Self::new(
            title,
            Axis::percent("False accept rate").log(),
            Axis::percent("Verification rate"),
        );
        curves.into_iter().fold(plot, |plot, (name, roc)| {
            plot.series(name, Style::Curve, staircase(roc, |_| LEAST_STEP))
        })
    }

    /// Named CMC curves, up to rank 50.
    pub fn cmc<'a>(
        title: impl Into<String>,
        curves: impl IntoIterator<Item = (impl Into<String>, &'a Cmc)>,
    ) -> Self {
        let plot = Self::new(title, Axis::count("Rank"), Axis::percent("Identification rate"));
        curves.into_iter().fold(plot, |plot, (name, cmc)| {
            plot.line(
                name,
                (1..=LAST_RANK).map(|rank| rank as f64).zip(cmc.rates().iter().copied()),
            )
        })
    }

    /// The ROC of each system, with its band.
    pub fn verification(title: impl Into<String>, systems: &[System<'_>]) -> Self {
        let plot = Self::new(
            title,
            Axis::percent("False match rate").log(),
            Axis::percent("Verification rate"),
        );
        systems.iter().fold(plot, |plot, one| plot.banded(one.name, one.roc, &one.bands.roc))
    }

    /// The detection error trade-off (DET) of each system, with its band: both error rates on the
    /// normal deviate scale, up to a false match rate of 50%.
    pub fn det(title: impl Into<String>, systems: &[System<'_>]) -> Self {
        let plot = Self::new(
            title,
            Axis::probit("False match rate"),
            Axis::probit("False non-match rate"),
        );
        systems.iter().fold(plot, |plot, System { name, roc, bands, .. }| {
            let mut steps = staircase(roc, |rate| 0.02 * rate.min(1.0 - rate));
            steps.retain(|&(far, _)| far <= 0.5);
            steps.extend(steps.last().map(|&(_, rate)| (0.5, rate)));
            let misses = |(far, at): (f64, Interval)| {
                (far, Interval { low: 1.0 - at.high, high: 1.0 - at.low })
            };
            let band = measurable(roc, &bands.roc).filter(|&(far, _)| far <= 0.5).map(misses);
            let points = steps.into_iter().map(|(far, rate)| (far, 1.0 - rate));
            plot.series(*name, Style::Curve, points).band(band)
        })
    }

    /// The CMC of each system that has one, with its band; `None` if none has.
    pub fn identification(title: impl Into<String>, systems: &[System<'_>]) -> Option<Self> {
        let mut plot = Self::new(title, Axis::count("Rank"), Axis::percent("Identification rate"));
        for System { name, cmc, bands, .. } in systems.iter().filter(|one| !one.cmc.is_empty()) {
            let ranks = (1..=LAST_RANK.min(cmc.len())).map(|rank| rank as f64);
            plot = plot.line(*name, ranks.clone().zip(cmc.iter().copied()));
            plot = plot.band(ranks.zip(bands.cmc.iter().copied()));
        }
        (!plot.series.is_empty()).then_some(plot)
    }

    /// The open-set curve of each system that has one, with its band; `None` if none has.
    pub fn open_set(title: impl Into<String>, systems: &[System<'_>]) -> Option<Self> {
        let fpir = Axis::percent("False positive identification rate").log();
        let mut plot = Self::new(title, fpir, Axis::percent("Detection and identification rate"));
        for one in systems {
            if let Some((roc, band)) = &one.bands.open_set {
                plot = plot.banded(one.name, roc, band);
            }
        }
        (!plot.series.is_empty()).then_some(plot)
    }

    fn banded(self, name: &str, roc: &Roc, band: &RocBand) -> Self {
        self.series(name, Style::Curve, staircase(roc, |_| LEAST_STEP)).band(measurable(roc, band))
    }

    /// Genuine and impostor scores, each as shares of its own total.
    pub fn histograms(title: impl Into<String>, histograms: &Histograms) -> Self {
        let (low, high) = histograms.range.clone().into_inner();
        let outline = |counts: &[u64]| {
            let total = counts.iter().sum::<u64>().max(1) as f64;
            let edge = |bin: usize| low + (high - low) * bin as f64 / counts.len() as f64;
            let top = |(bin, &count): (usize, &u64)| {
                [bin, bin + 1].map(|at| (edge(at), count as f64 / total))
            };
            let tops = counts.iter().enumerate().flat_map(top);
            [(low, 0.0)].into_iter().chain(tops).chain([(high, 0.0)]).collect::<Vec<_>>()
        };
        Self::new(title, Axis::linear("Score"), Axis::percent("Share of pairs"))
            .series("Same person", Style::Filled, outline(&histograms.genuine))
            .series("Different people", Style::Filled, outline(&histograms.impostor))
    }
}

fn least_far(roc: &Roc) -> f64 {
    LEAST_FAR.max(1.0 / roc.impostor_count() as f64)
}

/// The part of a `band` for which there are enough impostor scores.
fn measurable(roc: &Roc, band: &RocBand) -> impl Iterator<Item = (f64, Interval)> {
    band.rates.iter().copied().filter(|&(far, _)| far >= least_far(roc))
}

/// The rate that each false accept rate allows. It rises by at least the `least_step` from each rate,
/// so that the line is short and never above the true curve.
fn staircase(roc: &Roc, least_step: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let least_far = least_far(roc);
    let (mut steps, mut shown, mut reached) = (Vec::new(), 0.0, 0.0);
    // The last point would accept failures to acquire.
    for (point, _) in roc.points().zip(roc.points().skip(1)) {
        reached = point.vr;
        if point.far <= least_far {
            shown = point.vr;
            steps.clear();
            steps.push((least_far, shown));
        } else if point.vr > shown + least_step(shown) {
            steps.extend([(point.far, shown), (point.far, point.vr)]);
            shown = point.vr;
        }
    }
    steps.extend([(1.0, shown), (1.0, reached)]);
    steps
}
