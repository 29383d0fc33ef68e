//! The shared vector kernels against reference implementations in `f64`, on every instruction set.

use gaborface_tensor::simd;

#[test]
fn dot_matches_a_plain_loop_with_the_same_bits_everywhere() {
    for len in [0, 1, 31, 32, 33, 1000] {
        let a: Vec<f32> = (0..len).map(|i| (i as f32 * 0.37).sin()).collect();
        let b: Vec<f32> = (0..len).map(|i| (i as f32 * 0.11).cos()).collect();
        let plain: f64 = a.iter().zip(&b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
        assert!((f64::from(simd::dot(&a, &b)) - plain).abs() < 1e-4);
        for (name, arch) in simd::available() {
            assert_eq!(arch.dispatch(|| simd::dot(&a, &b)), simd::dot(&a, &b), "{name}");
        }
    }
}

#[test]
fn standardising_gives_zero_mean_and_unit_variance() {
    let mut values = [1.0, 3.0, 1.0, 3.0];
    assert_eq!(simd::standardise(&mut values), 1.0);
    assert_eq!(values, [-1.0, 1.0, -1.0, 1.0]);
    assert_eq!(simd::normalise(&mut values), 2.0);
    assert_eq!(values, [-0.5, 0.5, -0.5, 0.5]);
}

#[test]
fn equal_values_become_zeros() {
    let mut values = [0.1; 77];
    assert_eq!((simd::standardise(&mut values), simd::normalise(&mut values)), (0.0, 0.0));
    assert_eq!(values, [0.0; 77]);
}

#[test]
fn picking_lanes_is_indexing() {
    struct Check;

    impl pulp::WithSimd for Check {
        type Output = ();

        fn with_simd<S: pulp::Simd>(self, simd: S) {
            let values = Vec::from_iter((0..S::F32_LANES).map(|lane| lane as f32 + 0.5));
            let lanes = Vec::from_iter((0..S::F32_LANES).map(|lane| lane as u32 * 2 / 3));
            let picked =
                simd::pick(simd, S::as_simd_f32s(&values).0[0], S::as_simd_u32s(&lanes).0[0]);
            let expected = Vec::from_iter(lanes.iter().map(|&lane| values[lane as usize]));
            assert_eq!(pulp::bytemuck::cast_slice::<_, f32>(&[picked]), expected);
        }
    }
    simd::available().into_iter().for_each(|(_, arch)| arch.dispatch(Check));
}

#[test]
fn positions_split_as_floor_does_and_stay_within_the_edge() {
    for (position, expected) in [
        (2.75, (2, 0.75)),
        (3.0, (3, 0.0)),
        (-1.5, (0, 0.0)),
        (f32::NAN, (0, 0.0)),
        (9.0, (4, 0.5)),
    ] {
        assert_eq!(simd::whole_and_fraction(position, 4.5), expected);
    }
}
