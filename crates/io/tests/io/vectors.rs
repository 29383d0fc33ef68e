use gaborface_io::read_vectors;

/// The values of an array with this description, or the error.
fn read(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Result<Vec<f32>, String> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..]].concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [&start, header.as_bytes(), data].concat()).unwrap();
    read_vectors(&file).map(|vectors| vectors.into_vec()).map_err(|error| error.to_string())
}

#[test]
fn floats_of_any_width_and_order_are_read() {
    let doubles = [1.0, 3.0, 2.0, 4.0].map(f64::to_be_bytes).concat();
    assert_eq!(read(">f8", "True", "(2, 2)", &doubles).unwrap(), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(read("<f2", "False", "(1, 2)", &[0, 0x3c, 0, 0xc0]).unwrap(), [1.0, -2.0]);
}

#[test]
fn errors_name_the_row_the_type_or_the_shape() {
    let data = [0.0, 1.0, f32::NAN, 3.0].map(f32::to_le_bytes).concat();
    for (kind, shape, expected) in [
        ("<f4", "(2, 2)", "row 1, "),
        ("<i4", "(2, 2)", "int32"),
        ("|O", "(2, 2)", "object"),
        ("<f4", "(4,)", "shape is [4]"),
        ("<f4", "(3, 2)", "not a whole"),
        ("<f4", "(99999999999, 99999999999)", "not a whole"),
    ] {
        let message = read(kind, "False", shape, &data).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}
