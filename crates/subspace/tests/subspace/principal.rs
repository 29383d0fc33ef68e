use gaborface_subspace::{Components, Kernel, KpcaParams, PcaParams, Span};
use gaborface_tensor::Matrix;
use nalgebra::DMatrix;

use crate::{assert_close, centred_on, classes, exact, random};

#[test]
fn pca_matches_the_singular_value_decomposition_for_both_shapes() {
    for (rows, cols) in [(12, 40), (40, 12)] {
        let (samples, _) = classes(4, rows / 4, cols, 1);
        let pca = PcaParams::default().fit(samples.view()).unwrap();
        let plain = exact(samples.view());
        let singular = centred_on(&plain, &plain).svd(false, false).singular_values;
        assert_eq!(pca.variances().len(), cols.min(rows - 1));
        for (variance, singular) in pca.variances().iter().zip(&singular) {
            assert!((variance * (rows - 1) as f64 / singular.powi(2) - 1.0).abs() < 1e-4);
        }
        let basis = exact(pca.projection().basis());
        let identity = DMatrix::identity(basis.nrows(), basis.nrows());
        assert_close(&(&basis * basis.transpose()), &identity, 1e-4);
    }
}

#[test]
fn an_energy_share_keeps_the_fewest_components_that_hold_it() {
    let variances = [5.0, 3.0, 1.0, 1.0];
    let kept =
        [0.1, 0.5, 0.51, 0.9, 1.0].map(|share| Components::Energy(share).count_among(&variances));
    assert_eq!(kept, [1, 1, 2, 3, 4]);
    let samples = random(20, 8, 2);
    assert!(PcaParams::new(Components::Energy(1.5)).fit(samples.view()).is_err());
    assert!(PcaParams::new(Components::Count(0)).fit(samples.view()).is_err());
}

/// Compares a span with the explicit PCA that it stands for.
fn check_span(training: &Matrix, probes: &Matrix, rank: usize) {
    let (span, own) = Span::fit(training.clone()).unwrap();
    assert_eq!(span.rank(), rank);
    let plain = exact(training.view());
    let centred = centred_on(&plain, &plain);
    let axes = centred.clone().svd(false, true).v_t.unwrap().rows(0, rank).transpose();
    let (scores, probe_scores) =
        (&centred * &axes, centred_on(&exact(probes.view()), &plain) * &axes);
    assert_close(&exact(own.products()), &(&scores * scores.transpose()), 1e-5);
    let found = span.inner_products(probes.view()).unwrap();
    assert_close(&exact(found.products()), &(&probe_scores * scores.transpose()), 1e-5);
    for (norm, scores) in found.squared_norms().iter().zip(probe_scores.row_iter()) {
        assert!((f64::from(*norm) / scores.norm_squared() - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_span_gives_the_inner_products_of_a_full_pca() {
    check_span(&random(210, 300, 3), &random(5, 300, 4), 209);
    check_span(&random(60, 20, 5), &random(5, 20, 6), 20);
    let with_duplicates =
        random(9, 30, 7).view().select_rows(&[0, 1, 2, 0, 3, 4, 5, 1, 6, 7, 8, 0]);
    check_span(&with_duplicates, &random(5, 30, 8), 8);
}

#[test]
fn a_span_of_counts_takes_both_counts_and_fractions() {
    let counts =
        |rows, seed| random(rows, 70, seed).view().map(|value| (32.0 * (value + 1.0)).floor());
    check_span(&counts(30, 9), &counts(4, 10), 29);
    check_span(&counts(30, 9), &random(4, 70, 11), 29);
}

#[test]
fn holding_out_equals_fitting_on_the_rest() {
    let samples = random(24, 50, 12);
    let (kept, held_out): (Vec<usize>, Vec<usize>) = (0..24).partition(|i| i % 4 != 1);
    let split = Span::hold_out(&Span::fit(samples.clone()).unwrap().1, &kept, &held_out).unwrap();
    let (span, training) = Span::fit(samples.view().select_rows(&kept)).unwrap();
    let probes = span.inner_products(samples.view().select_rows(&held_out).view()).unwrap();
    assert_eq!(split.rank, span.rank());
    assert_close(&exact(split.training.products()), &exact(training.products()), 1e-5);
    assert_close(&exact(split.held_out.products()), &exact(probes.products()), 1e-5);
    assert!((split.held_out.energy() / probes.energy() - 1.0).abs() < 1e-4);
}

#[test]
fn linear_kernel_pca_is_pca_even_at_zero_eigenvalues() {
    let collinear = Matrix::from_rows([[1.0, 1.0], [2.0, 2.0], [4.0, 4.0]]).unwrap();
    for (samples, rank) in [(collinear, 1), (random(15, 6, 13), 2)] {
        let components = Components::Count(2);
        let kpca = KpcaParams::new(Kernel::Linear, components).fit(samples.view()).unwrap();
        let pca = PcaParams::new(components).fit(samples.view()).unwrap();
        assert_eq!(kpca.dimensions(), rank);
        let scores = [kpca.transform(samples.view()), pca.transform(samples.view())];
        let [kernel, plain] = scores.map(|scores| exact(scores.unwrap().view()).abs());
        assert_close(&kernel, &plain, 1e-4);
    }
}

#[test]
fn full_kernel_pca_keeps_distances_in_feature_space() {
    let samples = random(14, 5, 14);
    let plain = exact(samples.view());
    let centred = centred_on(&plain, &plain);
    let scale = centred.norm_squared() / 14.0;
    for kernel in [Kernel::Gaussian { width: 2.0 }, Kernel::Polynomial { degree: 3 }] {
        let value = |i: usize, j: usize| match kernel {
            Kernel::Gaussian { width } => {
                (-(centred.row(i) - centred.row(j)).norm_squared() / (width * scale)).exp()
            }
            _ => (centred.row(i).dot(&centred.row(j)) / scale).powi(3),
        };
        let model = KpcaParams::new(kernel, Components::All).fit(samples.view()).unwrap();
        let mapped = exact(model.transform(samples.view()).unwrap().view());
        let found = DMatrix::from_fn(14, 14, |i, j| (mapped.row(i) - mapped.row(j)).norm_squared());
        let expected =
            DMatrix::from_fn(14, 14, |i, j| value(i, i) + value(j, j) - 2.0 * value(i, j));
        assert_close(&found, &expected, 1e-4);
    }
}
