//! The Cholesky route against the two eigendecompositions that the papers describe.

use gaborface_kdcv::{KdcvError, KdcvParams, Kernel, coefficients};
use gaborface_subspace::SubspaceError;
use gaborface_tensor::{Labels, Matrix};
use nalgebra::DMatrix;

const KERNELS: [Kernel; 4] = [
    Kernel::Linear,
    Kernel::Polynomial { degree: 2 },
    Kernel::Polynomial { degree: 3 },
    Kernel::Gaussian { width: 4.0 },
];

fn random(rows: usize, cols: usize, seed: u64) -> Matrix {
    let mut random = fastrand::Rng::with_seed(seed);
    Matrix::from_fn(rows, cols, |_, _| random.f32())
}

fn exact(matrix: &Matrix) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.rows(), matrix.cols(), |row, col| matrix[(row, col)].into())
}

fn subtract_from_rows(matrix: &mut DMatrix<f64>, reference: &DMatrix<f64>) {
    let mean = reference.row_mean();
    matrix.row_iter_mut().for_each(|mut row| row -= &mean);
}

/// The centred kernel vectors of all samples, of which the first `count` are the training set.
fn kernel_vectors(kernel: Kernel, samples: &Matrix, count: usize) -> DMatrix<f64> {
    let mut x = exact(samples);
    subtract_from_rows(&mut x, &exact(samples).rows(0, count).into_owned());
    let scale = x.rows(0, count).norm_squared() / count as f64;
    let mut k = DMatrix::from_fn(samples.rows(), count, |i, j| match kernel {
        Kernel::Linear => x.row(i).dot(&x.row(j)),
        Kernel::Polynomial { degree } => (x.row(i).dot(&x.row(j)) / scale).powi(degree.into()),
        Kernel::Gaussian { width } => {
            (-(x.row(i) - x.row(j)).norm_squared() / (width * scale)).exp()
        }
    });
    let training = k.rows(0, count).into_owned();
    subtract_from_rows(&mut k, &training);
    k.row_iter_mut().for_each(|mut row| row.add_scalar_mut(-row.mean()));
    k
}

/// Eq. 6 to 8: kernel PCA, then the null space of the within-class scatter.
fn literal(kernel: Kernel, samples: &Matrix, labels: &Labels) -> DMatrix<f64> {
    let k = kernel_vectors(kernel, samples, labels.len());
    let total = k.rows(0, labels.len()).into_owned().symmetric_eigen();
    let floor = 1e-10 * total.eigenvalues.max();
    let range: Vec<usize> = (0..labels.len()).filter(|&i| total.eigenvalues[i] > floor).collect();
    let scales = total.eigenvalues.select_rows(&range).map(|value| value.sqrt().recip());
    let scores = k * total.eigenvectors.select_columns(&range) * DMatrix::from_diagonal(&scales);

    let mut scatter = DMatrix::zeros(range.len(), range.len());
    for members in labels.members() {
        let mut class = scores.select_rows(&members);
        subtract_from_rows(&mut class, &scores.select_rows(&members));
        scatter += class.transpose() * class;
    }
    let within = scatter.symmetric_eigen();
    let null: Vec<usize> = (0..range.len()).filter(|&i| within.eigenvalues[i] < floor).collect();
    scores * within.eigenvectors.select_columns(&null)
}

/// The bases differ by a rotation, so compare inner products. The rows of `samples` beyond the
/// labels are probes.
#[track_caller]
fn check(kernels: &[Kernel], samples: &Matrix, labels: &[u8]) {
    let labels = Labels::new(labels);
    for &kernel in kernels {
        let training = samples.view().slice_rows(0..labels.len());
        let model = KdcvParams::new(kernel).fit(training, &labels).unwrap();
        let fast = exact(&model.transform(samples.view()).unwrap());
        let reference = literal(kernel, samples, &labels);
        let expected = &reference * reference.transpose();
        let error = (&fast * fast.transpose() - &expected).amax() / expected.amax();
        // The ridge of 1e-6 and f32 products leave about 1e-5; singular cases up to 1e-3.
        assert!(error < 1e-3, "{kernel}: {error:e}");
    }
}

#[test]
fn ordinary_classes() {
    check(&KERNELS, &random(18, 40, 1), &[0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 2]);
}

#[test]
fn classes_of_one_sample() {
    check(&KERNELS, &random(12, 30, 2), &[0, 0, 1, 2, 3, 4, 4]);
    check(&KERNELS, &random(9, 30, 3), &[0, 1, 2, 3]);
}

#[test]
fn duplicates_within_a_class() {
    let samples = random(12, 30, 4).view().select_rows(&[0, 0, 1, 2, 3, 3, 4, 5, 6, 7, 8, 9, 10]);
    check(&KERNELS, &samples, &[0, 0, 0, 1, 1, 1, 2, 2, 3]);
}

#[test]
fn duplicates_across_classes() {
    let samples = random(12, 30, 5).view().select_rows(&[0, 1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    check(&KERNELS, &samples, &[0, 0, 1, 1, 2, 2, 3, 3]);
}

#[test]
fn more_samples_than_features() {
    let labels: Vec<u8> = (0..16).map(|i| i / 2).collect();
    check(&KERNELS, &random(21, 12, 6), &labels);
}

#[test]
fn too_few_features_leave_no_null_space() {
    let labels = Labels::new((0..300).map(|i| i % 30));
    let outcome = KdcvParams::LINEAR.fit(random(300, 5, 7).view(), &labels);
    assert_eq!(outcome.unwrap_err(), KdcvError::NoNullSpace);
}

#[test]
fn zero_within_class_scatter_still_separates() {
    let samples = Matrix::from_rows([[0.0], [1.0], [1.0]]).unwrap();
    let model = KdcvParams::LINEAR.fit(samples.view(), &Labels::new([0, 1, 1])).unwrap();
    let common = model.transform(samples.view()).unwrap().into_vec();
    assert!(((common[0] - common[1]).abs() - 1.0).abs() < 1e-3 && common[1] == common[2]);
}

#[test]
fn bad_input_is_a_typed_error() {
    let fit = |samples: &Matrix, labels: &[u8]| match KdcvParams::default()
        .fit(samples.view(), &Labels::new(labels))
        .unwrap_err()
    {
        KdcvError::Input(error) => error,
        other => panic!("{other}"),
    };
    let mut samples = random(3, 5, 8);
    assert_eq!(fit(&samples, &[1, 1, 1]), SubspaceError::OneClass);
    assert!(matches!(fit(&samples, &[0, 1]), SubspaceError::LabelCount { .. }));
    assert_eq!(fit(&Matrix::zeros(3, 5), &[0, 1, 1]), SubspaceError::NoVariation);
    assert!(matches!(fit(&Matrix::zeros(0, 5), &[]), SubspaceError::TooFewSamples { .. }));
    samples[(1, 1)] = f32::NAN;
    assert_eq!(fit(&samples, &[0, 1, 1]), SubspaceError::NotFinite);

    let indefinite = Matrix::from_rows([[1.0, 2.0, -3.0], [2.0, -1.0, -1.0], [-3.0, -1.0, 4.0]]);
    let outcome = coefficients(indefinite.unwrap().view(), &Labels::new([0, 1, 2]));
    assert_eq!(outcome.unwrap_err(), SubspaceError::Indefinite.into());
}
