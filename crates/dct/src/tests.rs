//! The fast transform against the definition, and the normaliser.

use std::f64::consts::PI;

use gaborface_tensor::{Image, MatrixView, Size, simd};

use crate::*;

/// The start of JPEG's zig-zag, as (u, v).
const ZIG_ZAG: [(usize, usize); 11] =
    [(0, 0), (1, 0), (0, 1), (0, 2), (1, 1), (2, 0), (3, 0), (2, 1), (1, 2), (0, 3), (0, 4)];

fn noise(size: Size) -> Image<u8> {
    let mut rng = fastrand::Rng::with_seed(5);
    Image::from_fn(size, |_, _| rng.u8(..))
}

fn reference_features(image: &Image<u8>, params: DctParams) -> Vec<f64> {
    let (DctParams { block, region, .. }, size) = (params, image.size());
    let cosine = |frequency: usize, pixel: usize| {
        let wave = (PI * ((2 * pixel + 1) * frequency) as f64 / (2 * block) as f64).cos();
        wave * ((1 + frequency.min(1)) as f64 / block as f64).sqrt()
    };
    let mut corners = Vec::new();
    for top in (0..size.height.next_multiple_of(region.height)).step_by(block) {
        let lefts = (0..size.width.next_multiple_of(region.width)).step_by(block);
        corners.extend(lefts.map(|left| (left, top)));
    }
    corners.sort_by_key(|&(left, top)| (top / region.height, left / region.width));
    let mut features = Vec::new();
    for (left, top) in corners {
        for &(u, v) in &ZIG_ZAG[params.skip..][..params.coefficients] {
            let term = |index: usize| {
                let (x, y) = (index % block, index / block);
                let (column, row) =
                    ((left + x).min(size.width - 1), (top + y).min(size.height - 1));
                f64::from(image.view().at(column, row)) * cosine(u, x) * cosine(v, y)
            };
            features.push((0..block * block).map(term).sum());
        }
    }
    features
}

#[test]
fn features_match_the_definition_on_every_path() {
    let with_mean = DctParams { block: 5, coefficients: 7, skip: 0, region: Size::new(15, 10) };
    let photo = noise(Size::new(100, 70));
    for params in [DctParams::default(), with_mean] {
        for size in [Size::new(96, 64), Size::new(37, 53)] {
            let view = photo.view().crop(2, 3, size).unwrap();
            let mut plan = DctPlan::new(params, size).unwrap();
            let (features, expected) =
                (plan.extract(view).unwrap(), reference_features(&view.to_image(), params));
            assert_eq!([features.len(), plan.regions() * plan.region_len()], [expected.len(); 2]);
            for (&found, expected) in features.iter().zip(expected) {
                // Sums of up to 2,040 in f32.
                assert!((f64::from(found) - expected).abs() < 1e-3, "{found}, not {expected}");
            }
            for (name, arch) in simd::available() {
                plan.arch = arch;
                let mut scratch = DctScratch(vec![[f32::NAN; 16]; 200]);
                let mut output = vec![f32::NAN; plan.output_len()];
                plan.extract_into(view.map(f32::from).view(), &mut scratch, &mut output).unwrap();
                assert_eq!(output, features, "{name}");
            }
        }
    }
}

#[test]
fn all_coefficients_together_keep_the_energy() {
    let image = noise(Size::new(32, 32));
    let params = DctParams { coefficients: 64, skip: 0, ..DctParams::default() };
    let features = DctPlan::new(params, image.size()).unwrap().extract(image.view()).unwrap();
    let pixels = image.view().map(f32::from).into_vec();
    assert!((simd::dot(&features, &features) / simd::dot(&pixels, &pixels) - 1.0).abs() < 1e-5);
}

#[test]
fn flat_blocks_give_exact_zeros_and_cannot_be_fitted() {
    let plan = DctPlan::new(DctParams::default(), Size::new(32, 32)).unwrap();
    let features = plan.extract(Image::filled(plan.size(), 0.7).view()).unwrap();
    assert_eq!(features, [0.0; 160]);
    let fitted = DctNormaliser::fit(plan.params(), MatrixView::from_row(&features));
    assert_eq!(fitted, Err(DctError::NoVariation));
}

#[test]
fn the_normaliser_divides_by_deviations_then_by_length() {
    // Deviations of 1, 10 and 0.
    let training = [4.0, 10.0, 7.0, 6.0, -10.0, 7.0];
    let params = DctParams { coefficients: 3, ..DctParams::default() };
    let normaliser =
        DctNormaliser::fit(&params, MatrixView::new(&training, 2, 3).unwrap()).unwrap();
    let mut features = [3.0, -40.0, 9.0, 0.0, 0.0, 0.0];
    normaliser.apply(&mut features).unwrap();
    assert_eq!(features, [0.6, -0.8, 0.0, 0.0, 0.0, 0.0]);

    let partial = normaliser.apply(&mut [1.0; 4]);
    assert_eq!(partial, Err(DctError::PartialBlock { found: 4, coefficients: 3 }));
    assert_eq!(normaliser.apply(&mut [1.0, f32::NAN, 1.0]), Err(DctError::NonFinite));
    let spoilt = DctNormaliser::fit(&params, MatrixView::from_row(&[f32::INFINITY; 3]));
    assert_eq!(spoilt, Err(DctError::NonFinite));
}

#[test]
fn unusable_settings_and_images_are_refused() {
    let (usual, size) = (DctParams::default(), Size::new(32, 64));
    let error = |params, size| DctPlan::new(params, size).unwrap_err();
    assert_eq!(error(DctParams { block: 0, ..usual }, size), DctError::Block(0));
    assert!(matches!(error(DctParams { skip: 55, ..usual }, size), DctError::Coefficients { .. }));
    assert!(matches!(error(DctParams { block: 5, ..usual }, size), DctError::Region { .. }));
    assert!(matches!(error(usual, Size::new(0, 0)), DctError::TooSmall { .. }));
    assert!(matches!(error(usual, Size::new(usize::MAX, 32)), DctError::TooLarge(_)));

    let plan = DctPlan::new(usual, size).unwrap();
    let turned = noise(Size::new(64, 32));
    assert!(matches!(plan.extract(turned.view()), Err(DctError::WrongSize { .. })));
    let short = plan.extract_into(noise(size).view(), &mut plan.scratch(), &mut []);
    assert_eq!(short, Err(DctError::OutputLength { expected: 320, found: 0 }));
    let spoilt = Image::from_fn(size, |x, y| if (x, y) == (9, 9) { f32::NAN } else { 1.0 });
    assert_eq!(plan.extract(spoilt.view()), Err(DctError::NonFinite));
}
