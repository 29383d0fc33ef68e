use gaborface_tensor::simd::{self, Arch};
use gaborface_tensor::{Image, Size};

use super::{assert_close, clamped, noise};
use crate::{LightingParams, LightingPlan, LightingScratch, PreprocessError};

fn reference_blur(image: &Image<f64>, sigma: f32) -> Image<f64> {
    let radius = (3.0 * sigma).ceil() as i64;
    let variance = f64::from(sigma).powi(2).max(1e-9);
    Image::from_fn(image.size(), |x, y| {
        let (mut sum, mut total) = (0.0, 0.0);
        for down in -radius..=radius {
            for right in -radius..=radius {
                let weight = (-0.5 * (right * right + down * down) as f64 / variance).exp();
                sum += weight * clamped(image.view(), x as i64 + right, y as i64 + down);
                total += weight;
            }
        }
        sum / total
    })
}

fn reference_lighting(image: &Image<u8>, params: LightingParams, mask: &Image<bool>) -> Image<f64> {
    let [gamma, alpha, tau] = [params.gamma, params.alpha, params.tau].map(f64::from);
    let peak = f64::from(*image.as_slice().iter().max().unwrap());
    let lift =
        |pixel: f64| if gamma == 0.0 { (pixel + peak / 256.0).ln() } else { pixel.powf(gamma) };
    let lifted = image.view().map(|pixel| lift(pixel.into()));
    let [inner, outer] =
        [params.inner_sigma, params.outer_sigma].map(|sigma| reference_blur(&lifted, sigma));
    let mut face = Image::from_fn(image.size(), |x, y| {
        if mask.view().at(x, y) { inner.view().at(x, y) - outer.view().at(x, y) } else { 0.0 }
    });
    let kept = mask.as_slice().iter().filter(|&&keep| keep).count() as f64;
    for cap in [f64::INFINITY, tau] {
        let sum: f64 = face.as_slice().iter().map(|value| value.abs().min(cap).powf(alpha)).sum();
        face = face.view().map(|value| value / (sum / kept).powf(1.0 / alpha));
    }
    face.view().map(|value| tau * (value / tau).tanh())
}

fn default_plan(size: Size) -> LightingPlan {
    LightingPlan::new(LightingParams::default(), size).unwrap()
}

#[test]
fn matches_the_reference_with_the_same_bits_on_every_vector_path() {
    let paper = LightingParams::default();
    let cases = [
        (paper, noise(37, 53), false),
        (paper, noise(130, 13), true),
        (LightingParams { gamma: 0.0, inner_sigma: 0.0, ..paper }, noise(64, 20), false),
        (LightingParams { gamma: 1.5, alpha: 1.0, tau: 1.5, ..paper }, noise(13, 40), true),
        (LightingParams { inner_sigma: 0.6, outer_sigma: 5.5, ..paper }, noise(35, 36), false),
    ];
    for (params, image, masked) in cases {
        let mask = Image::from_fn(image.size(), |x, y| !masked || x + y > 20);
        let mut plan = LightingPlan::new(params, image.size()).unwrap();
        if masked {
            plan = plan.with_mask(mask.view()).unwrap();
        }
        let face = plan.normalise(image.view()).unwrap();
        // The power 1/α = 10 magnifies f32 rounding, on values of up to 10.
        let expected = reference_lighting(&image, params, &mask);
        assert_close(&face, &expected, 1e-3);

        let chosen_is_scalar = matches!(plan.arch, Arch::Scalar);
        let floats = image.view().map(f32::from);
        for (name, arch) in simd::available() {
            plan.arch = arch;
            let mut scratch = LightingScratch(vec![f32::NAN; 50_000]);
            let mut output = vec![f32::NAN; image.size().area()];
            plan.normalise_into(floats.view(), &mut scratch, &mut output).unwrap();
            if matches!(arch, Arch::Scalar) == chosen_is_scalar {
                assert_eq!(output, face.as_slice(), "{name}");
            }
            assert_close(&Image::new(output, image.size()).unwrap(), &expected, 1e-3);
        }
    }
}

#[test]
fn the_scale_and_stride_of_the_input_do_not_matter() {
    let photo = noise(40, 40);
    let view = photo.view().crop(3, 5, Size::new(20, 30)).unwrap();
    let plan = default_plan(view.size());
    let expected = plan.normalise(view).unwrap().view().map(f64::from);
    for scale in [1e-30, 1.0 / 255.0, 1e35] {
        let scaled = view.map(|pixel| scale * f32::from(pixel));
        assert_close(&plan.normalise(scaled.view()).unwrap(), &expected, 1e-3);
    }
}

#[test]
fn one_dot_on_black_stays_finite() {
    let dot = Image::from_fn(Size::new(200, 200), |x, y| u8::from((x, y) == (9, 9)));
    let face = default_plan(dot.size()).normalise(dot.view()).unwrap();
    assert!(face.view().is_finite());
    assert_eq!((face.view().at(9, 9), face.view().at(99, 99)), (10.0, 0.0));
}

#[test]
fn unusable_images_are_refused() {
    let size = Size::new(16, 16);
    let plan = default_plan(size);
    let with_corner = |rest: f32, corner: f32| {
        Image::from_fn(size, |x, y| if (x, y) == (15, 15) { corner } else { rest })
    };
    for (image, error) in [
        (with_corner(0.0, -0.0), PreprocessError::Flat),
        (with_corner(0.1, 0.1f32.next_up()), PreprocessError::Flat),
        (with_corner(1.0, -1.0), PreprocessError::Negative),
        (with_corner(1.0, f32::NAN), PreprocessError::NonFinite),
        (with_corner(1.0, f32::NEG_INFINITY), PreprocessError::NonFinite),
    ] {
        assert_eq!(plan.normalise(image.view()), Err(error));
    }
    assert!(matches!(plan.normalise(noise(8, 32).view()), Err(PreprocessError::WrongSize { .. })));
    let short = plan.normalise_into(noise(16, 16).view(), &mut plan.scratch(), &mut [0.0; 9]);
    assert_eq!(short, Err(PreprocessError::OutputLength { expected: 256, found: 9 }));

    let nothing = Image::filled(size, false);
    assert_eq!(plan.clone().with_mask(nothing.view()).err(), Some(PreprocessError::EmptyMask));
    let top = plan.with_mask(Image::from_fn(size, |_, y| y < 4).view()).unwrap();
    assert_eq!(top.normalise(with_corner(1.0, 2.0).view()), Err(PreprocessError::Flat));
}

#[test]
fn unusable_settings_and_sizes_are_refused() {
    let paper = LightingParams::default();
    for params in [
        LightingParams { gamma: -1.0, ..paper },
        LightingParams { inner_sigma: 2.0, ..paper },
        LightingParams { outer_sigma: 1e9, ..paper },
        LightingParams { alpha: 0.0, ..paper },
        LightingParams { tau: f32::NAN, ..paper },
    ] {
        let plan = LightingPlan::new(params, Size::new(64, 64));
        assert!(matches!(plan, Err(PreprocessError::Setting { .. })), "{params:?}");
    }
    for size in [Size::new(0, 0), Size::new(128, 12)] {
        let error = LightingPlan::new(paper, size).err();
        assert_eq!(error, Some(PreprocessError::TooSmall { size, least: 13 }));
    }
    let huge = Size::new(usize::MAX, usize::MAX);
    assert_eq!(LightingPlan::new(paper, huge).err(), Some(PreprocessError::TooLarge(huge)));
}
