use std::ops::{Index, IndexMut, Range};

use crate::{ImageView, Pixel, ShapeError, Size};

/// A matrix stored row by row. A matrix of samples has one sample in each row; a matrix of
/// scores has one probe in each row and one gallery face in each column.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(try_from = "Unchecked<T>", bound(deserialize = "T: Copy + serde::Deserialize<'de>"))
)]
pub struct Matrix<T = f32> {
    rows: usize,
    cols: usize,
    values: Vec<T>,
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked<T> {
    rows: usize,
    cols: usize,
    values: Vec<T>,
}

#[cfg(feature = "serde")]
impl<T: Copy> TryFrom<Unchecked<T>> for Matrix<T> {
    type Error = ShapeError;

    fn try_from(stored: Unchecked<T>) -> Result<Self, ShapeError> {
        // With no columns, any number of rows would fit in no bytes.
        ShapeError::check_length(
            stored.rows.saturating_mul(stored.cols.max(1)),
            stored.values.len(),
        )?;
        Self::new(stored.values, stored.rows, stored.cols)
    }
}

impl<T: Copy> Matrix<T> {
    /// Takes over `values`, which hold the matrix row by row.
    pub fn new(values: Vec<T>, rows: usize, cols: usize) -> Result<Self, ShapeError> {
        ShapeError::check_length(rows.saturating_mul(cols), values.len())?;
        Ok(Self { rows, cols, values })
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, cols: usize) -> Self
    where
        T: Default,
    {
        Self { rows, cols, values: vec![T::default(); rows * cols] }
    }

    /// The matrix whose entry at (row, column) is `entry(row, column)`.
    pub fn from_fn(rows: usize, cols: usize, mut entry: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            values.extend((0..cols).map(|col| entry(row, col)));
        }
        Self { rows, cols, values }
    }

    /// Copies rows of equal length.
    pub fn from_rows<R: AsRef<[T]>>(rows: impl IntoIterator<Item = R>) -> Result<Self, ShapeError> {
        let mut matrix = Self { rows: 0, cols: 0, values: Vec::new() };
        for row in rows {
            matrix.push_row(row.as_ref())?;
        }
        Ok(matrix)
    }

    /// Adds a row at the bottom. A matrix with no rows takes the new row's length.
    pub fn push_row(&mut self, row: &[T]) -> Result<(), ShapeError> {
        if self.rows == 0 {
            self.cols = row.len();
        }
        ShapeError::check_length(self.cols, row.len())?;
        self.values.extend_from_slice(row);
        self.rows += 1;
        Ok(())
    }

    /// Joins matrices with equal numbers of rows side by side.
    pub fn beside<'a>(
        parts: impl IntoIterator<Item = impl Into<MatrixView<'a, T>>>,
    ) -> Result<Self, ShapeError>
    where
        T: 'a,
    {
        let parts: Vec<MatrixView<'a, T>> = parts.into_iter().map(Into::into).collect();
        let rows = parts.first().map_or(0, |part| part.rows());
        let cols = parts.iter().map(|part| part.cols()).sum();
        for part in &parts {
            ShapeError::check_length(rows * part.cols(), part.rows() * part.cols())?;
        }
        let mut values = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            parts.iter().for_each(|part| values.extend_from_slice(part.row(row)));
        }
        Ok(Self { rows, cols, values })
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Borrows the whole matrix.
    pub fn view(&self) -> MatrixView<'_, T> {
        MatrixView::new(&self.values, self.rows, self.cols).expect("the shape was checked")
    }

    /// One row. Panics if there is no such row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.cols..][..self.cols]
    }

    /// One row, for writing. Panics if there is no such row.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.cols..][..self.cols]
    }

    /// The rows, from the top.
    pub fn iter_rows(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator + Clone {
        self.view().iter_rows()
    }

    /// The rows, for writing. A matrix with no columns yields none.
    pub fn iter_rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, T> {
        self.values.chunks_exact_mut(self.cols.max(1))
    }

    /// All entries, row by row.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }

    /// All entries, row by row, for writing.
    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Gives up the entries.
    pub fn into_vec(self) -> Vec<T> {
        self.values
    }
}

