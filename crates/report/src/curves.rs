//! The standard plots of an evaluation.

use gaborface_eval::{Cmc, Histograms, Roc};

use crate::plot::Style;
use crate::{Axis, Plot};

/// Where the ROC's axis ends, however many impostors there are.
const LEAST_FAR: f64 = 1e-5;
/// The last rank that a CMC shows.
const LAST_RANK: usize = 50;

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
        curves
            .into_iter()
            .fold(plot, |plot, (name, roc)| plot.series(name, Style::Curve, staircase(roc)))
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

/// The rate that each false accept rate allows, in steps of 0.2 points or more, so that the line
/// is short and never above the true curve.
fn staircase(roc: &Roc) -> Vec<(f64, f64)> {
    let least_far = LEAST_FAR.max(1.0 / roc.impostor_count() as f64);
    let (mut steps, mut shown, mut reached) = (Vec::new(), 0.0, 0.0);
    // The last point would accept failures to acquire.
    for (point, _) in roc.points().zip(roc.points().skip(1)) {
        reached = point.vr;
        if point.far <= least_far {
            shown = point.vr;
            steps.clear();
            steps.push((least_far, shown));
        } else if point.vr >= shown + 0.002 {
            steps.extend([(point.far, shown), (point.far, point.vr)]);
            shown = point.vr;
        }
    }
    steps.extend([(1.0, shown), (1.0, reached)]);
    steps
}
