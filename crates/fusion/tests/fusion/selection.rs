use std::collections::HashSet;

use gaborface_fusion::{FusionError, LlrParams, Moments, Move, ScoreFusion, Sffs, Stop};

use crate::{Gaussian, columns, verification_rate};

/// Classifier 0 is the best alone. 1 and 2 carry opposite noise, so together they are better
/// still, and then 0 adds nothing.
fn planted_rates() -> impl Fn(&[usize]) -> Result<f64, FusionError> {
    let mixing = [[0.0, 0.0, 0.7], [0.2, 1.0, 0.0], [0.2, -1.0, 0.0]];
    let mut rng = fastrand::Rng::with_seed(1);
    let scores = [[1.6, 1.3, 1.3], [0.0; 3]]
        .map(|mean| Gaussian::new(&mean, mixing.as_flattened()).draw(5000, &mut rng));
    let moments = scores.each_ref().map(|scores| Moments::of(scores.view()).unwrap());
    move |subset| {
        let llr = LlrParams::default()
            .fit_moments(&moments[0].select(subset)?, &moments[1].select(subset)?)?;
        let fused = |kind: usize| llr.fuse_rows(columns(&scores[kind], subset).view());
        let cost = 0.01 * subset.len() as f64;
        Ok(verification_rate([fused(0)?, fused(1)?]) - cost)
    }
}

#[test]
fn recovers_a_planted_subset_that_forward_selection_misses() {
    let criterion = planted_rates();
    let mut seen = HashSet::new();
    let selection = Sffs::default().select(3, |subset| {
        assert!(subset.is_sorted() && seen.insert(subset.to_vec()), "{subset:?}");
        criterion(subset)
    });
    let selection = selection.unwrap();
    assert_eq!(selection.subset, [1, 2]);
    // Forward selection begins in the same way, and can never take that back.
    assert_eq!(selection.path[0].change, Move::Include(0));
    assert_eq!(selection.path.last().unwrap().change, Move::Exclude(0));
    assert!(selection.path.is_sorted_by(|a, b| a.value < b.value));
}

#[test]
fn only_a_full_search_crosses_a_dip() {
    let by_size = |subset: &[usize]| Ok::<_, FusionError>([0.5, 0.4, 0.9, 0.9][subset.len() - 1]);
    let select = |stop, max_size| {
        Sffs::default().with_max_size(max_size).with_stop(stop).select(4, by_size).unwrap().subset
    };
    assert_eq!(select(Stop::NoGain, None), [0]);
    assert_eq!(select(Stop::Full, None), [0, 1, 2]);
    assert_eq!(select(Stop::Full, Some(2)), [0]);
}

#[test]
fn failures_end_the_search() {
    let select =
        |candidates, value: Result<f64, _>| Sffs::default().select(candidates, |_| value.clone());
    assert_eq!(select(2, Err(FusionError::NoSeparation)), Err(FusionError::NoSeparation));
    assert_eq!(select(2, Ok(f64::NAN)), Err(FusionError::NotFinite));
    assert!(matches!(select(0, Ok(1.0)), Err(FusionError::TooFew { .. })));
}
