//! Lists of kernels, with every border, against their formula summed pixel by pixel in `f64`.

use std::f64::consts::{PI, TAU};

use rustfft::num_complex::Complex64;

use super::convolution::check;
use super::noise;
use crate::*;

const BORDERS: [Border; 5] =
    [Border::Zero, Border::Replicate, Border::Reflect, Border::Mirror, Border::Wrap];

fn convolved(image: &Image<f32>, kernel: GaborKernel, border: Border) -> Vec<Complex64> {
    let GaborKernel { sigma, theta, wavelength, aspect_ratio, phase, gain, dc, .. } = kernel;
    let (size, (sin, cos)) = (kernel.size.unwrap(), theta.sin_cos());
    let offsets = |side: usize| -(side as isize / 2)..=side as isize / 2;
    let mut taps = Vec::new();
    for (x, y) in offsets(size.height).flat_map(|y| offsets(size.width).map(move |x| (x, y))) {
        let v = y as f64 * cos - x as f64 * sin;
        let u = x as f64 * cos + y as f64 * sin + kernel.curvature * v * v;
        let envelope = gain * (-(u * u + (aspect_ratio * v).powi(2)) / (2.0 * sigma * sigma)).exp();
        taps.push((x, y, envelope * (Complex64::cis(TAU * u / wavelength + phase) - dc)));
    }
    let response = |x: usize, y: usize| {
        let product = |&(dx, dy, tap): &(isize, isize, Complex64)| {
            let x = border.source(x as isize - dx, image.size().width)?;
            let y = border.source(y as isize - dy, image.size().height)?;
            Some(tap * f64::from(image.view().at(x, y)))
        };
        taps.iter().filter_map(product).sum()
    };
    Image::from_fn(image.size(), response).into_vec()
}

fn check_plans(image: &Image<f32>, kernels: &[GaborKernel], border: Border) {
    let expected: Vec<_> = kernels.iter().flat_map(|&one| convolved(image, one, border)).collect();
    let maps = MapPlan::from_kernels(kernels, image.size(), border).unwrap();
    check(&Vec::from_iter(expected.iter().flat_map(|z| [z.re, z.im])), |way, scratch, out| {
        let out = pulp::bytemuck::cast_slice_mut(out);
        MapPlan(maps.0.on(way)).complex_into(image.view(), scratch, out).unwrap();
    });
    let real = FilterPlan::new(kernels, image.size(), border).unwrap();
    check(&Vec::from_iter(expected.iter().map(|z| z.re)), |way, scratch, out| {
        FilterPlan(real.0.on(way)).filter_into(image.view(), scratch, out).unwrap();
    });
}

#[test]
fn small_kernels_match_in_any_order_with_any_border() {
    let round = GaborKernel::new(1.5, 0.0, 4.5).with_size(Some(Size::new(7, 7)));
    let shapes = [
        round,
        round.with_size(Some(Size::new(4, 9))).with_phase(0.7),
        round.with_size(Some(Size::new(1, 1))),
        round.with_dc(0.1),
        round.with_aspect_ratio(0.5),
        round.with_aspect_ratio(2.0).with_phase(PI / 2.0).with_size(Some(Size::new(7, 3))),
        round.with_aspect_ratio(0.5).with_phase(PI / 2.0).with_dc(0.1),
        round.with_curvature(0.1).with_dc(0.2).with_phase(1.0),
    ];
    for thetas in [&[0.0, 0.4, PI - 0.4, -0.4, PI / 2.0, PI][..], &[2.0, 0.0]] {
        let turned = |&theta| shapes.map(|shape| shape.with_theta(theta));
        let kernels: Vec<_> = thetas.iter().flat_map(turned).collect();
        for (image, border) in
            [noise(19, 11), noise(2, 1)].iter().flat_map(|i| BORDERS.map(|b| (i, b)))
        {
            check_plans(image, &kernels, border);
        }
    }
}

#[test]
fn long_rows_of_taps_match_where_they_slide() {
    let round = GaborKernel::new(20.0, 0.0, 9.0).with_gain(0.05).with_size(Some(Size::new(71, 3)));
    check_plans(&noise(100, 4), &[0.0, 0.5].map(|theta| round.with_theta(theta)), Border::Mirror);
}

#[test]
fn large_kernels_match_within_and_across_tiles() {
    let oval = GaborKernel::new(6.0, 0.0, 9.0).with_aspect_ratio(0.5).with_gain(0.05);
    let oval = oval.with_size(Some(Size::new(61, 41))).with_phase(0.3);
    let kernels = [0.0, 0.5, 2.0].map(|theta| oval.with_theta(theta));
    for (image, border) in [noise(20, 23), noise(300, 16), noise(16, 300)].iter().zip(&BORDERS[1..])
    {
        check_plans(image, &kernels, *border);
    }
    check_plans(&noise(30, 31), &kernels, Border::Zero);
}
