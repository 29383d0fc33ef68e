//! The fast kernels against reference implementations, and faults that other LBP libraries have had.

mod options;
mod pattern;

use std::f64::consts::TAU;

use gaborface_tensor::simd;

use crate::mapping::Binner;
use crate::*;

const MAPPINGS: [Mapping; 6] = [
    Mapping::Raw,
    Mapping::Uniform,
    Mapping::RotationInvariant,
    Mapping::RotationInvariantUniform,
    Mapping::UniformByOnes,
    Mapping::LeastRotation,
];

fn circle(points: u32, radius: f32) -> Operator {
    Operator::Circular { points, radius }
}

fn plan(operator: Operator, size: Size) -> LbpPlan {
    LbpPlan::new(LbpParams { operator, ..LbpParams::default() }, size).unwrap()
}

fn noise(width: usize, height: usize, brightest: u8) -> Image<u8> {
    let mut rng = fastrand::Rng::with_seed(3);
    Image::from_fn(Size::new(width, height), |_, _| rng.u8(..=brightest))
}

/// The code of one pixel, straight from the definition.
fn reference_code(
    image: &Image<u8>,
    operator: Operator,
    threshold: f64,
    x: usize,
    y: usize,
) -> u32 {
    let Size { width, height } = image.size();
    let at = |x: f64, y: f64| {
        f64::from(image.view().at((x as usize).min(width - 1), (y as usize).min(height - 1)))
    };
    let (x, y) = (x as f64, y as f64);
    let is_set = |&bit: &u32| {
        let (sin, cos) = (TAU * f64::from(bit) / f64::from(operator.points())).sin_cos();
        let (column, row) = match operator {
            Operator::Square => (x + cos.round(), y - sin.round()),
            Operator::Circular { radius, .. } => {
                (x + f64::from(radius) * cos, y - f64::from(radius) * sin)
            }
        };
        let (left, top) = (column.floor(), row.floor());
        let across = |y| at(left, y) + (column - left) * (at(left + 1.0, y) - at(left, y));
        across(top) + (row - top) * (across(top + 1.0) - across(top)) >= at(x, y) + threshold - 1e-9
    };
    (0..operator.points()).filter(is_set).map(|bit| 1 << bit).sum()
}

#[test]
fn codes_match_the_definition_on_every_path() {
    let circles = [(8, 1.0), (8, 2.0), (16, 2.0), (24, 3.0), (32, 2.5), (5, 0.5), (4, 17.0)];
    let operators = circles.map(|(points, radius)| circle(points, radius));
    // The last image has three grey levels, and so is full of ties.
    for image in [noise(37, 53, 255), noise(131, 35, 255), noise(44, 36, 2)] {
        for operator in operators.into_iter().chain([Operator::Square]) {
            let expected =
                Image::from_fn(image.size(), |x, y| reference_code(&image, operator, 0.0, x, y));
            let mut plan = plan(operator, image.size());
            for (name, arch) in simd::available() {
                plan.arch = arch;
                assert!(plan.codes(image.view()).unwrap() == expected, "{operator:?} on {name}");
                let mut scratch = plan.scratch();
                scratch.band.fill(f32::NAN);
                let mut codes = vec![u32::MAX; image.size().area()];
                plan.codes_into(image.view().map(f32::from).view(), &mut scratch, &mut codes)
                    .unwrap();
                assert!(codes == expected.as_slice(), "{operator:?} on {name}, from floats");
            }
        }
    }
}

#[test]
fn a_patch_full_of_ties_has_the_same_codes_on_every_processor() {
    let patch = ["110121", "011112", "121101", "111011", "211110", "101211"];
    let image = Image::from_fn(Size::new(6, 6), |x, y| patch[y].as_bytes()[x]);
    let mut plan = plan(circle(16, 2.0), image.size());
    for (name, arch) in simd::available() {
        plan.arch = arch;
        let codes = plan.codes(image.view()).unwrap();
        let middle = codes.view().crop(2, 2, Size::new(2, 2)).unwrap().to_image();
        assert_eq!(middle.as_slice(), [0x1f04, 0x179f, 0x77f9, 0xffff], "{name}");
    }
}

