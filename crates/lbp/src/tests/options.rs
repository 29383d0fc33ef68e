//! Borders, grids and ternary patterns.

use super::*;

#[test]
fn a_border_gives_the_inner_codes_of_the_extended_image() {
    let (image, params) = (noise(21, 37, 255), LbpParams::default());
    for border in [Border::Zero, Border::Replicate, Border::Reflect, Border::Mirror, Border::Wrap] {
        let extended = Image::from_fn(Size::new(25, 41), |x, y| {
            let source = border.source(x as isize - 2, 21).zip(border.source(y as isize - 2, 37));
            source.map_or(0, |(x, y)| image.view().at(x, y))
        });
        let expected = plan(params.operator, extended.size()).codes(extended.view()).unwrap();
        let options = LbpOptions::default().with_border(border);
        let found = LbpPlan::with_options(params, options, image.size()).unwrap();
        let expected = expected.view().crop(2, 2, image.size()).unwrap().to_image();
        assert_eq!(found.codes(image.view()), Ok(expected), "{border:?}");
    }
}

#[test]
fn a_grid_counts_equal_cells_inside_the_border() {
    let image = noise(37, 53, 255);
    let with_grid = |grid| {
        let options = LbpOptions::default().with_grid(Some(grid));
        LbpPlan::with_options(LbpParams::default(), options, image.size())
    };
    let plan = with_grid(Size::new(4, 3)).unwrap();
    assert_eq!((plan.grid(), plan.cell()), (Size::new(4, 3), Size::new(8, 16)));
    let (bins, mut expected) = (plan.mapped_codes(image.view()).unwrap(), vec![0.0; 12 * 59]);
    for (x, y) in (0..48).flat_map(|y| (0..32).map(move |x| (x, y))) {
        expected[(y / 16 * 4 + x / 8) * 59 + bins.view().at(x + 2, y + 2) as usize] += 1.0;
    }
    assert_eq!(plan.extract(image.view()), Ok(expected));
    for grid in [Size::new(0, 3), Size::new(34, 3)] {
        assert_eq!(with_grid(grid).err(), Some(LbpError::Grid { grid, size: image.size() }));
    }
}

#[test]
fn ternary_codes_match_the_definition() {
    let image = noise(70, 23, 20);
    let negative = image.view().map(|pixel| 20 - pixel);
    for operator in [Operator::Square, circle(8, 2.0), circle(12, 1.5)] {
        let upper = |image: &Image<u8>| {
            Image::from_fn(image.size(), |x, y| reference_code(image, operator, 5.0, x, y))
        };
        let found = local_ternary_pattern(image.view(), operator, 5.0).unwrap();
        assert!(found == [upper(&image), upper(&negative)], "{operator:?}");
    }
}

#[test]
fn ternary_histograms_ignore_noise_below_the_threshold() {
    let (params, size) = (LbpParams::default(), Size::new(8, 8));
    let plan = LtpPlan::new(params, 5.0, size).unwrap();
    let no_bit_set: Vec<f32> =
        (0..2 * 59).map(|at| if at % 59 == 0 { 64.0 } else { 0.0 }).collect();
    assert_eq!(plan.extract(noise(8, 8, 4).view()), Ok(no_bit_set));

    let image = noise(8, 8, 255);
    let halves = [plan.upper(), plan.lower()].map(|half| half.extract(image.view()).unwrap());
    assert_eq!(plan.extract(image.view()), Ok(halves.concat()));
    for bad in [0.0, -1.0, f32::INFINITY] {
        assert_eq!(LtpPlan::new(params, bad, size).err(), Some(LbpError::Threshold(bad)));
    }
}
