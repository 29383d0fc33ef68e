//! An image is refused, or decodes to the size in its header.

#![no_main]

use gaborface_fuzz::{abort_only_at_our_own_panics, check_image};

libfuzzer_sys::fuzz_target!(init: abort_only_at_our_own_panics(), |bytes: &[u8]| check_image(bytes));
