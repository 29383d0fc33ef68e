//! An array is refused, or gives finite vectors that are no larger than its file allows.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Ok(vectors) = gaborface_io::read_vectors(&file) {
        assert!((1..=bytes.len() / 2).contains(&vectors.as_slice().len()));
        assert!(vectors.as_slice().iter().all(|value| value.is_finite()));
    }
});
