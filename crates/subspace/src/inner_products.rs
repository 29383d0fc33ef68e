use gaborface_tensor::{Matrix, MatrixView, simd};

use crate::error::check_width;
use crate::{Result, SubspaceError, linalg};

/// All that a kernel needs to know of some samples: their inner products with the training
/// samples, and their squared lengths.
#[derive(Debug, Clone, PartialEq)]
pub struct InnerProducts {
    pub(crate) products: Matrix,
    pub(crate) squared_norms: Vec<f32>,
}

impl InnerProducts {
    /// `products` has a row for each sample and a column for each training sample.
    pub fn new(products: Matrix, squared_norms: Vec<f32>) -> Result<Self> {
        check_width(products.rows(), squared_norms.len())?;
        if !squared_norms.iter().all(|norm| norm.is_finite()) {
            return Err(SubspaceError::NotFinite);
        }
        Ok(Self { products, squared_norms })
    }

    /// The training samples' own products, from their Gram matrix.
    pub fn from_gram(gram: Matrix) -> Result<Self> {
        check_width(gram.rows(), gram.cols())?;
        let diagonal = (0..gram.rows()).map(|i| gram[(i, i)]).collect();
        Self::new(gram, diagonal)
    }

    /// The products of `samples` with `training`.
    pub fn between(samples: MatrixView<'_>, training: MatrixView<'_>) -> Result<Self> {
        let squared_norms = samples.iter_rows().map(|row| simd::dot(row, row)).collect();
        Self::new(linalg::inner_products(samples, training)?, squared_norms)
    }

    /// The products of vectors made by joining several sets end to end, each set multiplied by
    /// the square root of its weight.
    pub fn weighted_sum(sets: &[&Self], weights: &[f32]) -> Result<Self> {
        check_width(sets.len(), weights.len())?;
        let first = sets.first().ok_or(SubspaceError::Setting("give at least one feature set"))?;
        let (rows, cols) = (first.products.rows(), first.products.cols());
        for set in sets {
            check_width(rows, set.products.rows())?;
            check_width(cols, set.products.cols())?;
        }
        let combine = |sums: &mut [f32], terms: &dyn Fn(&Self) -> &[f32]| {
            sums.fill(0.0);
            for (set, weight) in sets.iter().zip(weights) {
                sums.iter_mut().zip(terms(set)).for_each(|(sum, term)| *sum += weight * term);
            }
        };
        let products = linalg::build_by_rows(rows, cols, |row, sums| {
            combine(sums, &|set| set.products.row(row))
        });
        let mut squared_norms = vec![0.0; rows];
        combine(&mut squared_norms, &|set| &set.squared_norms);
        Self::new(products, squared_norms)
    }

    /// A row for each sample, a column for each training sample.
    pub fn products(&self) -> MatrixView<'_> {
        self.products.view()
    }

    /// Each sample's squared length.
    pub fn squared_norms(&self) -> &[f32] {
        &self.squared_norms
    }

    /// The sum of the squared lengths.
    pub fn energy(&self) -> f64 {
        self.squared_norms.iter().map(|&norm| f64::from(norm)).sum()
    }
}