#[test]
fn flat_images_set_every_bit() {
    let size = Size::new(11, 11);
    for operator in
        [Operator::Square, circle(8, 1.0), circle(8, 2.0), circle(16, 2.0), circle(32, 4.0)]
    {
        let plan = plan(operator, size);
        let all_set = Ok(Image::filled(size, u32::MAX >> (32 - operator.points())));
        for level in 0..=u8::MAX {
            assert_eq!(plan.codes(Image::filled(size, level).view()), all_set);
        }
        assert_eq!(plan.codes(Image::filled(size, 0.1).view()), all_set);
    }
}

#[test]
fn brightness_and_stride_change_nothing() {
    let photo = noise(40, 40, 3);
    let view = photo.view().crop(3, 5, Size::new(30, 21)).unwrap();
    let plan = plan(circle(16, 2.0), view.size());
    let expected = plan.extract(view).unwrap();
    for shift in [0, 1, 100, 252] {
        assert_eq!(plan.extract(view.map(|pixel| pixel + shift).view()).unwrap(), expected);
    }
}

#[test]
fn mappings_match_their_definitions() {
    let mut rng = fastrand::Rng::with_seed(4);
    for points in [2, 3, 8, 12, 24, 31, 32] {
        let all = u32::MAX >> (32 - points);
        let turn =
            |code: u32, by| ((u64::from(code) << points | u64::from(code)) >> by) as u32 & all;
        let least = |code| (0..points).map(|by| turn(code, by)).min().unwrap();
        let runs = (0..points).flat_map(|ones| (0..points).map(move |by| (all >> ones, by)));
        let mut uniform: Vec<u32> = runs.map(|(run, by)| turn(run, by)).chain([0]).collect();
        uniform.sort_unstable();
        uniform.dedup();
        let mut codes: Vec<u32> = (0..=all.min(4095)).collect();
        let classes: Vec<u32> = codes.iter().copied().filter(|&code| least(code) == code).collect();
        codes.extend(uniform.iter().copied().chain((0..500).map(|_| rng.u32(..=all))));

        for mapping in MAPPINGS {
            let binner = match Binner::new(mapping, points) {
                Ok(binner) => binner,
                Err(_) if mapping == Mapping::RotationInvariant => continue,
                Err(_) => Binner::without_table(mapping, points),
            };
            let mut bins = codes.clone();
            binner.apply(&mut bins);
            for (&code, bin) in codes.iter().zip(bins) {
                let rank = uniform.binary_search(&code);
                let expected = match mapping {
                    Mapping::Raw => code,
                    Mapping::LeastRotation => least(code),
                    Mapping::UniformByOnes => {
                        let turns = (0..points).find(|&by| turn(least(code), by) == code).unwrap();
                        let bin =
                            code.count_ones().checked_sub(1).map(|row| 1 + row * points + turns);
                        rank.map_or(uniform.len() as u32, |_| bin.unwrap_or(0))
                    }
                    Mapping::Uniform => rank.unwrap_or(uniform.len()) as u32,
                    Mapping::RotationInvariant => {
                        classes.binary_search(&least(code)).unwrap() as u32
                    }
                    Mapping::RotationInvariantUniform => {
                        rank.map_or(points + 1, |_| code.count_ones())
                    }
                };
                assert_eq!(bin, expected, "{mapping:?} of {code:b} with {points} points");
            }
        }
    }
}

