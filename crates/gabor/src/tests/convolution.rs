//! Every plan against the kernel's formula, summed pixel by pixel in `f64`.

use std::f64::consts::{PI, TAU};

use gaborface_tensor::Image;
use rustfft::num_complex::Complex64;

use super::{Way, noise, ways};
use crate::bank::Route;
use crate::scratch::Buffer;
use crate::*;

/// One filter's response at points that all lie `shift` past a pixel, each way.
fn convolver(
    image: &Image<f32>,
    wavelet: Wavelet,
    filter: usize,
    shift: f64,
) -> impl Fn(usize, usize) -> Complex64 {
    let Wavelet { orientations, sigma, curvature, .. } = wavelet;
    let k = wavelet.max_frequency / wavelet.spacing.powi((filter / orientations) as i32);
    let span = if curvature == 0.0 { PI } else { TAU };
    let (sin, cos) = (span * (filter % orientations) as f64 / orientations as f64).sin_cos();
    let radius = (3.0 * sigma / k - 1e-9).ceil();
    let share = |offset: f64| (radius + 1.0 - offset.abs()).clamp(0.0, 1.0);
    let offsets = -(radius as isize) - 1..=radius as isize;
    let mut taps = Vec::new();
    for (dx, dy) in offsets.clone().flat_map(|dy| offsets.clone().map(move |dx| (dx, dy))) {
        let (x, y) = (dx as f64 + shift, dy as f64 + shift);
        let v = -x * sin + y * cos;
        let u = x * cos + y * sin + curvature * v * v;
        let envelope = (k / sigma).powi(2) * (-(k / sigma).powi(2) * (u * u + v * v) / 2.0).exp();
        let wave = Complex64::cis(k * u) - (-sigma * sigma / 2.0).exp();
        taps.push((dx, dy, wave * envelope * share(x) * share(y)));
    }
    move |x, y| {
        let product = |&(dx, dy, tap): &(isize, isize, Complex64)| {
            let x = x.checked_add_signed(-dx).filter(|&x| x < image.size().width)?;
            let y = y.checked_add_signed(-dy).filter(|&y| y < image.size().height)?;
            Some(tap * f64::from(image.view().at(x, y)))
        };
        taps.iter().filter_map(product).sum()
    }
}

/// The modulus at `first`, `first + step`, … each way, repeated over squares of side `step`, and
/// averaged over squares of side `cell`.
fn means(
    image: &Image<f32>,
    wavelet: Wavelet,
    (first, step): (f64, usize),
    cell: usize,
    (columns, rows): (usize, usize),
) -> Vec<f64> {
    let mut means = vec![0.0; wavelet.filters() * rows * columns];
    for (filter, map) in means.chunks_mut(rows * columns).enumerate() {
        let response = convolver(image, wavelet, filter, first.fract());
        let points = [columns, rows].map(|cells| (cells * cell).div_ceil(step));
        let moduli = Image::from_fn(Size::new(points[0], points[1]), |x, y| {
            response(first as usize + x * step, first as usize + y * step).norm()
        });
        for y in 0..rows * cell {
            for x in 0..columns * cell {
                let modulus = moduli.view().at(x / step, y / step);
                map[y / cell * columns + x / cell] += modulus / cell.pow(2) as f64;
            }
        }
    }
    means
}

fn standardise(values: &mut [f64]) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    values.iter_mut().for_each(|value| *value = (*value - mean) / variance.sqrt());
}

/// Runs `write` in every way, the second time with NaN in all of its scratch.
pub(super) fn check(expected: &[f64], write: impl Fn(Way, &mut Scratch, &mut [f32])) {
    for (name, way) in ways() {
        let (mut scratch, mut out) = (Scratch::default(), vec![f32::NAN; expected.len()]);
        write(way, &mut scratch, &mut out);
        let Scratch { pixels, extended, stored, work, sums, pooled } = &mut scratch;
        for Buffer(values) in [pixels, extended, stored, work, sums, pooled] {
            values.fill(f32::NAN);
        }
        out.fill(f32::NAN);
        write(way, &mut scratch, &mut out);
        for (index, (&found, expected)) in out.iter().zip(expected).enumerate() {
            // Values are near 1, and each is a sum of up to thousands of `f32` products.
            let close = (f64::from(found) - expected).abs() < 5e-5;
            assert!(close, "{name}, value {index}: {found} should be {expected}");
        }
    }
}

/// Small wavelets with every kind of symmetry among their orientations.
fn wavelets() -> impl Iterator<Item = Wavelet> {
    let straight = [(8, 0.0), (1, 0.0), (5, 0.0), (14, 0.0)];
    let curved = [(16, 0.2), (1, 0.1), (3, -0.15), (6, 0.05), (28, 0.1)];
    straight.into_iter().chain(curved).map(|(orientations, curvature)| Wavelet {
        scales: 2,
        orientations,
        spacing: 1.6,
        ..Wavelet::new(1.7, curvature)
    })
}

