//! The fast kernels against reference implementations in `f64`, on every instruction set.

mod lighting;
mod resize;
mod warp;

use gaborface_tensor::{Image, ImageView, Pixel, Size};

fn noise(width: usize, height: usize) -> Image<u8> {
    let mut rng = fastrand::Rng::with_seed((width * 1000 + height) as u64);
    Image::from_fn(Size::new(width, height), |_, _| rng.u8(..))
}

/// The pixel at (`x`, `y`), with the edges repeated.
fn clamped<T: Copy>(image: ImageView<'_, T>, x: i64, y: i64) -> T {
    let clamp = |position: i64, len: usize| position.clamp(0, len as i64 - 1) as usize;
    image.at(clamp(x, image.size().width), clamp(y, image.size().height))
}

fn bilinear(image: ImageView<'_, f32>, x: f64, y: f64) -> f64 {
    let at =
        |right, down| f64::from(clamped(image, x.floor() as i64 + right, y.floor() as i64 + down));
    let across = |down| at(0, down) + (x - x.floor()) * (at(1, down) - at(0, down));
    across(0) + (y - y.floor()) * (across(1) - across(0))
}

#[track_caller]
fn assert_close<T: Pixel>(found: &Image<T>, expected: &Image<f64>, tolerance: f64) {
    assert_eq!(found.size(), expected.size());
    for (index, (found, expected)) in found.as_slice().iter().zip(expected.as_slice()).enumerate() {
        let found = f64::from(found.to_f32());
        assert!((found - expected).abs() <= tolerance, "pixel {index}: {found}, not {expected}");
    }
}
