use gaborface_tensor::{Image, Size, simd};

use super::{assert_close, noise};
use crate::resize::resize_on;
use crate::{PreprocessError, resize};

/// The share of input `from` in output `to`, along one axis.
fn share(from: usize, inputs: usize, to: usize, outputs: usize) -> f64 {
    let (from, to, step) = (from as f64, to as f64, inputs as f64 / outputs as f64);
    if step > 1.0 {
        ((from + 1.0).min((to + 1.0) * step) - from.max(to * step)).max(0.0) / step
    } else {
        let centre = ((to + 0.5) * step - 0.5).clamp(0.0, inputs as f64 - 1.0);
        (1.0 - (centre - from).abs()).max(0.0)
    }
}

fn reference_resize(image: &Image<u8>, size: Size) -> Image<f64> {
    let Size { width, height } = image.size();
    Image::from_fn(size, |x, y| {
        let terms = image.as_slice().iter().enumerate().map(|(index, &pixel)| {
            let across = share(index % width, width, x, size.width);
            f64::from(pixel) * across * share(index / width, height, y, size.height)
        });
        terms.sum()
    })
}

#[test]
fn matches_the_reference_with_the_same_bits_on_every_path() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut cases = vec![[70, 6, 35, 3], [9, 9, 9, 9], [1, 1, 5, 4], [90, 30, 1, 1], [3, 4, 80, 9]];
    cases.extend((0..60).map(|_| [60, 24, 24, 24].map(|most| rng.usize(1..most))));
    for [width, height, new_width, new_height] in cases {
        let (image, size) = (noise(width, height), Size::new(new_width, new_height));
        let expected = reference_resize(&image, size);
        assert_close(&resize(image.view(), size).unwrap(), &expected, 0.501);
        let floats = image.view().map(f32::from);
        let resized = resize(floats.view(), size).unwrap();
        assert_close(&resized, &expected, 1e-3);
        for (name, arch) in simd::available() {
            assert_eq!(resize_on(arch, floats.view(), size).unwrap(), resized, "{name}");
        }
    }
}

#[test]
fn a_view_and_its_copy_agree() {
    let photo = noise(50, 50);
    let view = photo.view().crop(7, 2, Size::new(30, 41)).unwrap();
    let size = Size::new(16, 60);
    assert_eq!(resize(view, size).unwrap(), resize(view.to_image().view(), size).unwrap());
}

#[test]
fn unusable_input_is_refused() {
    let (small, huge) = (Size::new(2, 2), Size::new(100_000, 100_000));
    assert!(matches!(resize(noise(0, 4).view(), small), Err(PreprocessError::TooSmall { .. })));
    assert_eq!(resize(noise(4, 4).view(), huge), Err(PreprocessError::TooLarge(huge)));
    let spoilt = Image::from_fn(Size::new(5, 5), |x, y| if x + y == 8 { f32::NAN } else { 1.0 });
    for size in [small, Size::new(5, 5), Size::new(9, 9)] {
        assert_eq!(resize(spoilt.view(), size), Err(PreprocessError::NonFinite));
    }
}
