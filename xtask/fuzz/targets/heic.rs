//! As `image`, but every input is a HEIC, so that no time goes on other formats.

#![no_main]

use gaborface_fuzz::{abort_only_at_our_own_panics, check_image};
use libfuzzer_sys::Corpus;

libfuzzer_sys::fuzz_target!(init: abort_only_at_our_own_panics(), |bytes: &[u8]| -> Corpus {
    if bytes.get(4..8) != Some(b"ftyp") {
        return Corpus::Reject;
    }
    check_image(bytes);
    Corpus::Keep
});
