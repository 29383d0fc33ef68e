//! Each step against its definition, and the properties that follow from it.

use gaborface_maps::{FeatureMaps, MapsError};
use gaborface_tensor::Size;

const GRID: Size = Size::new(7, 6);

fn planes(channels: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..channels * GRID.area()).map(|_| random.f32()).collect()
}

fn maps(planes: &[f32]) -> FeatureMaps {
    FeatureMaps::from_planes(planes, GRID).unwrap()
}

fn assert_close(a: &FeatureMaps, b: &FeatureMaps) {
    assert_eq!((a.grid(), a.channels()), (b.grid(), b.channels()));
    assert!(a.as_slice().iter().zip(b.as_slice()).all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn soft_pooling_matches_a_plain_weighted_sum() {
    let planes = planes(3);
    let at = |channel: i32, x: i32, y: i32| {
        planes[(42 * channel + 7 * y.clamp(0, 5) + x.clamp(0, 6)) as usize]
    };
    let taps = [(-1, 1.0), (0, 3.0), (1, 3.0), (2, 1.0)];
    let plain = (0..3 * 12).map(|i| {
        let (channel, x, y) = (i / 12, 2 * (i % 4), 2 * (i % 12 / 4));
        let row =
            |(dy, v): (i32, f32)| taps.map(|(dx, u)| u * v * at(channel, x + dx, y + dy) / 64.0);
        taps.into_iter().flat_map(row).sum()
    });
    let plain = FeatureMaps::from_planes(&plain.collect::<Vec<f32>>(), Size::new(4, 3)).unwrap();
    assert_close(&maps(&planes).pooled_softly(), &plain);
}

#[test]
fn contrast_normalisation_ignores_gain_and_leaves_zeros() {
    let mut plain = maps(&planes(4));
    let mut brighter = maps(&planes(4).iter().map(|value| 50.0 * value).collect::<Vec<_>>());
    let (mut even, mut blank) = (maps(&[3.0; 42]), maps(&[0.0; 42]));
    [&mut plain, &mut brighter, &mut even, &mut blank]
        .into_iter()
        .for_each(FeatureMaps::normalise_contrast);
    assert_close(&plain, &brighter);
    assert_close(&even, &maps(&[1.05f32.sqrt().recip(); 42]));
    assert_eq!(blank.as_slice(), [0.0; 42]);
}

#[test]
fn subtracting_the_surround_ignores_offsets_of_cells_and_of_channels() {
    let offset = |(i, value): (usize, &f32)| value + (i / 42) as f32 + (i % 42 % 5) as f32;
    let mut shifted = maps(&planes(4).iter().enumerate().map(offset).collect::<Vec<_>>());
    let (mut plain, mut untouched) = (maps(&planes(4)), maps(&planes(4)));
    shifted.subtract_surround(0.75);
    plain.subtract_surround(0.75);
    assert_close(&plain, &shifted);
    untouched.subtract_surround(0.0);
    let energy = |maps: &FeatureMaps| maps.as_slice().iter().map(|v| v * v).sum::<f32>();
    assert!(0.0 < energy(&plain) && energy(&plain) < energy(&untouched));
}

#[test]
fn regions_mirrors_and_roots_pick_the_right_values() {
    let mut small =
        FeatureMaps::from_planes(&[1.0, 4.0, 9.0, -16.0, 25.0, 36.0], Size::new(3, 1)).unwrap();
    small.take_roots();
    assert_eq!(small.as_slice(), [1.0, -4.0, 2.0, 5.0, 3.0, 6.0]);
    assert_eq!(small.region(1, 0, Size::new(2, 1)).unwrap().as_slice(), [2.0, 5.0, 3.0, 6.0]);
    assert_eq!(small.mirrored(&[1, 0]).unwrap().as_slice(), [6.0, 3.0, 5.0, 2.0, -4.0, 1.0]);
}

#[test]
fn bad_input_is_a_typed_error() {
    assert!(matches!(FeatureMaps::from_planes(&[1.0; 43], GRID), Err(MapsError::Length { .. })));
    assert!(matches!(
        FeatureMaps::from_planes(&[1.0], Size::new(0, 1)),
        Err(MapsError::Length { .. })
    ));
    assert_eq!(FeatureMaps::from_planes(&[f32::NAN; 42], GRID), Err(MapsError::NotFinite));
    assert!(matches!(
        maps(&planes(2)).region(6, 0, Size::new(2, 2)),
        Err(MapsError::Region { .. })
    ));
    assert_eq!(maps(&planes(2)).mirrored(&[0, 2]), Err(MapsError::Partners(2)));
}
