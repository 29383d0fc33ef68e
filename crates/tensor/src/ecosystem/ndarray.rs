use ndarray::{Array2, ArrayBase, ArrayView2, Data, Ix2, ShapeBuilder};

use crate::lent::Lines;
use crate::{Image, ImageView, Matrix, MatrixView, Pixel, ShapeError, Size};

fn size_of<S: Data>(array: &ArrayBase<S, Ix2>) -> Size {
    Size::new(array.ncols(), array.nrows())
}

impl<T: Pixel, S: Data<Elem = T> + Sync> Lines<T> for ArrayBase<S, Ix2> {
    fn line(&self, index: usize) -> &[T] {
        self.row(index).to_slice().expect("the layout was checked")
    }
}

/// Views an array, or a slice of one, indexed by (y, x). Each row must be contiguous.
impl<'a, T: Pixel, S: Data<Elem = T> + Sync> TryFrom<&'a ArrayBase<S, Ix2>> for ImageView<'a, T> {
    type Error = ShapeError;

    fn try_from(array: &'a ArrayBase<S, Ix2>) -> Result<Self, ShapeError> {
        match array.as_slice() {
            Some(pixels) => Self::new(pixels, size_of(array)),
            None if array.row(0).is_standard_layout() => Ok(Self::lent(array, size_of(array))),
            None => Err(ShapeError::Layout),
        }
    }
}

/// Views an array, or a slice of one. Each row must be contiguous.
impl<'a, T: Pixel, S: Data<Elem = T> + Sync> TryFrom<&'a ArrayBase<S, Ix2>> for MatrixView<'a, T> {
    type Error = ShapeError;

    fn try_from(array: &'a ArrayBase<S, Ix2>) -> Result<Self, ShapeError> {
        ImageView::try_from(array).map(Self::from)
    }
}

/// Takes over an array's buffer, or copies it if it is not in standard layout.
impl<T: Copy> From<Array2<T>> for Image<T> {
    fn from(array: Array2<T>) -> Self {
        let size = size_of(&array);
        if !array.is_standard_layout() {
            return Self::from_fn(size, |x, y| array[(y, x)]);
        }
        // An array that was sliced in place still owns the values around it.
        let (mut pixels, start) = array.into_raw_vec_and_offset();
        pixels.drain(..start.unwrap_or(0));
        pixels.truncate(size.area());
        Self::new(pixels, size).expect("an array fills its shape")
    }
}

/// Takes over an array's buffer, or copies it if it is not in standard layout.
impl<T: Copy> From<Array2<T>> for Matrix<T> {
    fn from(array: Array2<T>) -> Self {
        let (rows, cols) = array.dim();
        Self::new(Image::from(array).into_vec(), rows, cols).expect("an array fills its shape")
    }
}

impl<T: Copy> From<Image<T>> for Array2<T> {
    fn from(image: Image<T>) -> Self {
        let Size { width, height } = image.size();
        Self::from_shape_vec((height, width), image.into_vec()).expect("an image fills its size")
    }
}

impl<T: Copy> From<Matrix<T>> for Array2<T> {
    fn from(matrix: Matrix<T>) -> Self {
        let shape = (matrix.rows(), matrix.cols());
        Self::from_shape_vec(shape, matrix.into_vec()).expect("a matrix fills its shape")
    }
}

impl<'a, T: Copy> TryFrom<ImageView<'a, T>> for ArrayView2<'a, T> {
    type Error = ShapeError;

    fn try_from(image: ImageView<'a, T>) -> Result<Self, ShapeError> {
        let (pixels, stride) = image.raw_parts().ok_or(ShapeError::Lent)?;
        let shape = (image.size().height, image.size().width);
        let view = match pixels {
            [] => Self::from_shape(shape, pixels),
            _ => Self::from_shape(shape.strides((stride, 1)), pixels),
        };
        view.map_err(|_| ShapeError::TooLarge(image.size()))
    }
}

impl<'a, T: Copy> TryFrom<MatrixView<'a, T>> for ArrayView2<'a, T> {
    type Error = ShapeError;

    fn try_from(matrix: MatrixView<'a, T>) -> Result<Self, ShapeError> {
        ImageView::from(matrix).try_into()
    }
}
