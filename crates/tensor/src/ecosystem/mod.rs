//! Conversions to and from other libraries' types, each behind the feature of that name.

#[cfg(feature = "faer")]
mod faer;
#[cfg(feature = "image")]
mod image;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(feature = "ndarray")]
mod ndarray;

use crate::MatrixView;

/// A matrix that is stored column by column, as those of faer and nalgebra are.
pub trait ColumnMajor<T> {
    /// Views the transpose.
    fn transposed_view(&self) -> MatrixView<'_, T>;
}

impl<'a, T: Copy> MatrixView<'a, T> {
    /// Views each column of `matrix` as a row. For one sample in each column, that needs no copy;
    /// for one in each row, copy with `Matrix::from`.
    pub fn from_columns(matrix: &'a impl ColumnMajor<T>) -> Self {
        matrix.transposed_view()
    }
}
