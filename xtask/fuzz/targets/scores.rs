//! A list of scores is refused, or evaluates to rates. Any names that we write are read back.

#![no_main]

use gaborface_eval::files::bob::{self, Layout, Record};
use gaborface_eval::{Histograms, Roc};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(list) = bob::read(bytes, bytes.len() % 2 == 1) {
        let (genuine, impostor) = (list.genuine(), list.impostor());
        if let Ok(roc) = Roc::new(&genuine, &impostor) {
            let histograms = Histograms::new(&genuine, &impostor, 7).unwrap();
            gaborface_fuzz::check_curves(&roc, &histograms, list.cmc().ok());
        }
    }
    if let Some((one, other)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('~')) {
        check_names(one, other);
    }
});

/// Writes and reads every pairing of two names.
fn check_names(one: &str, other: &str) {
    let records =
        [(one, one), (one, other), (other, one), (other, other)].map(|(gallery, probe)| Record {
            gallery_person: gallery,
            gallery_label: gallery,
            probe_person: probe,
            probe_label: probe,
            score: 0.5,
        });
    for layout in [Layout::FourColumns, Layout::FiveColumns, Layout::Csv] {
        let mut written = Vec::new();
        bob::write(&mut written, layout, records).unwrap();
        let list = bob::read(&written, false).unwrap();
        let counts = [list.genuine().len(), list.impostor().len()];
        // Outside ASCII, two strings may be encodings of one name.
        let may_be_one = one == other || !one.is_ascii() || !other.is_ascii();
        assert!(counts == [4, 0] && may_be_one || counts == [2, 2] && one != other, "{counts:?}");
    }
}
