//! Cross-validation on listed pairs, in which no fold reaches its own model or threshold.

use gaborface::Matrix;
use gaborface_datasets::lfw::Fold;

use crate::{Error, Figure, Metric, Pairing, Result, Role, Test, Trial};

/// The trials that decide each fold's pairs, and the test of their accuracy. `training` picks a
/// trial's training set from the images of the folds that it may learn from.
///
/// A threshold cannot come from the model's own training folds, whose scores are far too good, nor
/// from the other folds' models, which were trained on the tested fold. So the folds go in twos: one
/// more model is trained without both, and its scores on each give the other's threshold.
pub fn fold_trials(
    folds: &[Fold],
    training: impl Fn(&[usize]) -> Vec<usize>,
) -> Result<(Vec<Trial>, Test)> {
    let (count, pairs) = (folds.len(), folds.first().map_or(0, |fold| fold.pairs.len()));
    if count < 4 || count % 2 == 1 || folds.iter().any(|fold| fold.pairs.len() != pairs) {
        return Err(Error::Protocol("it needs an even number of equal folds, four or more"));
    }
    // The diagonal of this trial's matrix holds the pairs of the folds that it leaves out.
    let without = |left_out: &[usize], name: String, role| {
        let kept = (0..count).filter(|fold| !left_out.contains(fold));
        let images: Vec<usize> = kept.flat_map(|fold| &folds[fold].images).copied().collect();
        let pairs = left_out.iter().flat_map(|&fold| &folds[fold].pairs);
        let (probes, gallery) = pairs.map(|pair| (pair.first, pair.second)).unzip();
        Trial { name, training: training(&images), probes, gallery, role }
    };
    let decided = |fold: usize| {
        let partner = 1 - fold % 2;
        let (trial, pairs) = (count + fold / 2, partner * pairs..(partner + 1) * pairs);
        without(&[fold], format!("fold-{}", fold + 1), Role::Decided { trial, pairs })
    };
    let for_thresholds = |first: usize| {
        let name = format!("thresholds-{}-{}", first + 1, first + 2);
        without(&[first, first + 1], name, Role::Threshold)
    };
    let trials = (0..count).map(decided).chain((0..count).step_by(2).map(for_thresholds));
    let listed = Pairing::Mask(Matrix::from_fn(pairs, pairs, |row, col| u8::from(row == col)));
    let accuracy = Figure::new("accuracy", "Accuracy", Metric::Accuracy).studied(true);
    Ok((trials.collect(), Test::new("pairs", listed, [accuracy])))
}
