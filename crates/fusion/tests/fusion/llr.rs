use fastrand::Rng;
use gaborface_fusion::{FusionError, Llr, LlrParams, Moments, ScoreFusion, ZScore};
use gaborface_tensor::Matrix;

use crate::{Gaussian, assert_close, columns, face_like, verification_rate};

fn fit([genuine, impostor]: &[Matrix; 2]) -> Llr {
    LlrParams::default().fit(genuine.view(), impostor.view()).unwrap()
}

fn draw(truth: &[Gaussian; 2], pairs: usize, rng: &mut Rng) -> [Matrix; 2] {
    truth.each_ref().map(|gaussian| gaussian.draw(pairs, rng))
}

fn true_ratios([genuine, impostor]: &[Gaussian; 2], scores: &Matrix) -> Vec<f32> {
    let densities = genuine.log_densities(scores).into_iter().zip(impostor.log_densities(scores));
    densities.map(|(genuine, impostor)| (genuine - impostor) as f32).collect()
}

/// The second classifier is weak alone, but shares the first one's noise.
fn complementary() -> [Gaussian; 2] {
    [
        Gaussian::new(&[0.2, 0.03], &[0.13, 0.0, 0.1, 0.07]),
        Gaussian::new(&[0.0, 0.0], &[0.1, 0.0, 0.09, 0.04]),
    ]
}

#[test]
fn reaches_the_analytic_optimum_and_beats_the_sum_rule() {
    let mut rng = Rng::with_seed(1);
    for (truth, margin) in [(complementary(), 0.4), (face_like(), 0.01)] {
        let (train, test) = (draw(&truth, 20_000, &mut rng), draw(&truth, 50_000, &mut rng));
        let rate = |fusion: &dyn ScoreFusion| {
            verification_rate(
                test.each_ref().map(|scores| fusion.fuse_rows(scores.view()).unwrap()),
            )
        };
        let optimum = verification_rate(test.each_ref().map(|scores| true_ratios(&truth, scores)));
        let (llr, sum) = (rate(&fit(&train)), rate(&ZScore::fit(train[1].view()).unwrap()));
        assert!((llr - optimum).abs() < 0.004 && llr > sum + margin, "{llr} {optimum} {sum}");
    }
}

#[test]
fn is_the_plain_ratio_between_the_means() {
    let mut rng = Rng::with_seed(2);
    let truth = face_like();
    let llr = fit(&draw(&truth, 50_000, &mut rng));
    let between = Matrix::from_fn(50, 3, |_, at| [0.08, 0.07, 0.17][at] + 0.04 * rng.f32());
    // The tolerance is the sampling error of the fitted moments.
    assert_close(&llr.fuse_rows(between.view()).unwrap(), &true_ratios(&truth, &between), 0.1);
}

#[test]
fn rises_with_the_scores_and_orders_the_extremes_for_any_covariances() {
    let mut rng = Rng::with_seed(3);
    for case in 0..200 {
        let count = rng.usize(1..6);
        let truth = [0.4, 0.0].map(|level| {
            let spread = 0.02 + 0.1 * rng.f64();
            let mean: Vec<_> = (0..count).map(|_| level + 0.2 * rng.f64()).collect();
            let mixing: Vec<_> = (0..count * count).map(|_| spread * (rng.f64() - 0.3)).collect();
            Gaussian::new(&mean, &mixing)
        });
        let train = draw(&truth, 100, &mut rng);
        let llr = fit(&train);
        let [genuine, impostor] = train.each_ref().map(|scores| {
            let mean = |at| scores.iter_rows().map(|row| row[at]).sum::<f32>() / 100.0;
            (0..count).map(mean).collect::<Vec<_>>()
        });

        let start: Vec<_> = (0..count).map(|_| 0.4 * rng.f32() - 0.1).collect();
        let along =
            |step, at: usize| start[at] + (step as f32 / 10.0 - 2.0) * (genuine[at] - impostor[at]);
        let line = llr.fuse_rows(Matrix::from_fn(50, count, along).view()).unwrap();
        // The ratio and its lift cancel, each rounded to `f32`.
        let rounding = 2e-7 * line[0].abs().max(line[49].abs());
        assert!(line.is_sorted_by(|a, b| *a < b + rounding), "case {case}: {line:?}");

        let very_low: Vec<_> = (0..count).map(|_| -0.2 - 0.8 * rng.f32()).collect();
        let fuse = |scores: &[f32]| llr.fuse(scores).unwrap();
        assert!(fuse(&very_low) < fuse(&impostor), "case {case}");
        assert!(fuse(&vec![1.0; count]) > fuse(&genuine), "case {case}");
    }
}

#[test]
fn copies_and_constants_change_next_to_nothing() {
    let mut rng = Rng::with_seed(4);
    let train = draw(&face_like(), 2000, &mut rng);
    let expected = fit(&train).fuse_rows(train[1].view()).unwrap();
    for jitter in [0.0, 1e-6] {
        let padded = train.each_ref().map(|scores| {
            Matrix::from_fn(scores.rows(), 6, |pair, at| match at {
                0..3 => scores[(pair, at)],
                3 | 4 => scores[(pair, 0)] + jitter * rng.f32(),
                _ => 0.3,
            })
        });
        let found = fit(&padded).fuse_rows(padded[1].view()).unwrap();
        let moved =
            found.iter().zip(&expected).filter(|(a, b)| **b > -2.0 && (*a - *b).abs() > 0.05);
        assert!(moved.count() < 10);
    }
}

#[test]
fn a_classifier_that_only_says_yes_or_no_is_believed() {
    let llr = fit(&[1.0, 0.0].map(|score| Matrix::from_fn(3, 1, |_, _| score)));
    assert!(llr.fuse(&[0.0]).unwrap() < 0.0 && llr.fuse(&[1.0]).unwrap() > 0.0);
}

#[test]
fn moments_gathered_in_parts_and_restricted_equal_those_of_the_subset() {
    let train = draw(&face_like(), 2500, &mut Rng::with_seed(5));
    let [genuine, impostor] = train.each_ref().map(|scores| {
        let mut moments = Moments::of(scores.view().slice_rows(0..7)).unwrap();
        let rest = scores.view().slice_rows(7..2500).transposed();
        moments.add(&rest.iter_rows().collect::<Vec<_>>()).unwrap();
        moments.select(&[2, 0]).unwrap()
    });
    let restricted = LlrParams::default().fit_moments(&genuine, &impostor).unwrap();
    let subset = train.map(|scores| columns(&scores, &[2, 0]));
    let fused = |llr: Llr| llr.fuse_rows(subset[0].view()).unwrap();
    assert_close(&fused(restricted), &fused(fit(&subset)), 1e-3);
    assert!(matches!(genuine.select(&[2]), Err(FusionError::NoSuchClassifier { .. })));
}

#[test]
fn refuses_what_it_cannot_fit() {
    let [genuine, impostor] = draw(&face_like(), 10, &mut Rng::with_seed(6));
    let (genuine, impostor, params) = (genuine.view(), impostor.view(), LlrParams::default());
    assert_eq!(params.fit(genuine, genuine), Err(FusionError::NoSeparation));
    let narrow = params.fit(genuine.slice_cols(0..2), impostor);
    assert!(matches!(narrow, Err(FusionError::Mismatch { .. })));
    let no_ridge = LlrParams::default().with_ridge(f64::NAN).fit(genuine, impostor);
    assert!(matches!(no_ridge, Err(FusionError::Setting { .. })));
}
