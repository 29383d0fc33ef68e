//! Cholesky factorisation that finds the rank of a Gram matrix.
//!
//! Pivots are taken a panel at a time, from the rows with the most energy left, so nearly all the
//! work is in matrix products.

use gaborface_tensor::{Matrix, MatrixView, simd};

use rayon::prelude::*;

use super::cholesky::solve_lower;
use super::products::subtract_product;
use super::{borrow, borrow_mut, rows_worth_a_thread, select, trace};
use crate::Result;
use crate::error::check_width;

/// A sample whose squared distance from the span so far is below this share of the mean squared
/// norm adds nothing. It is well above the rounding of `f32` products.
const TOLERANCE: f64 = 1e-4;

/// A pivot may be this much smaller than the best one available.
const SMALLEST_PIVOT_SHARE: f64 = 0.05;

const PANEL: usize = 192;

/// G restricted to `pivots` = L Lᵀ, where the samples at `pivots` span all the others.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PivotedCholesky {
    pivots: Vec<usize>,
    /// Bands of rows of L, each as wide as its last row.
    bands: Vec<Matrix>,
}

impl PivotedCholesky {
    pub(crate) fn new(gram: MatrixView<'_>, largest_rank: usize) -> Self {
        let mut work = Factoring::new(gram);
        let mut bands = Vec::new();
        while work.rank < largest_rank {
            let start = work.rank;
            if !work.add_panel(PANEL.min(largest_rank - start)) {
                break;
            }
            bands.push(
                work.lower.view().slice_rows(start..work.rank).slice_cols(0..work.rank).to_matrix(),
            );
        }
        Self { pivots: work.order[..work.rank].to_vec(), bands }
    }

    pub(crate) fn rank(&self) -> usize {
        self.pivots.len()
    }

    /// ‖L⁻¹ k‖² for each row k of inner products with the samples: the squared length of that
    /// probe's projection onto their span.
    pub(crate) fn projected_norms(&self, products: MatrixView<'_>) -> Result<Vec<f32>> {
        let needed = self.pivots.iter().max().map_or(0, |last| last.saturating_add(1));
        check_width(needed.max(products.cols()), products.cols())?;
        check_width(self.rank(), self.bands.iter().map(Matrix::rows).sum())?;
        let probes: Vec<usize> = (0..products.rows()).collect();
        let mut solved = select(products, &probes, &self.pivots);
        let mut start = 0;
        for band in &self.bands {
            check_width(start + band.rows(), band.cols())?;
            let (known, rest) = borrow_mut(&mut solved).split_at_col_mut(start);
            let mut unknown = rest.subcols_mut(0, band.rows());
            let (left, triangle) = borrow(band.view()).split_at_col(start);
            subtract_product(unknown.as_mut(), known.as_ref(), left.transpose());
            solve_lower(triangle, unknown.transpose_mut());
            start += band.rows();
        }
        Ok(solved.iter_rows().map(|row| simd::dot(row, row)).collect())
    }
}

/// The state between panels. Row i of `lower` and `residuals` belongs to sample `order[i]`.
struct Factoring<'a> {
    gram: MatrixView<'a>,
    order: Vec<usize>,
    lower: Matrix,
    /// Each sample's squared distance from the span of the pivots.
    residuals: Vec<f64>,
    rank: usize,
    tolerance: f64,
}

impl<'a> Factoring<'a> {
    fn new(gram: MatrixView<'a>) -> Self {
        let samples = gram.rows();
        Self {
            gram,
            order: (0..samples).collect(),
            lower: Matrix::zeros(samples, samples),
            residuals: (0..samples).map(|i| f64::from(gram.row(i)[i])).collect(),
            rank: 0,
            tolerance: TOLERANCE * trace(gram) / samples as f64,
        }
    }

