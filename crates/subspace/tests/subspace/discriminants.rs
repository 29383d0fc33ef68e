use gaborface_subspace::{BlockLda, LdaParams, SubspaceError, WhiteningParams, linalg};
use gaborface_tensor::{Labels, Matrix};
use nalgebra::{DMatrix, DVector};

use crate::{assert_close, centred_on, classes, exact};

/// The covariances within and between classes.
fn covariances(samples: &Matrix, labels: &Labels) -> (DMatrix<f64>, DMatrix<f64>) {
    let all = exact(samples.view());
    let mut within = DMatrix::zeros(samples.cols(), samples.cols());
    for members in labels.members() {
        let class = all.select_rows(&members);
        let deviations = centred_on(&class, &class);
        within += deviations.transpose() * deviations;
    }
    let centred = centred_on(&all, &all);
    let between = (centred.transpose() * centred - &within) / labels.len() as f64;
    (within / (labels.len() - labels.classes()) as f64, between)
}

#[test]
fn a_taper_of_ones_changes_nothing_and_a_diagonal_one_lifts_the_rank() {
    let mut random = fastrand::Rng::with_seed(1);
    let labels = gaborface_tensor::Labels::new((0..60).map(|row| row / 20));
    let value = |row: usize, col: usize| random.f32() + ((row / 20 * (col + 1)) % 3) as f32;
    let samples = gaborface_tensor::Matrix::from_fn(60, 8, value);
    let params = gaborface_subspace::LdaParams::default().with_shrinkage(0.1);
    let tapered = |taper: fn(usize, usize) -> f64| {
        params.fit_tapered(samples.view(), &labels, taper).unwrap()
    };
    let (plain, ones) = (params.fit(samples.view(), &labels).unwrap(), tapered(|_, _| 1.0));
    assert!(plain.ratios().iter().zip(ones.ratios()).all(|(a, b)| (a / b - 1.0).abs() < 1e-6));
    assert_eq!((plain.ratios().len(), tapered(|i, j| f64::from(i == j)).ratios().len()), (2, 8));
}

#[test]
fn lda_whitens_within_classes_and_diagonalises_between_them() {
    for (count, params) in [(5, LdaParams::default()), (20, LdaParams::pclda(7, 4))] {
        let (samples, labels) = classes(count, 9, 12, 1);
        let lda = params.fit(samples.view(), &labels).unwrap();
        let (within, between) = covariances(&lda.transform(samples.view()).unwrap(), &labels);
        assert_close(&within, &DMatrix::identity(4, 4), 1e-3);
        assert_close(
            &between,
            &DMatrix::from_diagonal(&DVector::from_row_slice(lda.ratios())),
            1e-3,
        );
    }
}

#[test]
fn lda_finds_the_largest_generalised_eigenvalue() {
    let (samples, labels) = classes(6, 8, 7, 2);
    let (within, between) = covariances(&samples, &labels);
    let inverse_root = within.cholesky().unwrap().l().try_inverse().unwrap();
    let largest =
        (&inverse_root * between * inverse_root.transpose()).symmetric_eigenvalues().max();
    let lda = LdaParams::default().fit(samples.view(), &labels).unwrap();
    assert!((lda.ratios()[0] / largest - 1.0).abs() < 1e-3);
}

#[test]
fn a_prior_adds_directions_and_wiener_weights_scale_them() {
    let (samples, labels) = classes(3, 4, 20, 7);
    let params = LdaParams::default().with_shrinkage(0.5).with_between_prior(0.1);
    let (within, between) = covariances(&samples, &labels);
    let ridge = DMatrix::identity(20, 20) * 0.5 * within.trace() / 20.0;
    let lda = params.with_wiener(true).fit(samples.view(), &labels).unwrap();
    assert_eq!(lda.ratios().len(), 11);
    let basis = exact(lda.projection().basis());
    let ratios = DVector::from_row_slice(lda.ratios());
    let shares = ratios.map(|ratio| ratio / (1.0 + ratio));
    let along = |covariance: DMatrix<f64>| &basis * covariance * basis.transpose();
    assert_close(&along(&within + ridge), &DMatrix::from_diagonal(&shares), 1e-3);
    let expected = DMatrix::from_diagonal(&shares.component_mul(&ratios));
    assert_close(&along(between + within * 0.1), &expected, 1e-3);
}

#[test]
fn lda_trains_when_only_one_class_has_two_samples() {
    let (samples, _) = classes(4, 1, 30, 3);
    let lda = LdaParams::default().fit(samples.view(), &Labels::new([0, 0, 1, 2])).unwrap();
    assert_eq!(lda.transform(samples.view()).unwrap().cols(), 2);
}

#[test]
fn lda_explains_missing_variation() {
    let fit = |values: &[f32], labels: &[u8]| {
        let samples = Matrix::from_rows(values.chunks(1)).unwrap();
        LdaParams::default().fit(samples.view(), &Labels::new(labels)).unwrap_err()
    };
    assert_eq!(fit(&[0.0, 1.0, 1.0], &[0, 1, 1]), SubspaceError::NoWithinClassVariation);
    assert!(fit(&[0.0, 1.0], &[0, 1]).to_string().contains("use PCA"));
    assert_eq!(fit(&[0.0, 1.0], &[0, 0]), SubspaceError::OneClass);
    assert!(matches!(fit(&[0.0, 1.0], &[0]), SubspaceError::LabelCount { .. }));
}

#[test]
fn a_block_score_is_the_sum_of_the_blocks_correlations() {
    let (samples, labels) = classes(6, 6, 30, 4);
    let params = LdaParams::pclda(8, 4);
    let classifier = BlockLda::fit(&params, samples.view(), 3, &labels).unwrap();
    assert_eq!(classifier.output_ranges(), [0..4, 4..8, 8..12]);
    let scores = linalg::gram(classifier.transform(samples.view()).unwrap().view());
    let mut expected = DMatrix::zeros(36, 36);
    for block in 0..3 {
        let part = samples.view().slice_cols(10 * block..10 * block + 10);
        let y = exact(params.fit(part, &labels).unwrap().transform(part).unwrap().view());
        let cosine = |i, j| y.row(i).normalize().dot(&y.row(j).normalize());
        expected += DMatrix::from_fn(36, 36, cosine);
    }
    assert_close(&exact(scores.view()), &expected, 1e-5);
    assert!(BlockLda::fit(&params, samples.view(), 7, &labels).is_err());
}

#[test]
fn whitening_is_the_inverse_root_of_the_shrunk_covariance() {
    for features in [6, 40] {
        let (samples, labels) = classes(4, 4, features, 5);
        let params = WhiteningParams::new(0.05, 100);
        let whitened =
            params.fit(samples.view(), &labels).unwrap().transform(samples.view()).unwrap();
        let shrunk =
            DMatrix::identity(features, features) + covariances(&samples, &labels).0 / 0.05;
        let plain = exact(samples.view());
        let expected = &plain * shrunk.try_inverse().unwrap() * plain.transpose();
        assert_close(&exact(linalg::gram(whitened.view()).view()), &expected, 1e-4);
    }
}

#[test]
fn whitening_changes_nothing_when_there_is_nothing_to_learn() {
    for count in [1, 3] {
        let (samples, labels) = classes(count, 1, 8, 6);
        let params = WhiteningParams::new(0.1, 10);
        let whitening = params.fit(samples.view(), &labels).unwrap();
        assert_eq!(whitening.transform(samples.view()).unwrap(), samples);
    }
}
