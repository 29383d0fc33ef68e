use gaborface_tensor::MatrixView;

use crate::FusionError;

/// Turns several classifiers' scores for a pair into one.
///
/// A pair's result does not depend on the other pairs, nor on which method computes it. Scores
/// that are not finite, or of the wrong shape, are an error.
pub trait ScoreFusion {
    /// Fuses a batch, given as one slice for each classifier, each as long as `fused`. This is the
    /// fast form.
    fn fuse_into(&self, scores: &[&[f32]], fused: &mut [f32]) -> Result<(), FusionError>;

    /// Fuses each row of `scores`.
    fn fuse_rows(&self, scores: MatrixView<'_>) -> Result<Vec<f32>, FusionError> {
        let mut fused = vec![0.0; scores.rows()];
        in_columns(scores, |first, columns| {
            let pairs = columns.first().map_or(0, |column| column.len());
            self.fuse_into(columns, &mut fused[first..first + pairs])
        })?;
        Ok(fused)
    }

    /// Fuses the scores of one pair.
    fn fuse(&self, scores: &[f32]) -> Result<f32, FusionError> {
        Ok(self.fuse_rows(MatrixView::from_row(scores))?[0])
    }
}

/// Pairs that are worked on at a time, so that their scores stay in the cache.
pub(crate) const CHUNK: usize = 1024;

/// Calls `visit` with the first row and the columns of each chunk of `scores`.
pub(crate) fn in_columns(
    scores: MatrixView<'_>,
    mut visit: impl FnMut(usize, &[&[f32]]) -> Result<(), FusionError>,
) -> Result<(), FusionError> {
    (0..scores.rows()).step_by(CHUNK).try_for_each(|first| {
        let columns = scores.slice_rows(first..scores.rows().min(first + CHUNK)).transposed();
        visit(first, &columns.iter_rows().collect::<Vec<_>>())
    })
}
