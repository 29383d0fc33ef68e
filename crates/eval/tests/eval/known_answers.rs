//! Small cases with known answers, many of them faults reported against other tools.

use gaborface_eval::*;
use gaborface_tensor::Matrix;

const FAILED: f32 = f32::NEG_INFINITY;

#[test]
fn the_curve_runs_from_the_origin_to_one() {
    let roc = Roc::new(&[0.83, 0.62, 0.90], &[0.89, 0.61]).unwrap();
    let mut points: Vec<_> = roc.points().map(|point| (2.0 * point.far, 3.0 * point.vr)).collect();
    points.dedup();
    assert_eq!(points, [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 2.0), (1.0, 3.0), (2.0, 3.0)]);
}

#[test]
fn eer_is_right_for_separated_tied_and_reversed_scores() {
    for (genuine, impostor, eer) in [
        ([0.8, 0.9], [0.1, 0.2], 0.0),
        ([0.5; 2], [0.5; 2], 0.5),
        ([0.1, 0.2], [0.8, 0.9], 1.0),
        ([0.0; 2], [-0.0; 2], 0.5),
    ] {
        let roc = Roc::new(&genuine, &impostor).unwrap();
        assert_eq!((roc.eer(), roc.auc()), (eer, 1.0 - eer));
    }
}

#[test]
fn in_a_tie_the_eer_is_that_of_its_better_side() {
    // The two error rates are 0 and 1/4 above the tie, and 3/4 and 0 below it.
    let roc = Roc::new(&[9.0, 8.0, 7.0, 5.0], &[5.0, 5.0, 5.0, 1.0]).unwrap();
    assert_eq!(roc.eer(), 0.125);
}

#[test]
fn unusable_scores_and_rates_are_errors() {
    assert_eq!(Roc::new(&[], &[0.1]), Err(EvalError::NoGenuine));
    assert_eq!(Roc::new(&[0.1], &[]), Err(EvalError::NoImpostors));
    assert_eq!(threshold_at_far(&[], 0.1), Err(EvalError::NoImpostors));
    for bad in [f32::NAN, -f32::NAN, f32::INFINITY] {
        for row in [[bad, 0.1], [0.9, bad]] {
            let scores = Matrix::from_rows([row]).unwrap();
            let pairs = Comparisons::new(scores.view(), &[0], &[0, 1]).unwrap();
            assert_eq!(pairs.roc(), Err(EvalError::NotANumber));
            assert_eq!(pairs.cmc(), Err(EvalError::NotANumber));
            assert_eq!(pairs.histograms(4), Err(EvalError::NotANumber));
            assert_eq!(pairs.vr_interval(0.1, Bootstrap::default()), Err(EvalError::NotANumber));
        }
    }
    for far in [-0.1, 1.1, f64::NAN] {
        assert!(matches!(Roc::new(&[1.0], &[0.0]).unwrap().at_far(far), Err(EvalError::Rate(_))));
    }
}

#[test]
fn ids_and_masks_must_fit_the_matrix() {
    let scores = Matrix::zeros(2, 2);
    assert!(matches!(
        Comparisons::new(scores.view(), &[0], &[0, 1]),
        Err(EvalError::Length { .. })
    ));
    let pairs = Comparisons::new(scores.view(), &[1, 0], &[0, 1]).unwrap();
    assert_eq!(pairs.clone().with_pairs(Pairs::UpperTriangle).err(), Some(EvalError::NotOneSet));
    assert!(pairs.with_pairs(Pairs::Mask(Matrix::zeros(1, 4).view())).is_err());
    let mask = Matrix::from_rows([[0xff, 0], [1, 0x7f]]).unwrap();
    assert_eq!(
        Comparisons::from_mask(scores.view(), mask.view()).err(),
        Some(EvalError::MaskByte(1))
    );
}

#[test]
fn the_requested_far_is_never_exceeded() {
    let impostor: Vec<f32> = (1..=10u8).map(f32::from).collect();
    let roc = Roc::new(&[9.0, 9.5, 10.0, 11.0], &impostor).unwrap();
    let point = |rate, far, threshold, too_few_impostors| {
        Ok(OperatingPoint { rate, far, threshold, too_few_impostors })
    };
    assert_eq!(roc.at_far(0.1), point(0.75, 0.1, 9.5, false));
    assert_eq!(roc.at_far(0.001), point(0.25, 0.0, 11.0, true));
    assert_eq!(threshold_at_far(&impostor, 0.1), Ok(9f32.next_up()));
    let hundred: Vec<f32> = (1..=100u8).map(f32::from).collect();
    assert_eq!(threshold_at_far(&hundred, 0.29), Ok(71f32.next_up()));
}

#[test]
fn a_tie_is_rank_two_and_a_person_counts_once() {
    let scores = Matrix::from_rows([[0.5, 0.5, 0.5, 0.1]]).unwrap();
    let cmc = Comparisons::new(scores.view(), &[3], &[3, 9, 9, 4]).unwrap().cmc().unwrap();
    assert_eq!(cmc.rates(), [0.0, 1.0, 1.0]);
}

#[test]
fn a_failure_to_acquire_is_never_accepted_or_ranked() {
    let roc = Roc::new(&[FAILED, 0.9], &[FAILED, 0.1]).unwrap();
    assert_eq!((roc.at_far(1.0).unwrap().rate, roc.auc(), roc.eer()), (0.5, 0.5, 0.5));
    let scores = Matrix::from_rows([[FAILED], [0.2]]).unwrap();
    assert_eq!(
        Comparisons::new(scores.view(), &[0, 0], &[0]).unwrap().cmc().unwrap().rates(),
        [0.5]
    );
}

#[test]
fn the_fpir_counts_probes_not_scores() {
    for second in [0.8, 0.1] {
        let scores =
            Matrix::from_rows([[0.9, second], [0.1, 0.2], [0.95, 0.3], [0.99, 0.97]]).unwrap();
        let open =
            Comparisons::new(scores.view(), &[8, 9, 0, 1], &[0, 1]).unwrap().open_set().unwrap();
        assert_eq!(open.at_fpir(0.0).unwrap().rate, 0.5);
        assert_eq!(open.hits(0.5).unwrap(), [(2, true), (3, false)]);
    }
}

#[test]
fn mcnemar_sums_the_binomial_tail() {
    let test = |only_first: usize, only_second: usize| {
        let first = [vec![true; only_first], vec![false; only_second], vec![true, false]].concat();
        let second = [vec![false; only_first], vec![true; only_second], vec![true, false]].concat();
        McNemar::new(&first, &second).unwrap().p_value
    };
    assert_eq!(test(0, 0), 1.0);
    assert!((test(2, 8) - 2.0 * (1.0 + 10.0 + 45.0) / 1024.0).abs() < 1e-12);
    // By the normal approximation, z = 99 / √3000 and p = 0.0707.
    assert!((test(1550, 1450) - 0.0707).abs() < 1e-4);
}

#[test]
fn histograms_share_their_bins() {
    let counted = Histograms::new(&[4.0, 3.0, FAILED], &[0.0, 0.5, 2.0], 4).unwrap();
    assert_eq!(
        counted,
        Histograms { range: 0.0..=4.0, genuine: vec![0, 0, 0, 2], impostor: vec![2, 0, 1, 0] }
    );
    assert_eq!(Histograms::new(&[1.0], &[1.0], 3).unwrap().impostor, [0, 1, 0]);
    assert!(Histograms::new(&[1.0], &[0.0], usize::MAX).is_err());
}
