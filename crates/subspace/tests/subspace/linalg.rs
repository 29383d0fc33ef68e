use gaborface_subspace::linalg::{self, Cholesky, Eigen};
use gaborface_tensor::Matrix;

use crate::{assert_close, exact, random};

#[test]
fn tiled_products_match_plain_ones_on_strided_views() {
    for (rows, cols, depth) in [(1, 1, 1), (3, 700, 900), (333, 201, 400), (1030, 2, 9)] {
        let (a, b) = (random(rows, depth + 5, 1), random(cols, depth, 2));
        let (a, b) = (a.view().slice_cols(2..depth + 2), b.view());
        let (plain_a, plain_b) = (exact(a), exact(b));
        let products = linalg::inner_products(a, b).unwrap();
        assert_close(&exact(products.view()), &(&plain_a * plain_b.transpose()), 1e-5);
        assert_close(&exact(linalg::gram(a).view()), &(&plain_a * plain_a.transpose()), 1e-5);
        assert_close(&exact(linalg::scatter(a).view()), &(plain_a.transpose() * &plain_a), 1e-5);
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let samples = random(300, 500, 3);
    let gram_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| linalg::gram(samples.view()))
    };
    assert_eq!(gram_on(1), gram_on(3));
}

#[test]
fn count_products_are_exact_at_the_extremes() {
    let mut random = fastrand::Rng::with_seed(4);
    for rows in [1, 37] {
        let a = Matrix::from_fn(rows, 203, |_, _| [0, 5, linalg::LARGEST_COUNT][random.usize(..3)]);
        let b = Matrix::from_fn(41, 203, |_, _| [-127, 3, 127][random.usize(..3)]);
        let plain = Matrix::from_fn(rows, 41, |i, j| {
            a.row(i).iter().zip(b.row(j)).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>()
        });
        assert_eq!(linalg::count_products(a.view(), b.view()).unwrap(), plain);
    }
}

#[test]
fn cholesky_solves_a_system() {
    for order in [40, 601] {
        let matrix = linalg::gram(random(order, 2 * order, 5).view());
        let right = random(400, order, 6);
        let factor = Cholesky::new(linalg::widen(matrix.view())).unwrap();
        let mut solution = linalg::widen(right.view());
        factor.forward_rows(&mut solution).unwrap();
        factor.backward_rows(&mut solution).unwrap();
        let restored = exact(linalg::narrow(solution.view()).view()) * exact(matrix.view());
        assert_close(&restored, &exact(right.view()), 1e-5);
    }
}

#[test]
fn iteration_finds_nearly_all_the_leading_energy() {
    let noise = random(500, 400, 7);
    let decaying =
        Matrix::from_fn(500, 400, |row, col| noise[(row, col)] / (1.0 + col as f32).sqrt());
    let scatter = linalg::scatter(decaying.view());
    let full = Eigen::new(linalg::widen(scatter.view()).view()).unwrap().truncated(40);
    let fast = Eigen::leading(scatter.view(), 40).unwrap();
    let share = fast.values.iter().sum::<f64>() / full.values.iter().sum::<f64>();
    assert!((0.999..1.000_01).contains(&share), "{share}");
}

#[test]
fn negative_eigenvalues_are_dropped() {
    let indefinite = Matrix::from_rows([[1.0, 2.0], [2.0, 1.0]]).unwrap();
    let eigen = Eigen::new(indefinite.view()).unwrap();
    assert_eq!(eigen.values.len(), 1);
    assert!((eigen.values[0] - 3.0).abs() < 1e-12);
    assert!(Cholesky::new(indefinite).is_err());
}