fn check_maps(image: &Image<f32>, wavelet: Wavelet) {
    let (size, plan) = (image.size(), MapPlan::new(wavelet, image.size()).unwrap());
    let map = |filter| {
        let response = convolver(image, wavelet, filter, 0.0);
        Image::from_fn(size, response).into_vec()
    };
    let expected: Vec<_> = (0..wavelet.filters()).flat_map(map).collect();
    let on = |way| MapPlan(plan.0.on(way));
    check(&Vec::from_iter(expected.iter().map(|z| z.norm())), |way, scratch, out| {
        on(way).modulus_into(image.view(), scratch, out).unwrap();
    });
    check(&Vec::from_iter(expected.iter().flat_map(|z| [z.re, z.im])), |way, scratch, out| {
        let mut maps = vec![Complex32::new(f32::NAN, f32::NAN); plan.output_len()];
        on(way).complex_into(image.view(), scratch, &mut maps).unwrap();
        out.copy_from_slice(&Vec::from_iter(maps.iter().flat_map(|z| [z.re, z.im])));
    });
}

#[test]
fn maps_match_at_awkward_sizes() {
    for wavelet in wavelets() {
        for (width, height) in [(2, 1), (1, 7), (19, 11), (115, 3)] {
            check_maps(&noise(width, height), wavelet);
        }
    }
}

#[test]
fn maps_match_with_kernels_larger_than_the_image() {
    check_maps(&noise(9, 7), Wavelet::default());
    check_maps(&noise(7, 5), Wavelet::new(PI, 0.1));
}

#[test]
fn features_match_at_any_stride() {
    let image = noise(37, 23);
    for wavelet in wavelets() {
        for (stride, grid) in [(2, (18, 11)), (3, (12, 8)), (8, (5, 3)), (13, (3, 2))] {
            let mut expected = means(&image, wavelet, ((stride / 2) as f64, stride), stride, grid);
            expected.chunks_mut(grid.0 * grid.1).for_each(standardise);
            let plan = FeaturePlan::new(wavelet, image.size(), stride).unwrap();
            check(&expected, |way, scratch, out| {
                FeaturePlan(plan.0.on(way)).extract_into(image.view(), scratch, out).unwrap();
            });
        }
    }
}

fn check_pooled(image: &Image<f32>, wavelet: Wavelet, cell: usize, step: usize) {
    let grid = (image.size().width / cell, image.size().height / cell);
    let expected = means(image, wavelet, ((step - 1) as f64 / 2.0, step), cell, grid);
    let pooling = Pooling { cell, density: Density::Step(step) };
    let plan = PoolPlan::new(wavelet, image.size(), pooling).unwrap();
    check(&expected, |way, scratch, out| {
        PoolPlan(plan.0.on(way)).extract_into(image.view(), scratch, out).unwrap();
    });
}

#[test]
fn pooled_means_match_at_any_cell_and_step() {
    for wavelet in wavelets() {
        for (cell, step) in
            [(5, 1), (8, 2), (6, 2), (6, 3), (8, 4), (8, 8), (7, 3), (5, 2), (13, 12), (8, 7)]
        {
            check_pooled(&noise(41, 16), wavelet, cell, step);
        }
    }
}

#[test]
fn broad_curved_kernels_take_the_hybrid_route_and_narrow_ones_do_not() {
    for (sigma, is_hybrid) in [(2.0 * PI, true), (0.3, false)] {
        let plan = PoolPlan::new(Wavelet::new(sigma, 0.1), Size::new(128, 160), Pooling::default());
        assert_eq!(matches!(plan.unwrap().0.stages[4].route, Route::Hybrid(_)), is_hybrid);
    }
}

#[test]
fn large_kernels_match_within_and_across_tiles() {
    for (image, orientations) in [(noise(17, 19), 3), (noise(330, 8), 1), (noise(16, 200), 1)] {
        let wavelet = Wavelet { scales: 1, orientations, ..Wavelet::new(19.0, 0.05) };
        check_maps(&image, wavelet);
    }
}

#[test]
fn large_kernels_match_between_pixels() {
    let wavelet = Wavelet { scales: 1, orientations: 1, ..Wavelet::new(31.0, 0.05) };
    for image in [noise(46, 45), noise(400, 20), noise(20, 400)] {
        check_pooled(&image, wavelet, 4, 2);
    }
    check_pooled(&noise(45, 45), wavelet, 5, 2);
}

#[test]
fn blocks_are_standardised_cells_of_the_centred_image() {
    let (image, wavelet) = (noise(21, 13), wavelets().next().unwrap());
    let mean = image.as_slice().iter().sum::<f32>() / image.size().area() as f32;
    let cells = means(&image.view().map(|pixel| pixel - mean), wavelet, (0.0, 1), 3, (7, 4));
    let mut expected = Vec::new();
    for corner in [0, 2, 4, 14, 16, 18] {
        expected.extend(cells.chunks(28).flat_map(|map| [0, 1, 7, 8].map(|at| map[corner + at])));
    }
    expected.chunks_mut(4 * wavelet.filters()).for_each(standardise);
    let blocks = Blocks { block: 6, cell: 3, density: Density::Full };
    let plan = BlockPlan::new(wavelet, image.size(), blocks).unwrap();
    let brighter = image.view().map(|pixel| pixel + 3.0);
    check(&expected, |way, scratch, out| {
        let plan = BlockPlan { bank: plan.bank.on(way), ..plan };
        plan.extract_into(brighter.view(), scratch, out).unwrap();
    });
}