    /// Adds up to `width` pivots. Returns false if no sample is left outside the span.
    fn add_panel(&mut self, width: usize) -> bool {
        let (start, samples) = (self.rank, self.order.len());
        let mut candidates: Vec<usize> =
            (start..samples).filter(|&row| self.residuals[row] > self.tolerance).collect();
        candidates.sort_by(|&a, &b| self.residuals[b].total_cmp(&self.residuals[a]));
        candidates.truncate(width);
        let (accepted, triangle) = self.factor_candidates(&candidates);
        let end = start + accepted.len();
        let accepted: Vec<usize> = accepted.iter().map(|&row| self.order[row]).collect();
        for (row, sample) in (start..).zip(accepted) {
            let found = self.order.iter().position(|&other| other == sample);
            self.swap_rows(row, found.expect("the order holds every sample"));
        }

        let lower = self.lower.view().slice_cols(0..start);
        let (pivot_rows, other_rows) =
            (lower.slice_rows(start..end), lower.slice_rows(end..samples));
        // The panel is held transposed, with a row for each new pivot.
        let mut panel =
            self.remainder(&self.order[start..end], pivot_rows, &self.order[end..], other_rows);
        solve_lower(borrow(triangle.view()), borrow_mut(&mut panel));
        let rows = self.lower.as_mut_slice().par_chunks_mut(samples).zip(&mut self.residuals);
        let rows = rows.skip(start).enumerate().with_min_len(rows_worth_a_thread(PANEL));
        rows.for_each(|(row, (values, residual))| {
            let values = &mut values[start..end];
            match row.checked_sub(values.len()) {
                None => values.copy_from_slice(triangle.row(row)),
                Some(other) => values
                    .iter_mut()
                    .zip(panel.iter_rows())
                    .for_each(|(to, from)| *to = from[other]),
            }
            *residual -= f64::from(simd::dot(values, values));
        });
        self.rank = end;
        end > start
    }

    /// Factors the candidates among themselves, passing over those that earlier ones explain.
    fn factor_candidates(&self, candidates: &[usize]) -> (Vec<usize>, Matrix) {
        let known = self.lower.view().slice_cols(0..self.rank).select_rows(candidates);
        let samples: Vec<usize> = candidates.iter().map(|&row| self.order[row]).collect();
        let remainder = self.remainder(&samples, known.view(), &samples, known.view());
        let best = remainder.as_slice().first().map_or(0.0, |&best| best.into());
        let smallest = self.tolerance.max(SMALLEST_PIVOT_SHARE * best);

        let (mut accepted, mut rows) = (Vec::<usize>::new(), Vec::<Vec<f64>>::new());
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for candidate in 0..candidates.len() {
            let mut row = Vec::with_capacity(rows.len() + 1);
            for (&pivot, pivot_row) in accepted.iter().zip(&rows) {
                row.push(
                    (f64::from(remainder[(candidate, pivot)]) - dot(&row, pivot_row))
                        / pivot_row[row.len()],
                );
            }
            let residual = f64::from(remainder[(candidate, candidate)]) - dot(&row, &row);
            if residual > smallest {
                row.push(residual.sqrt());
                accepted.push(candidate);
                rows.push(row);
            }
        }
        let entry = |row: usize, col: usize| rows[row].get(col).map_or(0.0, |&value| value as f32);
        let triangle = Matrix::from_fn(rows.len(), rows.len(), entry);
        (accepted.iter().map(|&index| candidates[index]).collect(), triangle)
    }

    /// The inner products of samples `a` and `b`, less what their rows of L explain.
    fn remainder(
        &self,
        a: &[usize],
        a_rows: MatrixView<'_>,
        b: &[usize],
        b_rows: MatrixView<'_>,
    ) -> Matrix {
        let mut remainder = select(self.gram, a, b);
        subtract_product(borrow_mut(&mut remainder), borrow(a_rows), borrow(b_rows).transpose());
        remainder
    }

    fn swap_rows(&mut self, first: usize, later: usize) {
        if first < later {
            let (cols, rank) = (self.lower.cols(), self.rank);
            let (above, below) = self.lower.as_mut_slice().split_at_mut(later * cols);
            above[first * cols..][..rank].swap_with_slice(&mut below[..rank]);
            self.order.swap(first, later);
            self.residuals.swap(first, later);
        }
    }
}
