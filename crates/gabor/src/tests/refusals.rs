use std::fmt::Debug;

use gaborface_tensor::{Image, Size};

use super::noise;
use crate::*;

const SIZE: Size = Size::new(32, 32);

/// The error that every plan gives for `image`.
fn refusal(image: &Image<f32>) -> GaborError {
    let (wavelet, image) = (Wavelet::default(), image.view());
    let error = MapPlan::new(wavelet, SIZE).unwrap().complex(image).unwrap_err();
    for result in [
        MapPlan::new(wavelet, SIZE).unwrap().modulus(image),
        FeaturePlan::new(wavelet, SIZE, 8).unwrap().extract(image),
        PoolPlan::new(wavelet, SIZE, Pooling::default()).unwrap().extract(image),
        BlockPlan::new(wavelet, SIZE, Blocks::default()).unwrap().extract(image),
    ] {
        assert_eq!(result, Err(error.clone()));
    }
    error
}

/// The name of the setting that `result` refuses.
fn culprit(result: Result<impl Debug, GaborError>) -> &'static str {
    match result {
        Err(GaborError::Setting { name, .. } | GaborError::TooSmall { name, .. }) => name,
        other => panic!("no setting was refused: {other:?}"),
    }
}

#[test]
fn bad_images() {
    assert_eq!(refusal(&noise(0, 32)), GaborError::Empty);
    let found = Size::new(16, 64);
    assert_eq!(refusal(&noise(16, 64)), GaborError::WrongSize { expected: SIZE, found });
    for value in [f32::NAN, f32::NEG_INFINITY, f32::MAX] {
        let mut image = noise(32, 32);
        image.row_mut(31)[31] = value;
        assert_eq!(refusal(&image), GaborError::NonFinite);
    }
}

#[test]
fn only_plans_that_standardise_refuse_a_flat_image() {
    let (wavelet, flat) = (Wavelet::default(), Image::filled(SIZE, 0u8));
    let zeros = |len| Ok(vec![0.0; len]);
    assert_eq!(MapPlan::new(wavelet, SIZE).unwrap().modulus(flat.view()), zeros(40 * 32 * 32));
    let pooled = PoolPlan::new(wavelet, SIZE, Pooling::default()).unwrap();
    assert_eq!(pooled.extract(flat.view()), zeros(40 * 4 * 4));
    assert_eq!(gabor_features(flat.view(), wavelet, 8), Err(GaborError::Flat));
    let blocks = BlockPlan::new(wavelet, SIZE, Blocks::default()).unwrap();
    assert_eq!(blocks.extract(flat.view()), Err(GaborError::Flat));
}

#[test]
fn a_single_scale_needs_no_spacing() {
    let single = Wavelet { scales: 1, ..Wavelet::default() };
    assert_eq!(Wavelet { spacing: 1.0, ..single }.kernels().unwrap(), single.kernels().unwrap());
}

#[test]
fn absurd_kernels() {
    let usual = GaborKernel::new(4.0, 0.0, 10.0);
    let plan = |kernels: &[_]| FilterPlan::new(kernels, SIZE, Border::Wrap);
    for (name, kernel) in [
        ("sigma", usual.with_sigma(0.0)),
        ("theta", usual.with_theta(f64::NAN)),
        ("wavelength", usual.with_wavelength(0.0)),
        ("aspect_ratio", usual.with_aspect_ratio(-1.0)),
        ("phase", usual.with_phase(f64::INFINITY)),
        ("size", usual.with_size(Some(Size::new(0, 3)))),
        ("gain", usual.with_gain(1e6)),
        ("dc", usual.with_dc(2.0)),
        ("curvature", usual.with_curvature(11.0)),
        ("sigma", GaborKernel::from_bandwidth(0.1, 0.0, 0.0)),
    ] {
        assert_eq!(culprit(plan(&[usual, kernel])), name);
    }
    assert_eq!([culprit(plan(&[])), culprit(plan(&[usual; 4097]))], ["kernels"; 2]);
    for huge in [usual.with_aspect_ratio(0.0), usual.with_size(Some(Size::new(usize::MAX, 1)))] {
        assert_eq!(plan(&[huge]).unwrap_err(), GaborError::KernelsTooLarge);
    }
}

#[test]
fn outputs_of_the_wrong_length() {
    let (wavelet, image, scratch) = (Wavelet::default(), noise(32, 32), &mut Scratch::default());
    let refused = Err(GaborError::OutputLength { expected: 640, found: 3 });
    let features = FeaturePlan::new(wavelet, SIZE, 8).unwrap();
    assert_eq!(features.extract_into(image.view(), scratch, &mut [0.0; 3]), refused);
    let blocks = BlockPlan::new(wavelet, SIZE, Blocks::default()).unwrap();
    assert_eq!(blocks.extract_into(image.view(), scratch, &mut [0.0; 3]), refused);
}

#[test]
fn absurd_wavelets() {
    let paper = Wavelet::default();
    for (name, wavelet) in [
        ("scales", Wavelet { scales: 0, ..paper }),
        ("orientations", Wavelet { orientations: usize::MAX, ..paper }),
        ("sigma", Wavelet { sigma: f64::NAN, ..paper }),
        ("max_frequency", Wavelet { max_frequency: 4.0, ..paper }),
        ("spacing", Wavelet { spacing: 0.5, ..paper }),
        ("curvature", Wavelet { curvature: f64::INFINITY, ..paper }),
    ] {
        assert_eq!(culprit(MapPlan::new(wavelet, SIZE)), name);
    }
    for huge in [Wavelet { scales: 32, ..paper }, Wavelet { max_frequency: 1e-320, ..paper }] {
        assert_eq!(huge.kernel(0, 0), Err(GaborError::KernelsTooLarge));
    }
    assert_eq!(culprit(paper.kernel(5, 0)), "scale");
    assert_eq!(culprit(paper.kernel(0, 8)), "orientation");
}

#[test]
fn absurd_sizes() {
    let plan = |size| MapPlan::new(Wavelet::default(), size).unwrap_err();
    assert_eq!(plan(Size::new(5, 0)), GaborError::Empty);
    for size in [[usize::MAX; 2], [70_000, 1], [10_000; 2]].map(|[x, y]| Size::new(x, y)) {
        assert_eq!(plan(size), GaborError::TooLarge { size });
    }
}

#[test]
fn absurd_strides_cells_and_blocks() {
    let wavelet = Wavelet::default();
    for stride in [0, 32, usize::MAX] {
        assert_eq!(culprit(FeaturePlan::new(wavelet, SIZE, stride)), "stride");
    }
    let blocks = |block, cell, step| {
        let density = Density::Step(step);
        culprit(BlockPlan::new(wavelet, SIZE, Blocks { block, cell, density }))
    };
    assert_eq!([blocks(32, 0, 1), blocks(32, usize::MAX, 1)], ["cell"; 2]);
    assert_eq!([blocks(32, 8, 0), blocks(32, 8, 9)], ["step"; 2]);
    assert_eq!([blocks(0, 8, 1), blocks(12, 8, 1), blocks(40, 8, 1)], ["block"; 3]);
}
