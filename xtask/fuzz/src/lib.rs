//! The checks that several targets share.

use std::panic;

use gaborface::Eyes;
use gaborface_eval::{Cmc, Histograms, Roc};
use gaborface_io::ImageFile;

/// A larger image has only its header read, since decoding would take too long.
const MOST_PIXELS: usize = 1 << 18;

/// Panics unless every rate is from 0 to 1 and the histograms can be drawn.
pub fn check_curves(roc: &Roc, histograms: &Histograms, cmc: Option<Cmc>) {
    let mut rates = vec![roc.eer(), roc.auc(), roc.at_far(0.01).unwrap().rate];
    rates.extend(cmc.iter().flat_map(Cmc::rates));
    assert!(rates.iter().all(|rate| (0.0..=1.0).contains(rate)), "{rates:?}");
    let width = histograms.range.end() - histograms.range.start();
    assert!(width.is_finite() && width > 0.0, "{histograms:?}");
}

/// Panics unless the eyes are a finite distance apart.
pub fn check_eyes(eyes: Eyes) {
    assert!(eyes.distance().is_finite() && eyes.distance() > 0.0, "{eyes:?}");
}

/// Panics unless the image is refused, or decodes to the size in its header.
pub fn check_image(bytes: &[u8]) {
    if let Ok(photo) = ImageFile::from_bytes("input", bytes)
        && photo.size().area() <= MOST_PIXELS
    {
        let sizes = [photo.grey().map(|grey| grey.size()), photo.rgb().map(|rgb| rgb.size())];
        assert!(sizes.into_iter().flatten().all(|size| size == photo.size()));
        photo.rgb_reduced(4.0).ok();
        photo.xmp_packets().ok();
    }
}

/// libFuzzer's hook aborts at any panic, but one in a decoder from the registry becomes an error.
pub fn abort_only_at_our_own_panics() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("registry")) {
            abort(panic);
        }
    }));
}
