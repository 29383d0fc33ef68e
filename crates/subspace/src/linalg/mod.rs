//! The dense linear algebra under the subspace methods, on row-major matrices.
//!
//! Large products are cut into tiles whose shapes depend on the matrices alone, so the number of
//! threads does not change a result.

mod cholesky;
mod counts;
mod eigen;
mod mirror;
mod pivoted;
mod products;
mod rows;

pub use cholesky::Cholesky;
pub use counts::{LARGEST_COUNT, count_products};
pub use eigen::Eigen;
pub(crate) use mirror::mirror_lower;
pub(crate) use pivoted::PivotedCholesky;
pub use products::{gram, gram_f64, inner_products, normalise_rows, product, scatter};
pub(crate) use rows::{all_rows, map, rows_worth_a_thread, select, update_rows};
pub use rows::{build_by_rows, narrow, widen};

use faer::{MatMut, MatRef};
use gaborface_tensor::{Matrix, MatrixView};

/// A matrix of this crate's own, which always lies in one slice.
fn borrow<T: Copy>(matrix: MatrixView<'_, T>) -> MatRef<'_, T> {
    let (values, stride) = matrix.raw_parts().expect("a view of a `Matrix`");
    MatRef::from_row_major_slice_with_stride(values, matrix.rows(), matrix.cols(), stride)
}

/// A caller's matrix. faer needs one slice, so rows that are lent one by one go through `copy`.
fn gather<'a, T: Copy>(
    matrix: MatrixView<'a, T>,
    copy: &'a mut Option<Matrix<T>>,
) -> MatRef<'a, T> {
    match matrix.raw_parts() {
        Some(_) => borrow(matrix),
        None => borrow(copy.insert(matrix.to_matrix()).view()),
    }
}

fn borrow_mut<T: Copy>(matrix: &mut Matrix<T>) -> MatMut<'_, T> {
    let (rows, cols) = (matrix.rows(), matrix.cols());
    MatMut::from_row_major_slice_mut(matrix.as_mut_slice(), rows, cols)
}

/// The sum of the diagonal of a square matrix.
pub fn trace<T: Copy + Into<f64>>(matrix: MatrixView<'_, T>) -> f64 {
    matrix.iter_rows().enumerate().filter_map(|(i, row)| row.get(i)).map(|&v| v.into()).sum()
}
