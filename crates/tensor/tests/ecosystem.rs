//! Other libraries' types are borrowed or moved, not copied, and keep their shape. `xtask` turns
//! these features on for the workspace's tests.

#[cfg(feature = "ndarray")]
mod with_ndarray {
    use std::ptr;

    use gaborface_tensor::{Image, ImageView, Matrix, MatrixView, ShapeError, Size};
    use ndarray::{Array2, ArrayView2, Axis, Slice};

    const ALL: Slice = Slice { start: 0, end: None, step: 1 };

    /// As `slice_move(s![rows, columns])`, a macro that this workspace's ban on `unsafe` rules out.
    fn part<S: ndarray::Data>(
        array: ndarray::ArrayBase<S, ndarray::Ix2>,
        rows: impl Into<Slice>,
        columns: impl Into<Slice>,
    ) -> ndarray::ArrayBase<S, ndarray::Ix2> {
        array.slice_axis_move(Axis(0), rows.into()).slice_axis_move(Axis(1), columns.into())
    }

    fn array() -> Array2<u16> {
        Array2::from_shape_fn((7, 9), |(y, x)| (10 * y + x) as u16)
    }

    #[test]
    fn any_slice_with_contiguous_rows_is_borrowed() {
        let array = array();
        let whole = array.view();
        for slice in [
            whole,
            part(whole, 1..6, 2..8),
            part(whole, ALL.step_by(-2), 1..),
            part(whole, .., 3..4),
            part(whole, 2..2, 1..),
        ] {
            let view = ImageView::try_from(&slice).unwrap();
            assert_eq!(view.size(), Size::new(slice.ncols(), slice.nrows()));
            assert!(slice.indexed_iter().all(|((y, x), pixel)| ptr::eq(pixel, &view.row(y)[x])));
            assert_eq!(Array2::from(view.to_image()), slice);
        }
        for scattered in
            [array.t(), part(whole, .., ALL.step_by(2)), part(whole, .., ALL.step_by(-1))]
        {
            assert_eq!(ImageView::try_from(&scattered).unwrap_err(), ShapeError::Layout);
        }
    }

    #[test]
    fn a_borrowed_slice_crops_as_any_view_does() {
        let array = array();
        let slice = part(array.view(), 1..6, 2..8);
        let view = ImageView::try_from(&slice).unwrap();
        let inner = view.crop(1, 1, Size::new(5, 4)).unwrap().crop(3, 2, Size::new(2, 2)).unwrap();
        assert_eq!(inner.to_image().as_slice(), [46, 47, 56, 57]);
        assert!(!inner.is_flat() && inner.as_contiguous().is_none());
        assert_eq!(view.crop(6, 0, Size::new(0, 5)).unwrap().runs().flatten().count(), 0);
        assert_eq!(ArrayView2::try_from(inner).unwrap_err(), ShapeError::Lent);
    }

    #[test]
    fn buffers_move_both_ways() {
        let original = array();
        let start = original.as_ptr();
        let image = Image::from(original);
        let corner = image.view().crop(2, 1, Size::new(3, 2)).unwrap();
        let corner = ArrayView2::try_from(corner).unwrap();
        assert_eq!(corner, part(array(), 1..3, 2..5));
        assert_eq!(corner.as_ptr(), start.wrapping_add(11));
        let back = Array2::from(Matrix::from(Array2::from(image)));
        assert_eq!((back.as_ptr(), &back), (start, &array()));

        for owned in [part(array(), 2..4, ..), array().reversed_axes()] {
            let matrix = Matrix::from(owned.clone());
            assert_eq!(ArrayView2::try_from(matrix.view()).unwrap(), owned);
        }
        let no_columns = MatrixView::<f32>::new(&[], 3, 0).unwrap();
        assert_eq!(ArrayView2::try_from(no_columns).unwrap().dim(), (3, 0));
    }
}

#[cfg(feature = "image")]
mod with_image {
    use std::ptr;

    use gaborface_tensor::{Image, ImageView, Size};
    use image::{GenericImageView, GrayImage, Luma, Rgb, RgbImage};

    #[test]
    fn images_and_regions_are_borrowed_and_buffers_move() {
        let grey = GrayImage::from_fn(9, 7, |x, y| Luma([(10 * y + x) as u8]));
        let region = grey.view(2, 1, 3, 2);
        let view = ImageView::try_from(&region).unwrap();
        assert_eq!(view.to_image().as_slice(), [12, 13, 14, 22, 23, 24]);
        assert!(ptr::eq(&view.row(1)[0], &grey[(2, 2)].0[0]));

        let colour = RgbImage::from_fn(4, 3, |x, y| Rgb([x as u8, y as u8, 7]));
        assert!(ptr::eq(&ImageView::from(&colour).row(2)[3], &colour[(3, 2)].0));

        let start = grey.as_ptr();
        let image = Image::from(grey);
        assert_eq!(image.size(), Size::new(9, 7));
        let back = GrayImage::try_from(image).unwrap();
        assert_eq!((back.as_ptr(), back.dimensions()), (start, (9, 7)));
    }
}

#[cfg(feature = "faer")]
mod with_faer {
    use std::ptr;

    use faer::{Mat, MatRef};
    use gaborface_tensor::{Matrix, MatrixView, ShapeError};

    #[test]
    fn columns_are_borrowed_as_rows_and_views_are_lent_back() {
        let theirs = Mat::from_fn(5, 3, |row, col| (10 * row + col) as f32);
        assert!(ptr::eq(&MatrixView::from_columns(&theirs).row(2)[4], &theirs[(4, 2)]));
        let part = theirs.submatrix(1, 1, 3, 2).transpose();
        assert_eq!(MatrixView::try_from(&part).unwrap().row(1), [12.0, 22.0, 32.0]);
        assert_eq!(MatrixView::try_from(&theirs.subcols(1, 1)).unwrap().row(3), [31.0]);
        assert_eq!(MatrixView::try_from(&theirs.as_ref()).unwrap_err(), ShapeError::Layout);

        let ours = Matrix::from(theirs.as_ref());
        assert!(MatRef::from(&ours) == theirs);
        let columns = MatRef::try_from(ours.view().slice_cols(1..3)).unwrap();
        assert!(columns == theirs.subcols(1, 2) && ptr::eq(&columns[(4, 1)], &ours[(4, 2)]));
    }
}

#[cfg(feature = "nalgebra")]
mod with_nalgebra {
    use std::ptr;

    use gaborface_tensor::{Matrix, MatrixView};
    use nalgebra::{DMatrix, DMatrixView, Dyn};

    #[test]
    fn columns_are_borrowed_as_rows_and_views_are_lent_back() {
        let theirs = DMatrix::from_fn(5, 3, |row, col| (10 * row + col) as f32);
        assert!(ptr::eq(&MatrixView::from_columns(&theirs).row(2)[4], &theirs[(4, 2)]));
        let part = theirs.view((1, 1), (3, 2));
        assert!(ptr::eq(&MatrixView::from_columns(&part).row(1)[2], &theirs[(3, 2)]));

        let ours = Matrix::from(&theirs);
        for count in [0, 2] {
            let columns: DMatrixView<'_, f32, Dyn, Dyn> =
                ours.view().slice_cols(1..1 + count).try_into().unwrap();
            assert_eq!(columns, theirs.columns(1, count));
            assert!(count == 0 || ptr::eq(&columns[(4, 1)], &ours[(4, 2)]));
        }
    }
}
