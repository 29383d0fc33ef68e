//! `local_binary_pattern` against its definition, one pixel at a time.

use super::*;
use crate::pattern::pattern_on;

const METHODS: [&str; 5] = ["default", "ror", "uniform", "nri_uniform", "var"];

fn reference(image: &Image<f64>, points: u32, radius: f64, method: Method) -> Image<f64> {
    let Size { width, height } = image.size();
    let at = |x: f64, y: f64| {
        let inside = (0.0..width as f64).contains(&x) && (0.0..height as f64).contains(&y);
        if inside { image.view().at(x as usize, y as usize) } else { 0.0 }
    };
    let binner = method.mapping().map(|mapping| Binner::without_table(mapping, points));
    Image::from_fn(image.size(), |x, y| {
        let (x, y, count) = (x as f64, y as f64, f64::from(points));
        let level = |bit| {
            let (sin, cos) = (TAU * f64::from(bit) / count).sin_cos();
            let step = |unit: f64| (radius * unit * 1e5).round_ties_even() / 1e5;
            let (x, y) = (x + step(cos), y + step(-sin));
            let (right, low) = (x - x.floor(), y - y.floor());
            let across = |y| (1.0 - right) * at(x.floor(), y) + right * at(x.ceil(), y);
            (1.0 - low) * across(y.floor()) + low * across(y.ceil())
        };
        let Some(binner) = &binner else {
            let sum: f64 = (0..points).map(level).sum();
            let squares: f64 = (0..points).map(level).map(|level| level * level).sum();
            let variance = (squares - sum * sum / count) / count;
            return if variance == 0.0 { f64::NAN } else { variance };
        };
        let mut code = [(0..points).map(|bit| u32::from(level(bit) >= at(x, y)) << bit).sum()];
        binner.apply(&mut code);
        code[0].into()
    })
}

fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}

#[test]
fn every_method_has_the_bits_of_its_definition_on_every_path() {
    // The last two are full of ties, and of differences that `f32` would lose.
    let images = [(1, 1, 1.0), (3, 40, 1.0), (67, 19, 1.0), (35, 9, 1e-9)]
        .map(|(x, y, unit)| noise(x, y, 2).view().map(|level| 0.7 + unit * f64::from(level)));
    let circles = [(8, 1.0), (16, 2.0), (7, 1.7), (32, 4.0), (1, 0.0), (4, 0.3), (3, 45.5)];
    for (image, (points, radius)) in images.iter().flat_map(|image| circles.map(|at| (image, at))) {
        for method in METHODS.map(|name| name.parse().unwrap()) {
            let expected = bits(reference(image, points, radius, method).as_slice());
            for (name, arch) in simd::available() {
                let mut found = vec![-1.0; expected.len()];
                pattern_on(arch, image.view(), points, radius, method, &mut found).unwrap();
                assert!(bits(&found) == expected, "{method:?} of ({points}, {radius}) on {name}");
            }
        }
    }
}

#[test]
fn neither_the_type_of_pixel_nor_the_stride_matters() {
    fn codes<T: Pixel>(image: ImageView<'_, T>) -> Image<f64> {
        local_binary_pattern(image, 8, 1.0, Method::Default).unwrap()
    }
    let photo = noise(40, 40, 3);
    let bytes = photo.view().crop(3, 5, Size::new(30, 21)).unwrap();
    assert_eq!(codes(bytes), codes(bytes.map(u16::from).view()));
    assert_eq!(codes(bytes), codes(bytes.map(f32::from).view()));
    assert_eq!(codes(bytes), codes(bytes.map(f64::from).view()));
}

#[test]
fn unusable_arguments_are_refused() {
    let image = noise(4, 4, 9);
    for (points, radius) in [(0, 1.0), (33, 1.0), (8, -1.0), (8, 257.0), (8, f64::NAN)] {
        let refusal = local_binary_pattern(image.view(), points, radius, Method::Var);
        assert!(matches!(refusal, Err(LbpError::Circle { .. })));
    }
    assert_eq!("nri".parse::<Method>(), Err(LbpError::Method("nri".into())));
    let short = local_binary_pattern_into(image.view(), 8, 1.0, Method::Ror, &mut [0.0; 3]);
    assert_eq!(short, Err(LbpError::Length { expected: 16, found: 3 }));
    for bad in [f64::NAN, 1e200] {
        let spoilt = Image::filled(image.size(), bad);
        let refusal = local_binary_pattern(spoilt.view(), 8, 1.0, Method::Var);
        assert_eq!(refusal, Err(LbpError::NonFinite));
    }
    let empty = local_binary_pattern(noise(0, 3, 9).view(), 8, 1.0, Method::Var);
    assert_eq!(empty.unwrap().size(), Size::new(0, 3));
}
