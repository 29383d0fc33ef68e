use std::io::Cursor;

use gaborface_eval::files::{FormatError, bee};
use gaborface_tensor::Matrix;

#[test]
fn written_bytes_follow_the_format() {
    let mask = Matrix::from_rows([[0xff, 0x7f, 0], [0x7f, 0xff, 0]]).unwrap();
    let mut file = Vec::new();
    bee::write_mask(&mut file, mask.view(), "t.xml", "q\n.xml").unwrap();
    assert_eq!(file, b"M2\nt.xml\nq .xml\nMB 2 3 \x78\x56\x34\x12\n\xff\x7f\0\x7f\xff\0");
    assert_eq!(bee::read_mask(Cursor::new(file)).unwrap(), mask);

    let mut file = Vec::new();
    bee::write_scores(&mut file, Matrix::from_rows([[1.0, -2.0]]).unwrap().view(), "t", "q")
        .unwrap();
    assert_eq!(file, b"S2\nt\nq\nMF 1 2 \x78\x56\x34\x12\n\0\0\x80\x3f\0\0\0\xc0");
}

#[test]
fn a_matrix_larger_than_the_buffer_survives_a_round_trip() {
    let scores = Matrix::from_fn(131, 257, |row, col| row as f32 - 0.001 * col as f32);
    let mut file = Vec::new();
    bee::write_scores(&mut file, scores.view(), "", "").unwrap();
    assert_eq!(bee::read_scores(Cursor::new(file), false).unwrap(), scores);
}

#[test]
fn big_endian_distances_are_negated_once() {
    let file = b"D2\r\nC:\\t\xe9.xml\r\nq\r\nMF 1 2 \x12\x34\x56\x78\r\n\x3f\x80\0\0\x7f\x80\0\0";
    for distances in [false, true] {
        let scores = bee::read_scores(Cursor::new(file), distances).unwrap();
        assert_eq!(scores.as_slice(), [-1.0, f32::NEG_INFINITY]);
    }
}

#[test]
fn a_mask_needs_only_its_shape_line() {
    let mask = bee::read_mask(Cursor::new(b"anything\nMB 1 2\n\n\x01")).unwrap();
    assert_eq!(mask.as_slice(), [b'\n', 1]);
}

#[test]
fn damaged_files_are_refused() {
    let read = |shape: &str| {
        bee::read_scores(Cursor::new(format!("S2\nt\nq\n{shape}\n1234")), false).unwrap_err()
    };
    for size in ["1 2", "4000000000 4000000000", "18446744073709551615 2"] {
        assert!(matches!(
            read(&format!("MF {size} xV4\x12")),
            FormatError::BeeLength { found: 4, .. }
        ));
    }
    assert!(matches!(read("MF 0 4000000000 xV4\x12"), FormatError::Empty));
    assert!(matches!(read("MF 1 1 abcd"), FormatError::BeeHeader));
    assert!(matches!(read("MF -1 1"), FormatError::BeeHeader));
    assert!(matches!(read("MB 2 2 xV4\x12"), FormatError::MaskForScores));
}
