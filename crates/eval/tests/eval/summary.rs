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
