use std::fs::{self, File};

use gaborface_eval::Comparisons;
use gaborface_eval::files::{FormatError, Summary, bee};
use gaborface_tensor::Matrix;

#[test]
fn a_matrix_and_a_list_give_the_same_figures_without_any_images() {
    let folder = tempfile::tempdir().unwrap();
    let [matrix, mask, list] =
        ["scores.mtx", "pairs.mask", "scores"].map(|name| folder.path().join(name));
    let scores = Matrix::from_rows([[0.9, 0.1], [0.6, 0.5]]).unwrap();
    let pairs = Comparisons::new(scores.view(), &[0, 1], &[0, 1]).unwrap();
    bee::write_scores(File::create(&matrix).unwrap(), scores.view(), "t", "q").unwrap();
    bee::write_mask(File::create(&mask).unwrap(), pairs.to_mask().view(), "t", "q").unwrap();
    fs::write(&list, "a a p 0.9\nb a p 0.1\na b q 0.6\nb b q 0.5\n").unwrap();

    for (scores, mask) in [(&matrix, Some(mask.as_path())), (&list, None)] {
        let summary = Summary::of_file(scores, mask, false).unwrap();
        assert_eq!((summary.eer, summary.auc, summary.rank1), (0.5, 0.75, Some(0.5)));
        assert_eq!(Summary::of_file(scores, mask, true).unwrap().auc, 0.25);
    }
    let error = Summary::of_file(&matrix, None, false).unwrap_err();
    assert!(
        matches!(error.cause, FormatError::MaskNeeded) && error.to_string().contains("scores.mtx")
    );
    assert!(matches!(
        Summary::of_file(&list, Some(&mask), false).unwrap_err().cause,
        FormatError::MaskUnwanted
    ));

    bee::write_mask(File::create(&mask).unwrap(), Matrix::zeros(3, 2).view(), "t", "q").unwrap();
    assert_eq!(Summary::of_file(&matrix, Some(&mask), false).unwrap_err().path, mask);
}

#[test]
fn nan_is_left_out_of_verification_and_is_a_miss_in_a_search() {
    let folder = tempfile::tempdir().unwrap();
    let [matrix, mask] = ["scores.mtx", "pairs.mask"].map(|name| folder.path().join(name));
    let scores = Matrix::from_rows([[0.9, 0.1], [f32::MIN, f32::NAN]]).unwrap();
    let pairs = Comparisons::new(scores.view(), &[0, 1], &[0, 1]).unwrap();
    bee::write_scores(File::create(&matrix).unwrap(), scores.view(), "t", "q").unwrap();
    bee::write_mask(File::create(&mask).unwrap(), pairs.to_mask().view(), "t", "q").unwrap();
    let summary = Summary::of_file(&matrix, Some(&mask), false).unwrap();
    let list = folder.path().join("list");
    fs::write(&list, "a a p 0.9\nb a p 0.1\na b q nan\nb b q nan\n").unwrap();
    for summary in [summary, Summary::of_file(&list, None, false).unwrap()] {
        assert_eq!((summary.not_acquired, summary.rank1), ([1, 1], Some(0.5)));
        assert_eq!((summary.eer, summary.eer_with_failures), (0.0, 0.5));
    }
}

#[test]
fn bands_of_independent_scores_have_the_binomial_width() {
    let folder = tempfile::tempdir().unwrap();
    let [genuine, impostor] = ["genuine", "impostor"].map(|name| folder.path().join(name));
    let even = |shift: f64| {
        String::from_iter((0..2000).map(|at| format!("x {}\n", shift + f64::from(at))))
    };
    fs::write(&genuine, even(1200.0)).unwrap();
    fs::write(&impostor, even(0.0)).unwrap();
    let summary = Summary::of_two_files(&genuine, &impostor, false).unwrap();
    assert!((summary.eer - 0.2).abs() < 1e-3 && !summary.by_person && !summary.is_reversed());
    // The EER is the mean of two independent shares, and VR at 10% adds the threshold's variance.
    let roc = &summary.bands.roc;
    for (interval, centre, variance) in
        [(roc.eer, 0.2, 0.16 / 2.0), (roc.near(0.1).unwrap(), 0.7, 0.21 + 0.09)]
    {
        let half = 1.96 * (variance / 2000f64).sqrt();
        for (found, expected) in [(interval.low, centre - half), (interval.high, centre + half)] {
            assert!((found - expected).abs() < 0.25 * half, "{interval:?}");
        }
    }
    assert!(Summary::of_two_files(&genuine, &impostor, true).unwrap().is_reversed());

    fs::write(&genuine, "1\n3\n4\n4\n").unwrap();
    fs::write(&impostor, "4\n2\n2\n").unwrap();
    let counted = Summary::of_histogram(&genuine, &impostor, false).unwrap();
    assert_eq!((counted.roc.impostor_count(), counted.eer), (8, 0.25));
    for bad in ["0.5\n1", "-1\n3", "0", "nan\n2", "1e9"] {
        fs::write(&impostor, bad).unwrap();
        let error = Summary::of_histogram(&genuine, &impostor, false).unwrap_err();
        assert!(error.to_string().contains("not a histogram"), "{bad}: {error}");
    }
}
