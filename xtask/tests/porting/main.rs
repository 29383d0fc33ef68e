//! The porting table of docs/crates.md, row by row and on whole images. imageproc runs here. The
//! numbers of scikit-image and OpenCV are stored, and crates/python/tests/test_porting.py checks them.

use std::collections::HashMap;

use gaborface_dct::{DctParams, dct_features};
use gaborface_gabor::{Border, Complex32, GaborKernel, gabor_filter, gabor_maps};
use gaborface_lbp::{
    Image, ImageView, LbpOptions, LbpParams, LbpPlan, Mapping, Operator, Size, chi_square,
    intersection, local_binary_pattern,
};
use gaborface_preprocess::{Point, Similarity, resize, warp};
use image::{GrayImage, ImageBuffer, Luma};
use imageproc::geometric_transformations::{self as geometry, Interpolation, Projection};
use imageproc::local_binary_patterns as patterns;

const BORDERS: [(&str, Border); 5] = [
    ("constant", Border::Zero),
    ("nearest", Border::Replicate),
    ("reflect", Border::Reflect),
    ("mirror", Border::Mirror),
    ("wrap", Border::Wrap),
];

fn bytes() -> Image<u8> {
    Image::from_fn(Size::new(12, 10), |x, y| ((12 * y + x + 1).pow(3) % 251) as u8)
}

fn floats() -> Image<f32> {
    bytes().view().map(f32::from)
}

fn stored(name: &str) -> Vec<f32> {
    let all: HashMap<String, Vec<f32>> =
        serde_json::from_str(include_str!("expected.json")).unwrap();
    all[name].clone()
}

/// Both sides round to `f32`, in sums of up to 200 terms.
fn assert_close(name: &str, found: &[f32], expected: &[f32]) {
    assert_eq!(found.len(), expected.len(), "{name}");
    let scale = expected.iter().fold(0.0, |scale, value| value.abs().max(scale));
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= 1e-5 * scale, "{name}[{index}]: {found}, {expected}");
    }
}

fn check(name: &str, found: &[f32]) {
    assert_close(name, found, &stored(name));
}

fn parts(values: &[Complex32]) -> Vec<f32> {
    values.iter().flat_map(|value| [value.re, value.im]).collect()
}

fn opencvs_kernel() -> GaborKernel {
    let kernel = GaborKernel::new(2.0, 0.5, 5.0).with_aspect_ratio(0.5).with_phase(0.7);
    kernel.with_size(Some(Size::new(7, 4)))
}

/// The real part of the kernel, as a filter that correlates needs it.
fn turned_half_round(kernel: GaborKernel) -> Vec<f32> {
    kernel.taps().unwrap().as_slice().iter().rev().map(|tap| tap.re).collect()
}

fn warped() -> Image<f32> {
    let transform = Similarity::new(1.25, 0.3, Point::new(1.5, -2.0)).unwrap();
    warp(floats().view(), &transform, Size::new(11, 9)).unwrap()
}

#[test]
fn scikit_images_patterns() {
    for method in ["default", "ror", "uniform", "nri_uniform", "var"] {
        let codes = local_binary_pattern(bytes().view(), 8, 1.5, method.parse().unwrap()).unwrap();
        let codes = codes.view().map(|code| code as f32);
        check(&format!("local_binary_pattern {method}"), codes.as_slice());
    }
}

#[test]
fn scikit_images_gabor_filters() {
    let taps = |kernel: GaborKernel| parts(kernel.taps().unwrap().as_slice());
    check("gabor_kernel", &taps(GaborKernel::from_bandwidth(0.4, 0.5, 1.5)));
    let oval = GaborKernel::from_deviations(0.3, 2.0, [1.0, 2.0], 2.0).with_phase(0.7);
    check("gabor_kernel oval", &taps(oval));
    let kernel = GaborKernel::from_bandwidth(0.3, 0.5, 1.0);
    for (mode, border) in BORDERS {
        let maps = gabor_maps(floats().view(), &[kernel], border).unwrap();
        check(&format!("gabor {mode}"), &parts(&maps));
    }
}