impl<T: Copy> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (row, col): (usize, usize)) -> &T {
        &self.row(row)[col]
    }
}

impl<T: Copy> IndexMut<(usize, usize)> for Matrix<T> {
    #[inline(always)]
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut T {
        &mut self.row_mut(row)[col]
    }
}

/// A borrowed matrix, whose rows may lie further apart than their length.
#[derive(Debug, Clone, Copy)]
pub struct MatrixView<'a, T = f32>(ImageView<'a, T>);

impl<'a, T: Copy> MatrixView<'a, T> {
    /// Views `values`, which hold the matrix row by row.
    pub fn new(values: &'a [T], rows: usize, cols: usize) -> Result<Self, ShapeError> {
        ImageView::new(values, Size::new(cols, rows)).map(Self)
    }

    /// Views one sample as a matrix of one row.
    pub fn from_row(row: &'a [T]) -> Self {
        Self::new(row, 1, row.len()).expect("one row of its own length")
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(self) -> usize {
        self.0.size().height
    }

    /// The number of columns.
    #[inline(always)]
    pub fn cols(self) -> usize {
        self.0.size().width
    }

    /// One row. Panics if there is no such row.
    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [T] {
        self.0.row(row)
    }

    /// The rows, from the top.
    #[inline(always)]
    pub fn iter_rows(self) -> impl DoubleEndedIterator<Item = &'a [T]> + ExactSizeIterator + Clone {
        self.0.rows()
    }

    /// Views a range of rows. Panics if it reaches outside, as slicing does.
    pub fn slice_rows(self, rows: Range<usize>) -> Self {
        let size = Size::new(self.cols(), rows.len());
        Self(self.0.crop(0, rows.start, size).expect("rows within the matrix"))
    }

    /// Views a range of columns. Panics if it reaches outside, as slicing does.
    pub fn slice_cols(self, cols: Range<usize>) -> Self {
        let size = Size::new(cols.len(), self.rows());
        Self(self.0.crop(cols.start, 0, size).expect("columns within the matrix"))
    }

    /// Copies the given rows, in the given order. Panics if one does not exist.
    pub fn select_rows(self, rows: &[usize]) -> Matrix<T> {
        let mut values = Vec::with_capacity(rows.len() * self.cols());
        rows.iter().for_each(|&row| values.extend_from_slice(self.row(row)));
        Matrix { rows: rows.len(), cols: self.cols(), values }
    }

    /// A new matrix with `convert` applied to each entry.
    pub fn map<U: Copy>(self, convert: impl FnMut(T) -> U) -> Matrix<U> {
        Matrix { rows: self.rows(), cols: self.cols(), values: self.0.map(convert).into_vec() }
    }

    /// A copy that owns its entries.
    pub fn to_matrix(self) -> Matrix<T> {
        self.map(|value| value)
    }

    /// A copy with rows and columns exchanged.
    pub fn transposed(self) -> Matrix<T> {
        Matrix::from_fn(self.cols(), self.rows(), |row, col| self.row(col)[row])
    }

    /// As [`ImageView::raw_parts`], for handing the view to a linear algebra library.
    pub fn raw_parts(self) -> Option<(&'a [T], usize)> {
        self.0.raw_parts()
    }
}

impl<T: Pixel> MatrixView<'_, T> {
    /// Whether no entry is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.0.is_finite()
    }
}

impl<'a, T: Copy> From<&'a Matrix<T>> for MatrixView<'a, T> {
    fn from(matrix: &'a Matrix<T>) -> Self {
        matrix.view()
    }
}

impl<'a, T> From<ImageView<'a, T>> for MatrixView<'a, T> {
    fn from(image: ImageView<'a, T>) -> Self {
        Self(image)
    }
}

impl<'a, T> From<MatrixView<'a, T>> for ImageView<'a, T> {
    fn from(matrix: MatrixView<'a, T>) -> Self {
        matrix.0
    }
}
