//! FERET's lists and annotations are refused, or give images' names and usable eyes.

#![no_main]

use std::path::Path;

use gaborface_datasets::feret::{parse_coordinates, parse_ground_truth, parse_names};
use gaborface_fuzz::check_eyes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, text) = (Path::new("input"), String::from_utf8_lossy(bytes));
    if let Ok(names) = parse_names(path, &text) {
        assert_eq!(parse_names(path, &names.join("\n")).unwrap(), names);
    }
    parse_coordinates(path, &text).unwrap_or_default().into_values().for_each(check_eyes);
    parse_ground_truth(path, &text).unwrap_or_default().into_iter().for_each(check_eyes);
});
