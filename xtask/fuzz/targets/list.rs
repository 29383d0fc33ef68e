//! A list of photos is refused, or gives labels of one line and finite eyes.

#![no_main]

use gaborface_io::{Entry, parse_list};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for Entry { label, eyes, .. } in parse_list("input", text).unwrap_or_default() {
        assert!(label.is_none_or(|label| !label.is_empty() && !label.contains('\n')));
        let points = eyes.into_iter().flat_map(|eyes| [eyes.left(), eyes.right()]);
        assert!(points.flat_map(|point| [point.x, point.y]).all(f32::is_finite));
    }
});
