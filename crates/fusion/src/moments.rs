use gaborface_tensor::{MatrixView, simd};
use nalgebra::{DMatrix, DVector};

use crate::error::{self, FusionError};
use crate::score_fusion::{CHUNK, in_columns};

/// The scatter matrix of this many classifiers takes 128 MB.
const MAX_CLASSIFIERS: usize = 4096;

/// The count, means and covariances of score vectors, accumulated in `f64`.
///
/// One pass over the pairs serves every subset of the classifiers: see [`select`](Self::select).
#[derive(Debug, Clone, PartialEq)]
pub struct Moments {
    count: usize,
    mean: DVector<f64>,
    /// Σ (s − mean)(s − mean)ᵀ.
    scatter: DMatrix<f64>,
}

impl Moments {
    /// The moments of no pairs yet, for 1 to 4,096 classifiers.
    pub fn new(classifiers: usize) -> Result<Self, FusionError> {
        if !(1..=MAX_CLASSIFIERS).contains(&classifiers) {
            let allowed = "from 1 to 4096, one in each column of the scores";
            return Err(FusionError::Setting { name: "classifiers", allowed });
        }
        let scatter = DMatrix::zeros(classifiers, classifiers);
        Ok(Self { count: 0, mean: DVector::zeros(classifiers), scatter })
    }

    /// The moments of the rows of `scores`.
    pub fn of(scores: MatrixView<'_>) -> Result<Self, FusionError> {
        let mut moments = Self::new(scores.cols())?;
        in_columns(scores, |_, columns| moments.add(columns))?;
        Ok(moments)
    }

    /// Takes in more pairs, given as one slice for each classifier. An error changes nothing.
    pub fn add(&mut self, scores: &[&[f32]]) -> Result<(), FusionError> {
        let pairs = scores.first().map_or(0, |column| column.len());
        error::columns(scores, self.classifiers(), pairs)?;
        scores.iter().try_for_each(|column| error::finite(column))?;
        (0..pairs).step_by(CHUNK).try_for_each(|first| {
            let chunk = scores.iter().map(|column| &column[first..pairs.min(first + CHUNK)]);
            self.merge(&Self::of_chunk(&chunk.collect::<Vec<_>>()))
        })
    }

    /// Takes in the pairs of `other`, as from another thread.
    pub fn merge(&mut self, other: &Self) -> Result<(), FusionError> {
        error::exactly("classifiers", self.classifiers(), other.classifiers())?;
        let shift = &other.mean - &self.mean;
        let share = other.count as f64 / (self.count + other.count).max(1) as f64;
        self.scatter += &other.scatter;
        self.scatter.ger(self.count as f64 * share, &shift, &shift, 1.0);
        self.mean += shift * share;
        self.count += other.count;
        Ok(())
    }

    /// The moments of the given classifiers alone, in the given order.
    pub fn select(&self, subset: &[usize]) -> Result<Self, FusionError> {
        let classifiers = self.classifiers();
        error::at_least("classifiers", 1, subset.len())?;
        if let Some(&index) = subset.iter().find(|&&index| index >= classifiers) {
            return Err(FusionError::NoSuchClassifier { index, classifiers });
        }
        let scatter = self.scatter.select_rows(subset).select_columns(subset);
        Ok(Self { count: self.count, mean: self.mean.select_rows(subset), scatter })
    }

    /// The number of scores that a pair has.
    pub fn classifiers(&self) -> usize {
        self.mean.len()
    }

    pub(crate) fn mean(&self) -> &DVector<f64> {
        &self.mean
    }

    /// The scatter divided by the count. `pairs` names them in the error if there are too few.
    pub(crate) fn covariance(&self, pairs: &'static str) -> Result<DMatrix<f64>, FusionError> {
        error::at_least(pairs, 2, self.count)?;
        Ok(&self.scatter / self.count as f64)
    }

    fn of_chunk(scores: &[&[f32]]) -> Self {
        const LANES: usize = 16;
        let (classifiers, count) = (scores.len(), scores[0].len());
        let mut mean = DVector::zeros(classifiers);
        let mut scatter = DMatrix::zeros(classifiers, classifiers);
        let mut centred = vec![vec![[0.0; LANES]; count.div_ceil(LANES)]; classifiers];
        simd::vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                for (row, column) in scores.iter().enumerate() {
                    mean[row] =
                        column.iter().map(|&score| f64::from(score)).sum::<f64>() / count as f64;
                    for (centred, &score) in centred[row].as_flattened_mut().iter_mut().zip(*column)
                    {
                        *centred = f64::from(score) - mean[row];
                    }
                    for other in 0..=row {
                        let mut sums = [0.0; LANES];
                        for (a, b) in centred[row].iter().zip(&centred[other]) {
                            for lane in 0..LANES {
                                sums[lane] += a[lane] * b[lane];
                            }
                        }
                        scatter[(row, other)] = sums.iter().sum();
                    }
                }
            },
        );
        scatter.fill_upper_triangle_with_lower_triangle();
        Self { count, mean, scatter }
    }
}
