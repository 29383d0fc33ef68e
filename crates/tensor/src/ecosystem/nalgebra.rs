use nalgebra::{DMatrix, DMatrixView, Dim, Dyn, RawStorage, Scalar};

use super::ColumnMajor;
use crate::lent::Lines;
use crate::{ImageView, Matrix, MatrixView, Pixel, ShapeError, Size};

impl<T: Copy + Scalar> ColumnMajor<T> for DMatrix<T> {
    fn transposed_view(&self) -> MatrixView<'_, T> {
        MatrixView::new(self.as_slice(), self.ncols(), self.nrows())
            .expect("a matrix fills its shape")
    }
}

impl<T: Pixel + Scalar> Lines<T> for DMatrixView<'_, T> {
    fn line(&self, index: usize) -> &[T] {
        self.column(index).data.into_slice()
    }
}

impl<T: Pixel + Scalar> ColumnMajor<T> for DMatrixView<'_, T> {
    fn transposed_view(&self) -> MatrixView<'_, T> {
        ImageView::lent(self, Size::new(self.nrows(), self.ncols())).into()
    }
}

/// Copies a matrix of any layout.
impl<T: Copy, R: Dim, C: Dim, S: RawStorage<T, R, C>> From<&nalgebra::Matrix<T, R, C, S>>
    for Matrix<T>
{
    fn from(matrix: &nalgebra::Matrix<T, R, C, S>) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |row, col| matrix[(row, col)])
    }
}

impl<'a, T: Copy + Scalar> TryFrom<MatrixView<'a, T>> for DMatrixView<'a, T, Dyn, Dyn> {
    type Error = ShapeError;

    fn try_from(matrix: MatrixView<'a, T>) -> Result<Self, ShapeError> {
        let (values, stride) = matrix.raw_parts().ok_or(ShapeError::Lent)?;
        // nalgebra checks the strides of an empty matrix too.
        let [row_stride, col_stride] = match (matrix.rows(), matrix.cols()) {
            (_, 0) => [0, 1],
            (0, _) => [1, 0],
            _ => [stride, 1],
        };
        let (rows, cols) = (Dyn(matrix.rows()), Dyn(matrix.cols()));
        let (row_stride, col_stride) = (Dyn(row_stride), Dyn(col_stride));
        Ok(Self::from_slice_with_strides_generic(values, rows, cols, row_stride, col_stride))
    }
}
