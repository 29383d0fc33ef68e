//! A TIFF is refused, or decodes to the size in its header. The seeds have palettes.

#![no_main]

use gaborface_io::Photo;
use libfuzzer_sys::Corpus;

/// A larger image has only its header read, since decoding would take too long.
const MOST_PIXELS: usize = 1 << 18;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    if !bytes.starts_with(b"II") && !bytes.starts_with(b"MM") {
        return Corpus::Reject;
    }
    if let Ok(photo) = Photo::from_bytes("input", bytes)
        && photo.size().area() <= MOST_PIXELS
        && let Ok(grey) = photo.grey()
    {
        assert_eq!([grey.size(), photo.rgb().unwrap().size()], [photo.size(); 2]);
    }
    Corpus::Keep
});
