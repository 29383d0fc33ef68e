//! Passes over large matrices, shared among threads by rows. Most of their time goes on the first
//! touch of fresh memory, which is shared too.

use gaborface_tensor::{Matrix, MatrixView};
use rayon::prelude::*;

/// Fewer values than this are not worth a thread.
const SMALLEST_SHARE: usize = 1 << 17;

/// The fewest rows of this length that are worth a thread.
pub(crate) fn rows_worth_a_thread(cols: usize) -> usize {
    SMALLEST_SHARE.div_ceil(cols.max(1))
}

/// Calls `update` with each row's number and its values.
pub(crate) fn update_rows<T: Copy + Send>(
    matrix: &mut Matrix<T>,
    update: impl Fn(usize, &mut [T]) + Sync,
) {
    let cols = matrix.cols().max(1);
    let rows = matrix.as_mut_slice().par_chunks_mut(cols).with_min_len(rows_worth_a_thread(cols));
    rows.enumerate().for_each(|(row, values)| update(row, values));
}

/// The matrix whose rows, at first zero, are written by `write`.
pub fn build_by_rows<T: Copy + Default + Send>(
    rows: usize,
    cols: usize,
    write: impl Fn(usize, &mut [T]) + Sync,
) -> Matrix<T> {
    let mut matrix = Matrix::zeros(rows, cols);
    update_rows(&mut matrix, write);
    matrix
}

/// A new matrix with `convert` applied to each entry.
pub(crate) fn map<T: Copy + Sync, U: Copy + Default + Send>(
    matrix: MatrixView<'_, T>,
    convert: impl Fn(T) -> U + Sync,
) -> Matrix<U> {
    build_by_rows(matrix.rows(), matrix.cols(), |row, values| {
        values.iter_mut().zip(matrix.row(row)).for_each(|(to, &from)| *to = convert(from));
    })
}

/// Copies the entries where the given rows and columns cross.
pub(crate) fn select(matrix: MatrixView<'_>, rows: &[usize], cols: &[usize]) -> Matrix {
    build_by_rows(rows.len(), cols.len(), |row, values| {
        let source = matrix.row(rows[row]);
        values.iter_mut().zip(cols).for_each(|(value, &col)| *value = source[col]);
    })
}

/// Whether `holds` is true of every row.
pub(crate) fn all_rows(matrix: MatrixView<'_>, holds: impl Fn(&[f32]) -> bool + Sync) -> bool {
    let rows = (0..matrix.rows()).into_par_iter().with_min_len(rows_worth_a_thread(matrix.cols()));
    rows.all(|row| holds(matrix.row(row)))
}

/// A copy in double precision.
pub fn widen(matrix: MatrixView<'_>) -> Matrix<f64> {
    map(matrix, f64::from)
}

/// A copy in single precision.
pub fn narrow(matrix: MatrixView<'_, f64>) -> Matrix {
    map(matrix, |value| value as f32)
}
