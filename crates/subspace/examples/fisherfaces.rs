//! Separates three classes with PCA followed by LDA, and names a new sample.

use std::io::{Write, stdout};

use gaborface_subspace::{Labels, LdaParams, Matrix, linalg};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let names = ["ada", "bo", "cy"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut feature = |class: usize, index: usize| f32::from(index % 3 == class) + random.f32();
    let training = Matrix::from_fn(30, 100, |row, col| feature(row % 3, col));
    let probe = Matrix::from_fn(1, 100, |_, col| feature(1, col));

    let labels = Labels::new((0..30).map(|row| names[row % 3]));
    let lda = LdaParams::pclda(10, 2).fit(training.view(), &labels)?;
    let mut gallery = lda.transform(training.view().slice_rows(0..3))?;
    let mut probe = lda.transform(probe.view())?;
    linalg::normalise_rows(&mut gallery);
    linalg::normalise_rows(&mut probe);
    let cosines = linalg::inner_products(probe.view(), gallery.view())?;
    for (name, cosine) in names.iter().zip(cosines.row(0)) {
        writeln!(stdout(), "{name:>3} {cosine:+.2}")?;
    }
    Ok(())
}
