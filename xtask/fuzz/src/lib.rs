//! The checks that several targets share.

use gaborface::Eyes;
use gaborface_eval::{Cmc, Histograms, Roc};

/// Panics unless every rate is from 0 to 1 and the histograms can be drawn.
pub fn check_curves(roc: &Roc, histograms: &Histograms, cmc: Option<Cmc>) {
    let mut rates = vec![roc.eer(), roc.auc(), roc.at_far(0.01).unwrap().rate];
    rates.extend(cmc.iter().flat_map(Cmc::rates));
    assert!(rates.iter().all(|rate| (0.0..=1.0).contains(rate)), "{rates:?}");
    let width = histograms.range.end() - histograms.range.start();
    assert!(width.is_finite() && width > 0.0, "{histograms:?}");
}

/// Panics unless the eyes are a finite distance apart.
pub fn check_eyes(eyes: Eyes) {
    assert!(eyes.distance().is_finite() && eyes.distance() > 0.0, "{eyes:?}");
}
