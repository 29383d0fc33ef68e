//! FRGC's signature sets, metadata and training lists are refused, or give usable entries.

#![no_main]

use std::path::Path;

use gaborface_datasets::Sample;
use gaborface_datasets::frgc::{parse_metadata, parse_signature_set, parse_training_list};
use gaborface_fuzz::check_eyes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, text) = (Path::new("input"), String::from_utf8_lossy(bytes));
    let _ = parse_signature_set(path, &text);
    parse_metadata(path, &text).unwrap_or_default().into_values().for_each(check_eyes);
    let candidates = [1, 2].map(|number| Sample {
        id: format!("nd1R9900{number}"),
        path: format!("nd1/Fall2003/09001d{number}.jpg").into(),
        label: "nd1S09001".into(),
        eyes: None,
    });
    if let Ok(chosen) = parse_training_list(path, &text, &candidates) {
        assert!(!chosen.is_empty() && chosen.iter().all(|&index| index < candidates.len()));
    }
});