#[test]
fn opencvs_gabor_filters() {
    check("getGaborKernel", &turned_half_round(opencvs_kernel()));
    // `filter2D` cannot wrap.
    for (mode, border) in &BORDERS[..4] {
        let response = gabor_filter(bytes().view(), &[opencvs_kernel()], *border).unwrap();
        check(&format!("filter2D {mode}"), &response);
    }
}

#[test]
fn opencvs_histograms() {
    let circle = Operator::Circular { points: 6, radius: 1.0 };
    let params = LbpParams::default().with_operator(circle).with_mapping(Mapping::Raw);
    let options = LbpOptions::default().with_grid(Some(Size::new(3, 2)));
    let plan = LbpPlan::with_options(params, options, bytes().size()).unwrap();
    let counts = plan.extract(bytes().view()).unwrap();
    check("LBPH", &Vec::from_iter(counts.iter().map(|count| count / plan.cell().area() as f32)));

    let values = floats().into_vec();
    let (a, b) = values.split_at(60);
    check("compareHist", &[2.0 * chi_square(a, b).unwrap(), intersection(a, b).unwrap()]);
}

#[test]
fn resizing_and_warping() {
    for (name, width, height) in
        [("downscale_local_mean", 4, 5), ("resize area", 5, 7), ("resize linear", 15, 11)]
    {
        check(name, resize(floats().view(), Size::new(width, height)).unwrap().as_slice());
    }
    check("warpAffine", warped().as_slice());
}

#[test]
fn opencvs_dct() {
    let (image, block) = (floats(), Size::new(8, 8));
    let params = DctParams::default().with_region(block).with_skip(0);
    let found = dct_features(image.view().crop(0, 0, block).unwrap(), params).unwrap();
    let zig_zag = [0, 1, 8, 16, 9, 2, 3, 10, 17, 24];
    assert_close("dct", &found, &zig_zag.map(|place| stored("dct")[place]));
}

#[test]
fn imageprocs_patterns() {
    // Few grey levels, so that there are ties.
    let mut random = fastrand::Rng::with_seed(1);
    let photo = GrayImage::from_fn(40, 30, |_, _| Luma([random.u8(..6)]));
    let image = ImageView::from(&photo);
    let mapped = |mapping| {
        let params = LbpParams::default().with_operator(Operator::Square).with_mapping(mapping);
        LbpPlan::new(params, image.size()).unwrap().mapped_codes(image).unwrap()
    };
    let maps = [Mapping::Raw, Mapping::LeastRotation, Mapping::Uniform].map(mapped);
    for (x, y) in (1..29).flat_map(|y| (1..39).map(move |x| (x, y))) {
        let [code, least, bin] = maps.each_ref().map(|map| map.view().at(x, y) as u8);
        let theirs = patterns::local_binary_pattern(&photo, x as u32, y as u32).unwrap();
        assert_eq!((!code).reverse_bits().rotate_left(3), theirs);
        assert_eq!(least, patterns::min_shift(code));
        assert_eq!(bin < 58, patterns::count_transitions(theirs) <= 2);
    }
}

#[test]
fn imageprocs_filter_and_warp() {
    type Floats = ImageBuffer<Luma<f32>, Vec<f32>>;
    let photo = Floats::try_from(floats()).unwrap();
    let taps = turned_half_round(opencvs_kernel());
    let kernel = imageproc::kernel::Kernel::new(&taps, 7, 5);
    let theirs: Floats = imageproc::filter::filter(&photo, kernel, |value| value);
    let ours = gabor_filter((&photo).into(), &[opencvs_kernel()], Border::Replicate).unwrap();
    assert_close("filter", &ours, &theirs);

    let projection =
        Projection::translate(1.5, -2.0) * Projection::rotate(0.3) * Projection::scale(1.25, 1.25);
    let (linear, edges) = (Interpolation::Bilinear, geometry::Border::Replicate);
    let mut theirs = Floats::new(11, 9);
    geometry::warp_into(&photo, projection, linear, edges, &mut theirs);
    assert_close("warp", warped().as_slice(), &theirs);
}
