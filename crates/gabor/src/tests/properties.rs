use std::f64::consts::PI;

use gaborface_tensor::{Image, Size};

use super::noise;
use crate::*;

#[test]
fn the_family_has_20_wavelets_and_1440_filters() {
    let family = Wavelet::curvature_family();
    assert_eq!(family.len(), 20);
    assert_eq!(family.iter().map(Wavelet::filters).sum::<usize>(), 1440);
    assert_eq!(family[3], Wavelet::default());
}

#[test]
fn the_response_to_one_bright_pixel_is_the_kernel() {
    let wavelet = Wavelet { scales: 2, ..Wavelet::new(PI, 0.1) };
    let kernel = wavelet.kernel(1, 11).unwrap();
    assert_eq!(kernel.size(), Size::new(19, 19));
    let impulse = Image::from_fn(kernel.size(), |x, y| u8::from((x, y) == (9, 9)));
    let maps = MapPlan::new(wavelet, kernel.size()).unwrap().complex(impulse.view()).unwrap();
    let map = maps.chunks(19 * 19).nth(16 + 11).unwrap();
    assert!(map.iter().zip(kernel.as_slice()).all(|(a, b)| (a - b).norm() < 1e-7));
}

/// <https://github.com/scikit-image/scikit-image/issues/2963>
#[test]
fn all_orientations_have_one_support_and_equal_energy() {
    for scale in 0..5 {
        let describe = |orientation| {
            let kernel = Wavelet::default().kernel(scale, orientation).unwrap();
            (kernel.size(), kernel.as_slice().iter().map(Complex32::norm_sqr).sum::<f32>())
        };
        let (size, energy) = describe(0);
        for (other_size, other_energy) in (1..8).map(describe) {
            assert_eq!(other_size, size);
            assert!((other_energy / energy - 1.0).abs() < 1e-4);
        }
    }
}

#[test]
fn straight_kernels_barely_respond_to_brightness() {
    for wavelet in Wavelet::curvature_family().into_iter().filter(Wavelet::is_straight) {
        for filter in 0..40 {
            let kernel = wavelet.kernel(filter / 8, filter % 8).unwrap();
            // The gain at the kernel's own frequency is about 2π. Only the cut lets any DC through.
            let gain = kernel.as_slice().iter().sum::<Complex32>().norm();
            assert!(gain < 0.004 * std::f32::consts::TAU, "{wavelet:?}, filter {filter}: {gain}");
        }
    }
}

#[test]
fn bytes_in_a_strided_view_give_the_signed_responses_of_their_floats() {
    let frame = noise(40, 30).view().map(|value| (127.0 * value + 128.0) as u8);
    let bytes = frame.view().crop(3, 2, Size::new(21, 17)).unwrap();
    let plan = MapPlan::new(Wavelet::new(PI, 0.0), bytes.size()).unwrap();
    let maps = plan.complex(bytes).unwrap();
    assert_eq!(maps, plan.complex(bytes.map(f32::from).view()).unwrap());
    assert!(maps.iter().any(|response| response.re < -1.0));
}

#[test]
fn features_ignore_contrast_over_the_whole_accepted_range() {
    let image = noise(32, 32);
    let plan = FeaturePlan::new(Wavelet::default(), image.size(), 8).unwrap();
    let expected = plan.extract(image.view()).unwrap();
    for gain in [2e-12, 1e12] {
        let found = plan.extract(image.view().map(|pixel| gain * pixel).view()).unwrap();
        assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-3));
    }
}

#[test]
fn automatic_steps_follow_the_bandwidth_and_prefer_to_divide_the_cell() {
    let steps = |sigma, curvature, cell| {
        let (size, pooling) = (Size::new(128, 160), Pooling { cell, ..Pooling::default() });
        PoolPlan::new(Wavelet::new(sigma, curvature), size, pooling).unwrap().steps()
    };
    assert_eq!(steps(PI / 2.0, 0.0, 8), [2, 2, 2, 4, 4]);
    assert_eq!(steps(PI, 0.0, 8), [2, 4, 4, 4, 4]);
    assert_eq!(steps(PI, 0.0, 6), [3, 3, 3, 3, 3]);
    assert_eq!(steps(PI, 0.0, 7), [3, 3, 3, 3, 4]);
    assert_eq!(steps(PI, 0.0, 1), [1, 1, 1, 1, 1]);
    assert_eq!(steps(2.0 * PI, 0.0, 8), [4, 4, 4, 4, 8]);
    assert_eq!(steps(2.0 * PI, 0.2, 8), [2, 4, 4, 4, 4]);
}

#[test]
fn automatic_blocks_are_close_to_exact_ones() {
    // Running sums give noise the falling spectrum of a photograph.
    let white = noise(64, 32);
    let smooth = |x: usize, y: usize| -> f32 {
        white.view().rows().take(y + 1).flat_map(|row| &row[x.saturating_sub(5)..=x]).sum()
    };
    let image = Image::from_fn(white.size(), smooth);
    for (curvature, cell) in [(0.0, 8), (0.1, 8), (0.0, 7), (0.1, 5)] {
        let wavelet = Wavelet::new(PI, curvature);
        let [exact, quick] = [Density::Full, Density::Automatic].map(|density| {
            let plan =
                BlockPlan::new(wavelet, image.size(), Blocks { block: 4 * cell, cell, density });
            plan.unwrap().extract(image.view()).unwrap()
        });
        let cosine = gaborface_tensor::simd::dot(&exact, &quick) / exact.len() as f32;
        assert!(cosine > 0.997, "{wavelet:?}: {cosine}");
    }
}

#[test]
fn threads_share_plans_and_plans_share_scratch() {
    let image = noise(40, 33);
    let plans = [Wavelet::new(PI, 0.1), Wavelet::default(), Wavelet::new(1.0, 0.0)]
        .map(|wavelet| PoolPlan::new(wavelet, image.size(), Pooling::default()).unwrap());
    let compare = || {
        let mut scratch = Scratch::default();
        for plan in &plans {
            let mut out = vec![0.0; plan.output_len()];
            plan.extract_into(image.view(), &mut scratch, &mut out).unwrap();
            assert_eq!(out, plan.clone().extract(image.view()).unwrap());
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(compare);
        compare();
    });
}
