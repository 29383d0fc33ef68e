use faer::linalg::matmul::{self, triangular, triangular::BlockStructure};
use faer::traits::{RealField, math_utils::from_f64};
use faer::{Accum, MatMut, MatRef, Par};
use gaborface_tensor::{Matrix, MatrixView, simd};

use super::{borrow_mut, gather, mirror_lower};
use crate::Result;
use crate::error::check_width;

/// Tiles up to this side keep a core busy without repacking their inputs too often.
const LARGEST_TILE: usize = 1536;

/// Whether to halve a tile: always when it is large, and at the top `levels` when there is enough
/// work to share. A thin tile is limited by reading its inputs, so those count as work too.
fn worth_splitting(rows: usize, cols: usize, depth: usize, levels: u32) -> bool {
    let work = rows.max(16) * cols.max(16) * depth;
    rows.max(cols) >= 64 && work > 1 << 23 && (levels > 0 || rows.max(cols) > LARGEST_TILE)
}

/// What a product does to the matrix that it is written to.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    /// Fresh memory that is read before it is written is mapped twice, so this never reads.
    Replace,
    Subtract,
}

impl Effect {
    fn parts<T: RealField>(self) -> (Accum, T) {
        match self {
            Self::Replace => (Accum::Replace, from_f64(1.0)),
            Self::Subtract => (Accum::Add, from_f64(-1.0)),
        }
    }
}

/// `out` −= `a` · `b`.
pub(super) fn subtract_product<T: RealField>(
    out: MatMut<'_, T>,
    a: MatRef<'_, T>,
    b: MatRef<'_, T>,
) {
    write_tile(out, a, b, Effect::Subtract, 2);
}

fn write_tile<T: RealField>(
    out: MatMut<'_, T>,
    a: MatRef<'_, T>,
    b: MatRef<'_, T>,
    effect: Effect,
    levels: u32,
) {
    let (rows, cols) = out.shape();
    if !worth_splitting(rows, cols, a.ncols(), levels) {
        let (accumulation, factor) = effect.parts();
        return matmul::matmul(out, accumulation, a, b, factor, Par::Seq);
    }
    if cols > rows {
        return write_tile(out.transpose_mut(), b.transpose(), a.transpose(), effect, levels);
    }
    let (half, levels) = ((rows / 2).next_multiple_of(16), levels.saturating_sub(1));
    let ((out_top, out_bottom), (top, bottom)) = (out.split_at_row_mut(half), a.split_at_row(half));
    rayon::join(
        || write_tile(out_top, top, b, effect, levels),
        || write_tile(out_bottom, bottom, b, effect, levels),
    );
}

/// Writes the lower triangle of `a` · `a`ᵀ.
pub(super) fn write_lower_gram<T: RealField>(
    out: MatMut<'_, T>,
    a: MatRef<'_, T>,
    effect: Effect,
    levels: u32,
) {
    let order = a.nrows();
    if !worth_splitting(order, order, a.ncols(), levels) {
        let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        let ((accumulation, factor), b) = (effect.parts(), a.transpose());
        return triangular::matmul(out, lower, accumulation, a, full, b, full, factor, Par::Seq);
    }
    let (half, levels) = ((order / 2).next_multiple_of(16), levels.saturating_sub(1));
    let (top, bottom) = a.split_at_row(half);
    let (first, _, between, second) = out.split_at_mut(half, half);
    rayon::join(
        || {
            rayon::join(
                || write_lower_gram(first, top, effect, levels),
                || write_lower_gram(second, bottom, effect, levels),
            )
        },
        || write_tile(between, bottom, top.transpose(), effect, levels),
    );
}

fn multiply<T: RealField + Copy + Default>(
    a: MatRef<'_, T>,
    b: MatRef<'_, T>,
) -> Result<Matrix<T>> {
    check_width(b.nrows(), a.ncols())?;
    let mut out = Matrix::zeros(a.nrows(), b.ncols());
    write_tile(borrow_mut(&mut out), a, b, Effect::Replace, 2);
    Ok(out)
}

fn multiply_by_transpose<T: RealField + Copy + Default>(a: MatRef<'_, T>) -> Matrix<T> {
    let mut out = Matrix::zeros(a.nrows(), a.nrows());
    write_lower_gram(borrow_mut(&mut out), a, Effect::Replace, 1);
    mirror_lower(&mut out);
    out
}

/// A B.
pub fn product(a: MatrixView<'_>, b: MatrixView<'_>) -> Result<Matrix> {
    multiply(gather(a, &mut None), gather(b, &mut None))
}

/// A Bᵀ: the inner product of each row of `a` with each row of `b`.
pub fn inner_products(a: MatrixView<'_>, b: MatrixView<'_>) -> Result<Matrix> {
    multiply(gather(a, &mut None), gather(b, &mut None).transpose())
}

/// A Aᵀ: the inner products of all rows.
pub fn gram(a: MatrixView<'_>) -> Matrix {
    multiply_by_transpose(gather(a, &mut None))
}

/// A Aᵀ in double precision.
pub fn gram_f64(a: MatrixView<'_, f64>) -> Matrix<f64> {
    multiply_by_transpose(gather(a, &mut None))
}

/// Aᵀ A: the inner products of all columns.
pub fn scatter(a: MatrixView<'_>) -> Matrix {
    multiply_by_transpose(gather(a, &mut None).transpose())
}

/// Scales each row to unit length, so that inner products are cosines. Zero rows stay zero.
pub fn normalise_rows(matrix: &mut Matrix) {
    simd::vectorised(
        simd::arch(),
        #[inline(always)]
        || {
            for row in matrix.iter_rows_mut() {
                simd::normalise(row);
            }
        },
    );
}
