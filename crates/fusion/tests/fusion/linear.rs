use gaborface_fusion::{
    CohortStats, FeatureFusion, FusionError, PlsrParams, ScoreFusion, SetSpread, WeightedSum,
    ZScore,
};
use gaborface_tensor::Matrix;

use crate::assert_close;

#[test]
fn sum_rules_match_a_worked_example() {
    let z_score =
        ZScore::fit(Matrix::from_rows([[1.0, 10.0], [3.0, 30.0]]).unwrap().view()).unwrap();
    let pair = Matrix::from_rows([[4.0, 15.0]]).unwrap();
    assert_close(z_score.standardise(pair.view()).unwrap().as_slice(), &[2.0, -0.5], 1e-6);
    assert_eq!(z_score.fuse(pair.row(0)), Ok(1.5));
    assert_eq!(WeightedSum::new(&[1.0, 2.0]).fuse(pair.row(0)), Ok(34.0));

    let flat = Matrix::from_fn(3000, 2, |pair, at| [pair as f32, 0.1][at]);
    assert_eq!(
        ZScore::fit(flat.view()),
        Err(FusionError::Constant { what: "classifier", index: 1 })
    );
}

#[test]
fn plsr_matches_scikit_learn() {
    let classifiers = [
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0],
        [2.0, 1.0, 5.0, 3.0, 8.0, 4.0, 9.0],
        [0.5, 1.5, 0.0, 2.5, 1.0, 4.0, 2.0],
        [9.0, 7.0, 8.0, 3.0, 4.0, 5.0, 0.0],
    ];
    let scores = Matrix::from_rows(classifiers).unwrap().view().transposed();
    let targets = [0.0, 1.0, 0.0, 2.0, 1.0, 4.0, 3.0];
    let probes = Matrix::from_rows([[2.0, 7.0, 1.0, 3.0], [8.0, 1.0, 3.0, 6.0]]).unwrap();
    // PLSRegression(components, scale=scale).fit(scores, targets).predict(probes)
    for (scale, components, expected) in [
        (true, 1, [1.268292, 2.737396]),
        (true, 2, [0.739753, 3.547656]),
        (true, 3, [0.447555, 3.855125]),
        (false, 1, [1.780215, 1.915876]),
        (false, 2, [0.709019, 3.866975]),
        (false, 3, [-0.09716, 4.780639]),
    ] {
        let plsr = PlsrParams::default()
            .with_components(components)
            .with_scale(scale)
            .fit(scores.view(), &targets)
            .unwrap();
        assert_close(&plsr.fuse_rows(probes.view()).unwrap(), &expected, 3e-6);
    }
}

#[test]
fn plsr_stops_at_the_rank_of_the_scores() {
    let collinear = Matrix::from_fn(4, 3, |pair, at| if at < 2 { pair as f32 } else { 7.0 });
    let params = PlsrParams::default().with_components(usize::MAX).with_scale(true);
    let plsr = params.fit(collinear.view(), &[0.0, 0.0, 1.0, 1.0]).unwrap();
    assert_eq!(plsr.components(), 1);
    assert_close(&plsr.weights(), &[0.2, 0.2, 0.0], 1e-6);
    assert_eq!(params.fit(collinear.view(), &[1.0; 4]), Err(FusionError::NoSeparation));
}

#[test]
fn both_routes_to_eq_3_give_each_set_unit_variance() {
    let wide = Matrix::from_rows([[7.0, 1.0], [-7.0, -1.0]]).unwrap();
    let narrow = Matrix::from_rows([[0.5], [-0.5]]).unwrap();
    let sets = [wide.view(), narrow.view()];
    let fusion = FeatureFusion::fit(&sets).unwrap();
    let spreads =
        [(100.0, 2), (0.5, 1)].map(|(energy, rank)| SetSpread { energy, rank, samples: 2 });
    assert_eq!(FeatureFusion::from_spreads(&spreads).as_ref(), Ok(&fusion));
    assert_eq!((fusion.deviations(), fusion.weights()), (vec![5.0, 0.5], vec![0.04, 4.0]));
    assert_close(fusion.transform(&sets).unwrap().row(0), &[1.4, 0.2, 1.0], 1e-6);

    assert!(matches!(fusion.transform(&[sets[1], sets[0]]), Err(FusionError::Mismatch { .. })));
    let flat = Matrix::from_fn(2, 3, |_, _| 0.1);
    let refusal = FusionError::Constant { what: "feature set", index: 1 };
    assert_eq!(FeatureFusion::fit(&[sets[0], flat.view()]), Err(refusal));
}

#[test]
fn cohort_normalisation_is_symmetric_and_uses_the_top_scores() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut scores = Vec::from_iter((0..100u8).map(f32::from));
    rng.shuffle(&mut scores);
    let probe = CohortStats::from_top(&scores, 3).unwrap();
    assert_close(&[probe.mean(), probe.deviation()], &[98.0, (2.0f32 / 3.0).sqrt()], 1e-6);
    assert_eq!(CohortStats::from_top(&scores, 500).unwrap().mean(), 49.5);

    let others: Vec<_> =
        (0..100).map(|_| CohortStats::new(rng.f32(), 0.1 + rng.f32()).unwrap()).collect();
    let expected = others.iter().zip(&scores).map(|(other, &score)| other.normalise(probe, score));
    let expected: Vec<_> = expected.collect();
    probe.normalise_row(&others, &mut scores).unwrap();
    assert_eq!(scores, expected);

    assert_eq!(CohortStats::from_top(&[0.1, 0.1, 0.0], 2), Err(FusionError::FlatCohort));
    assert_eq!(CohortStats::from_top(&[0.1, 0.2, f32::NAN], 2), Err(FusionError::NotFinite));
    assert!(matches!(CohortStats::from_top(&[], 2), Err(FusionError::TooFew { .. })));
}
