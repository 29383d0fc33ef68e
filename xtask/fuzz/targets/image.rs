//! An image is refused, or decodes to the size in its header.

#![no_main]

use std::panic;

use gaborface_io::ImageFile;

/// A larger image has only its header read, since decoding would take too long.
const MOST_PIXELS: usize = 1 << 18;

/// libFuzzer's hook aborts at any panic, but one in a decoder from the registry becomes an error.
fn abort_only_at_our_own_panics() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("registry")) {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: abort_only_at_our_own_panics(), |bytes: &[u8]| {
    if let Ok(photo) = ImageFile::from_bytes("input", bytes)
        && photo.size().area() <= MOST_PIXELS
    {
        let sizes = [photo.grey().map(|grey| grey.size()), photo.rgb().map(|rgb| rgb.size())];
        assert!(sizes.into_iter().flatten().all(|size| size == photo.size()));
        photo.rgb_reduced(4.0).ok();
    }
});
