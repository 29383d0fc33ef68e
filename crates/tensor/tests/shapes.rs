//! Views agree with copies, and wrong shapes are errors.

use gaborface_tensor::{
    Border, Eyes, Image, ImageView, Labels, Matrix, Pixel, Point, ShapeError, Size,
};

#[test]
fn a_view_borrows_the_callers_buffer() {
    let buffer = [0.5f32; 6];
    let view = ImageView::new(&buffer, Size::new(3, 2)).unwrap();
    assert!(std::ptr::eq(view.row(1), &buffer[3..]));
}

#[test]
fn a_crop_of_a_crop_reads_the_right_pixels() {
    let image = Image::from_fn(Size::new(9, 7), |x, y| (10 * y + x) as u8);
    let outer = image.view().crop(2, 1, Size::new(6, 5)).unwrap();
    let inner = outer.crop(4, 3, Size::new(2, 2)).unwrap();
    assert_eq!(inner.to_image().as_slice(), [46, 47, 56, 57]);
    assert_eq!(inner.mirrored().as_slice(), [47, 46, 57, 56]);
    assert_eq!(inner.as_contiguous(), None);
    assert_eq!(outer.crop(6, 5, Size::new(0, 0)).unwrap().rows().count(), 0);
}

#[test]
fn wrong_shapes_are_typed_errors() {
    let buffer = [0u8; 7];
    let size = Size::new(4, 2);
    let length = ShapeError::Length { needed: 8, found: 7 };
    assert_eq!(ImageView::new(&buffer, size).unwrap_err(), length);
    assert_eq!(ImageView::with_stride(&buffer, size, 4).unwrap_err(), length);
    assert!(matches!(ImageView::with_stride(&buffer, size, 3), Err(ShapeError::Stride { .. })));
    assert!(ImageView::new(&buffer, Size::new(usize::MAX, 2)).is_err());
    let view = ImageView::new(&buffer, Size::new(7, 1)).unwrap();
    assert!(matches!(view.crop(usize::MAX, 0, Size::new(2, 1)), Err(ShapeError::Region { .. })));
    assert!(Matrix::from_rows([&[1.0, 2.0][..], &[3.0]]).is_err());
}

#[test]
fn padding_is_not_part_of_the_image() {
    let buffer = [2.0, 2.0, f32::NAN, 2.0, 2.0];
    let view = ImageView::with_stride(&buffer, Size::new(2, 2), 3).unwrap();
    assert!(view.is_finite() && view.is_flat());
    assert!(!ImageView::new(&buffer, Size::new(5, 1)).unwrap().is_finite());
}

#[test]
fn padding_repeats_the_edges() {
    let padded = ImageView::new(&[1u8, 2], Size::new(2, 1)).unwrap().padded(1);
    assert_eq!(padded.as_slice(), [1.0, 1.0, 2.0, 2.0].repeat(3));
}

#[test]
fn floats_round_and_saturate_to_bytes() {
    assert_eq!([-3.0, 0.4, 0.6, 254.7, 1e9].map(u8::from_f32), [0, 0, 1, 255, 255]);
    assert_eq!([-3.0, 300.6, 1e9].map(u16::from_f32), [0, 301, 65_535]);
}

#[test]
fn borders_reach_further_than_the_line_is_long() {
    for (border, expected) in [
        (Border::Zero, "0000012300000"),
        (Border::Replicate, "1111112333333"),
        (Border::Reflect, "2332112332112"),
        (Border::Mirror, "2123212321232"),
        (Border::Wrap, "2312312312312"),
    ] {
        let mut line = [9, 9, 9, 9, 9, 1, 2, 3, 9, 9, 9, 9, 9];
        border.fill_margins(&mut line, 5);
        assert_eq!(line.map(|digit: u8| digit.to_string()).concat(), expected);
        assert_eq!(border.source(-4, 1), (border != Border::Zero).then_some(0));
        assert_eq!(border.source(0, 0), None);
    }
}

#[test]
fn matrices_slice_select_and_join() {
    let matrix = Matrix::from_fn(3, 4, |row, col| 10 * row + col);
    let corner = matrix.view().slice_rows(1..3).slice_cols(2..4);
    assert_eq!(corner.transposed().as_slice(), [12, 22, 13, 23]);
    let joined = Matrix::beside([corner, matrix.view().select_rows(&[2, 0]).view()]).unwrap();
    assert_eq!(joined.row(1), [22, 23, 0, 1, 2, 3]);
    assert!(Matrix::beside([corner, matrix.view()]).is_err());
}

#[test]
fn eyes_are_ordered_by_x() {
    let (a, b) = (Point::new(9.0, 1.0), Point::new(5.0, 4.0));
    assert_eq!(Eyes::new(a, b), Eyes::new(b, a));
    assert_eq!((Eyes::new(a, b).left(), Eyes::new(a, b).distance()), (b, 5.0));
}

#[test]
fn selected_labels_are_renumbered() {
    let labels = Labels::new([7, 3, 7, 5]).select(&[3, 2, 0]);
    assert_eq!((labels.ids(), labels.classes()), (&[0, 1, 1][..], 2));
}
