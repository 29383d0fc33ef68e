//! Templates of one byte a value, scored by their cosine in exact integer arithmetic.

use gaborface_fusion::CohortStats;
use gaborface_subspace::linalg;
use gaborface_tensor::simd::{self, vectorised};
use gaborface_tensor::{Matrix, MatrixView};
use rayon::prelude::*;

use crate::error::{Error, Result};

/// Codes run from −63 to 63, so that adding `OFFSET` makes them counts for the byte product.
const LARGEST_CODE: i8 = 63;
const OFFSET: i8 = 64;

/// 1.5 × 2²³.
const ROUNDER: f32 = 12_582_912.0;

/// The cohort's mean and deviation, as two `f32`.
const STATS_BYTES: usize = 8;

/// Probes whose integer products are held at once.
const BAND: usize = 2048;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Compact {
    codes: Matrix<i8>,
    /// The sum of each row of codes, and the reciprocal of its length.
    measures: Vec<(i32, f32)>,
    pub stats: Vec<CohortStats>,
}

impl Compact {
    pub fn empty(dimensions: usize) -> Self {
        Self { codes: Matrix::zeros(0, dimensions), measures: Vec::new(), stats: Vec::new() }
    }

    /// Keeps the direction of each row. The scores are plain cosines, until statistics are given.
    pub fn quantise(vectors: MatrixView<'_>) -> Result<Self> {
        let (mut compact, plain) = (Self::empty(vectors.cols()), CohortStats::new(0.0, 1.0)?);
        let mut codes = vec![0; vectors.cols()];
        for vector in vectors.iter_rows() {
            vectorised(
                simd::arch(),
                #[inline(always)]
                || {
                    // The bits of magnitudes are in their order, and integers' maxima vectorise.
                    let bits = vector.iter().fold(0, |bits, value| value.abs().to_bits().max(bits));
                    let largest = f32::from_bits(bits).max(f32::MIN_POSITIVE);
                    for (code, value) in codes.iter_mut().zip(vector) {
                        // A sum of this size has a step of 1, so its low byte is the rounded code.
                        let rounded = value / largest * f32::from(LARGEST_CODE) + ROUNDER;
                        *code = if rounded.is_nan() { 0 } else { rounded.to_bits() as i8 };
                    }
                },
            );
            compact.push(&codes, plain)?;
        }
        Ok(compact)
    }

    /// The same templates, with one face's cohort statistics for each.
    pub fn with_stats(self, stats: Vec<CohortStats>) -> Self {
        Self { stats, ..self }
    }