#[test]
fn histograms_count_every_pixel_in_its_cell() {
    let image = noise(37, 53, 255);
    for (mapping, bins) in MAPPINGS.into_iter().zip([256, 59, 36, 10, 59, 256]) {
        for cell in [Size::new(8, 8), Size::new(1, 20), Size::new(usize::MAX, 100)] {
            let params = LbpParams { mapping, cell, ..LbpParams::default() };
            let mut plan = LbpPlan::new(params, image.size()).unwrap();
            assert_eq!(plan.bins(), bins);
            let mut expected = vec![0.0; plan.output_len()];
            for (y, row) in plan.mapped_codes(image.view()).unwrap().view().rows().enumerate() {
                for (x, &bin) in row.iter().enumerate() {
                    let index = y / cell.height * plan.grid().width + x / cell.width;
                    expected[index * bins + bin as usize] += 1.0;
                }
            }
            for (name, arch) in simd::available() {
                plan.arch = arch;
                let mut counts = vec![f32::NAN; plan.output_len()];
                plan.extract_into(image.view(), &mut LbpScratch::default(), &mut counts).unwrap();
                assert!(counts == expected, "{params:?} on {name}");
            }
        }
    }
}

#[test]
fn unusable_settings_are_refused() {
    let size = Size::new(64, 64);
    let error = |operator, mapping, size| {
        LbpPlan::new(LbpParams { operator, mapping, ..LbpParams::default() }, size).unwrap_err()
    };
    assert_eq!(error(circle(33, 4.0), Mapping::Uniform, size), LbpError::Points(33));
    assert_eq!(error(circle(0, 4.0), Mapping::Uniform, size), LbpError::Points(0));
    assert_eq!(error(circle(8, 0.0), Mapping::Uniform, size), LbpError::Radius(0.0));
    assert_eq!(error(circle(24, 3.0), Mapping::Raw, size), LbpError::TooManyBins(24));
    for size in [Size::new(0, 0), Size::new(2, 64)] {
        assert_eq!(
            error(Operator::Square, Mapping::Raw, size),
            LbpError::TooSmall { size, least: 3 }
        );
    }
    for size in [Size::new(usize::MAX, 9), Size::new(4000, 3000)] {
        assert_eq!(error(circle(16, 2.0), Mapping::Raw, size), LbpError::TooLarge(size));
    }
    let cell = Size::new(8, 0);
    let no_cell = LbpPlan::new(LbpParams { cell, ..LbpParams::default() }, size);
    assert_eq!(no_cell.err(), Some(LbpError::EmptyCell(cell)));
}

#[test]
fn unusable_images_are_refused() {
    let plan = plan(Operator::default(), Size::new(16, 40));
    for image in [noise(5, 5, 255), noise(40, 16, 255)] {
        assert!(matches!(plan.extract(image.view()), Err(LbpError::WrongSize { .. })));
    }
    let spoilt = Image::from_fn(plan.size(), |x, y| if x + y == 54 { f32::NAN } else { 0.0 });
    assert_eq!(plan.extract(spoilt.view()), Err(LbpError::NonFinite));
    let short = plan.extract_into(noise(16, 40, 9).view(), &mut plan.scratch(), &mut [0.0; 3]);
    assert_eq!(short, Err(LbpError::Length { expected: 590, found: 3 }));
}

#[test]
fn measures_take_counts_and_nothing_else() {
    let (a, b) = ([3.0, 0.0, 1.0, 2.0].repeat(25), [1.0, 0.0, 3.0, 0.0].repeat(25));
    assert_eq!([chi_square(&a, &b), chi_square(&a, &a)], [Ok(100.0), Ok(0.0)]);
    assert_eq!([intersection(&a, &b), intersection(&a, &a)], [Ok(50.0), Ok(150.0)]);
    for measure in [chi_square, intersection] {
        assert_eq!(measure(&a, &[]), Err(LbpError::Length { expected: 100, found: 0 }));
        assert_eq!(measure(&[], &[]), Err(LbpError::NotCounts));
        for bad in [-1.0, f32::NAN, f32::INFINITY] {
            assert_eq!(measure(&[bad], &[1.0]), Err(LbpError::NotCounts));
        }
    }
}
