use faer::{Mat, MatRef};

use super::ColumnMajor;
use crate::lent::Lines;
use crate::{ImageView, Matrix, MatrixView, Pixel, ShapeError, Size};

impl<T: Pixel> Lines<T> for Mat<T> {
    fn line(&self, index: usize) -> &[T] {
        self.col_as_slice(index)
    }
}

impl<T: Pixel> ColumnMajor<T> for Mat<T> {
    fn transposed_view(&self) -> MatrixView<'_, T> {
        ImageView::lent(self, Size::new(self.nrows(), self.ncols())).into()
    }
}

impl<T: Pixel> Lines<T> for MatRef<'_, T> {
    fn line(&self, index: usize) -> &[T] {
        match self.row(index).try_as_row_major() {
            Some(row) => row.as_slice(),
            // Only a row of one value may have another stride.
            None => std::slice::from_ref(&self[(index, 0)]),
        }
    }
}

/// Views a matrix whose rows are contiguous, such as the transpose of any part of a `Mat`.
impl<'a, T: Pixel> TryFrom<&'a MatRef<'_, T>> for MatrixView<'a, T> {
    type Error = ShapeError;

    fn try_from(matrix: &'a MatRef<'_, T>) -> Result<Self, ShapeError> {
        if matrix.ncols() > 1 && matrix.col_stride() != 1 {
            return Err(ShapeError::Layout);
        }
        Ok(ImageView::lent(matrix, Size::new(matrix.ncols(), matrix.nrows())).into())
    }
}

/// Copies a matrix of any layout.
impl<T: Copy> From<MatRef<'_, T>> for Matrix<T> {
    fn from(matrix: MatRef<'_, T>) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |row, col| matrix[(row, col)])
    }
}

impl<'a, T: Copy> From<&'a Matrix<T>> for MatRef<'a, T> {
    fn from(matrix: &'a Matrix<T>) -> Self {
        Self::from_row_major_slice(matrix.as_slice(), matrix.rows(), matrix.cols())
    }
}

impl<'a, T: Copy> TryFrom<MatrixView<'a, T>> for MatRef<'a, T> {
    type Error = ShapeError;

    fn try_from(matrix: MatrixView<'a, T>) -> Result<Self, ShapeError> {
        let (values, stride) = matrix.raw_parts().ok_or(ShapeError::Lent)?;
        Ok(Self::from_row_major_slice_with_stride(values, matrix.rows(), matrix.cols(), stride))
    }
}
