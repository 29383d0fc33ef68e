//! The dense linear algebra under the subspace methods, on row-major matrices.
//!
//! Large products are cut into tiles whose shapes depend on the matrices alone, so the number of
//! threads does not change a result.

mod cholesky;
mod counts;
mod eigen;
mod pivoted;
mod products;

pub use cholesky::Cholesky;
pub use counts::{LARGEST_COUNT, count_products};
pub use eigen::Eigen;
pub(crate) use pivoted::PivotedCholesky;
pub(crate) use products::mirror_lower;
pub use products::{gram, gram_f64, inner_products, normalise_rows, product, scatter};

use faer::{MatMut, MatRef, Par};
use gaborface_tensor::{Matrix, MatrixView};

fn borrow<T: Copy>(matrix: MatrixView<'_, T>) -> MatRef<'_, T> {
    let (values, stride) = matrix.raw_parts();
    MatRef::from_row_major_slice_with_stride(values, matrix.rows(), matrix.cols(), stride)
}

fn borrow_mut<T: Copy>(matrix: &mut Matrix<T>) -> MatMut<'_, T> {
    let (rows, cols) = (matrix.rows(), matrix.cols());
    MatMut::from_row_major_slice_mut(matrix.as_mut_slice(), rows, cols)
}

/// Threads for factoring a matrix of this order. They only pay on large ones.
fn threads_for(order: usize) -> Par {
    if order < 1500 || rayon::current_num_threads() == 1 { Par::Seq } else { Par::rayon(0) }
}

/// A copy in double precision.
pub fn widen(matrix: MatrixView<'_>) -> Matrix<f64> {
    matrix.map(f64::from)
}

/// A copy in single precision.
pub fn narrow(matrix: MatrixView<'_, f64>) -> Matrix {
    matrix.map(|value| value as f32)
}

/// The sum of the diagonal of a square matrix.
pub fn trace<T: Copy + Into<f64>>(matrix: MatrixView<'_, T>) -> f64 {
    matrix.iter_rows().enumerate().filter_map(|(i, row)| row.get(i)).map(|&v| v.into()).sum()
}