    fn push(&mut self, codes: &[i8], stats: CohortStats) -> Result<()> {
        let (sum, squares, largest) = vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                let (mut sum, mut squares, mut largest) = (0i32, 0i32, 0);
                for &code in codes {
                    sum = sum.wrapping_add(code.into());
                    squares = squares.wrapping_add(i32::from(code).wrapping_mul(code.into()));
                    largest = largest.max(code.unsigned_abs());
                }
                (sum, squares, largest)
            },
        );
        if largest > LARGEST_CODE.unsigned_abs() {
            return Err(Error::ForeignTemplates);
        }
        self.codes.push_row(codes)?;
        self.measures.push((sum, (squares.max(1) as f32).sqrt().recip()));
        self.stats.push(stats);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.codes.rows()
    }

    pub fn dimensions(&self) -> usize {
        self.codes.cols()
    }

    pub fn select(&self, faces: &[usize]) -> Self {
        Self {
            codes: self.codes.view().select_rows(faces),
            measures: faces.iter().map(|&face| self.measures[face]).collect(),
            stats: faces.iter().map(|&face| self.stats[face]).collect(),
        }
    }

    pub fn append(&mut self, more: &Self) -> Result<()> {
        more.codes.iter_rows().try_for_each(|codes| self.codes.push_row(codes))?;
        self.measures.extend(&more.measures);
        self.stats.extend(&more.stats);
        Ok(())
    }

    pub fn values(&self, face: usize) -> Vec<f32> {
        let mut values = vec![0.0; self.dimensions()];
        self.add_values(face, &mut values);
        values
    }

    /// Adds one face's values, which have unit length, to `sums`.
    pub fn add_values(&self, face: usize, sums: &mut [f32]) {
        let (codes, scale) = (self.codes.row(face), self.measures[face].1);
        vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                for (sum, &code) in sums.iter_mut().zip(codes) {
                    *sum += f32::from(code) * scale;
                }
            },
        );
    }

    pub fn stats(&self, face: usize) -> CohortStats {
        self.stats[face]
    }

    /// One template in this `direction`, with the mean of these templates' statistics.
    pub fn pooled(&self, direction: &[f32]) -> Result<Self> {
        let mean = |of: fn(CohortStats) -> f32| {
            self.stats.iter().copied().map(of).sum::<f32>() / self.len() as f32
        };
        let stats = CohortStats::new(mean(CohortStats::mean), mean(CohortStats::deviation))?;
        Ok(Self::quantise(MatrixView::from_row(direction))?.with_stats(vec![stats]))
    }

    pub fn bytes_each(&self) -> usize {
        self.dimensions() + STATS_BYTES
    }

    pub fn to_bytes(&self, face: usize) -> Vec<u8> {
        let stats = [self.stats[face].mean(), self.stats[face].deviation()].map(f32::to_le_bytes);
        self.codes.row(face).iter().map(|code| code.cast_unsigned()).chain(stats.concat()).collect()
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let (rest, deviation) = bytes.split_last_chunk().ok_or(Error::ForeignTemplates)?;
        let (codes, mean) = rest.split_last_chunk().ok_or(Error::ForeignTemplates)?;
        let stats = CohortStats::new(f32::from_le_bytes(*mean), f32::from_le_bytes(*deviation));
        self.push(bytemuck::cast_slice(codes), stats.map_err(|_| Error::ForeignTemplates)?)
    }

    /// The cosine of each pair, normalised by both faces' cohort statistics.
    pub fn scores(&self, gallery: &Self) -> Result<Matrix> {
        let (mut scores, width) = (Matrix::zeros(self.len(), gallery.len()), gallery.len().max(1));
        for (band, out) in scores.as_mut_slice().chunks_mut(BAND * width).enumerate() {
            let probes = band * BAND..self.len().min((band + 1) * BAND);
            let counts = self
                .codes
                .view()
                .slice_rows(probes.clone())
                .map(|code| (code + OFFSET).cast_unsigned());
            let products = linalg::count_products(counts.view(), gallery.codes.view())?;
            out.par_chunks_mut(width).zip(probes).try_for_each(|(row, probe)| {
                let (scale, products) = (self.measures[probe].1, products.row(probe - band * BAND));
                for ((score, product), (sum, other_scale)) in
                    row.iter_mut().zip(products).zip(&gallery.measures)
                {
                    *score = (product - i32::from(OFFSET) * sum) as f32 * (scale * other_scale);
                }
                self.stats[probe].normalise_row(&gallery.stats, row)
            })?;
        }
        Ok(scores)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_rounded_to_the_nearest_and_ties_to_even() {
        let compact = Compact::quantise(MatrixView::from_row(&[-126.0, 1.0, 3.0, -3.0, 41.2, 0.0]));
        assert_eq!(compact.unwrap().codes.row(0), [-63, 0, 2, -2, 21, 0]);
    }

    #[test]
    fn scores_are_the_cosines_of_the_vectors() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vectors = Matrix::from_fn(9, 301, |row, _| random.f32() - 0.1 * row as f32);
        let compact = Compact::quantise(vectors.view()).unwrap();
        linalg::normalise_rows(&mut vectors);
        let (scores, cosines) = (compact.scores(&compact).unwrap(), linalg::gram(vectors.view()));
        // Steps of 1/63 of the largest value move a cosine by about 1/(100 √length).
        assert!(
            scores.as_slice().iter().zip(cosines.as_slice()).all(|(a, b)| (a - b).abs() < 2e-3)
        );
        assert_eq!(compact.select(&[4]).scores(&compact).unwrap().row(0), scores.row(4));
        assert_eq!(scores.view().transposed(), scores);
    }
}
