//! A BEE matrix or mask is refused, or is written back as it was read and evaluates to rates.

#![no_main]

use std::io::Cursor;

use gaborface::Matrix;
use gaborface_eval::files::bee;
use gaborface_eval::{Comparisons, EvalError, MASK_GENUINE, MASK_IMPOSTOR, MASK_UNUSED};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut written = Vec::new();
    if let Ok(scores) = bee::read_scores(Cursor::new(bytes), false) {
        bee::write_scores(&mut written, scores.view(), "targets", "queries").unwrap();
        let again = bee::read_scores(Cursor::new(written), false).unwrap();
        let same = |(a, b): (&f32, &f32)| a == b || a.is_nan() && b.is_nan();
        assert!(again.as_slice().iter().zip(scores.as_slice()).all(same));
        let kinds = [MASK_GENUINE, MASK_IMPOSTOR, MASK_IMPOSTOR, MASK_UNUSED];
        let mask = Matrix::from_fn(scores.rows(), scores.cols(), |row, col| kinds[(row + col) % 4]);
        let _ = evaluate(&scores, &mask);
    } else if let Ok(mask) = bee::read_mask(Cursor::new(bytes)) {
        bee::write_mask(&mut written, mask.view(), "targets", "queries").unwrap();
        assert_eq!(bee::read_mask(Cursor::new(written)).unwrap(), mask);
        let scores = Matrix::from_fn(mask.rows(), mask.cols(), |row, col| (row ^ col) as f32);
        let _ = evaluate(&scores, &mask);
    }
});

fn evaluate(scores: &Matrix, mask: &Matrix<u8>) -> Result<(), EvalError> {
    let pairs = Comparisons::from_mask(scores.view(), mask.view())?;
    gaborface_fuzz::check_curves(&pairs.roc()?, &pairs.histograms(7)?, pairs.cmc().ok());
    Ok(())
}
