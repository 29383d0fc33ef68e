use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve as solve;
use faer::traits::RealField;
use faer::{MatMut, MatRef, Par};
use gaborface_tensor::Matrix;

use super::products::{Effect, write_lower_gram};
use super::{borrow, borrow_mut};
use crate::error::check_width;
use crate::{Result, SubspaceError};

/// The factor L of a symmetric positive definite matrix L Lᵀ.
#[derive(Debug, Clone)]
pub struct Cholesky {
    /// Lᵀ in the upper triangle, which is L column by column, the layout that faer is fastest on.
    transposed: Matrix<f64>,
}

impl Cholesky {
    /// Factors `matrix` in place, without pivoting. Only its upper triangle is read.
    pub fn new(mut matrix: Matrix<f64>) -> Result<Self> {
        check_width(matrix.rows(), matrix.cols())?;
        factor(borrow_mut(&mut matrix).transpose_mut())?;
        Ok(Self { transposed: matrix })
    }

    fn lower(&self) -> MatRef<'_, f64> {
        borrow(self.transposed.view()).transpose()
    }

    /// Replaces each row x by L⁻¹ x.
    pub fn forward_rows(&self, rows: &mut Matrix<f64>) -> Result<()> {
        check_width(self.transposed.rows(), rows.cols())?;
        solve_lower(self.lower(), borrow_mut(rows).transpose_mut());
        Ok(())
    }

    /// Replaces each row x by L⁻ᵀ x.
    pub fn backward_rows(&self, rows: &mut Matrix<f64>) -> Result<()> {
        check_width(self.transposed.rows(), rows.cols())?;
        let upper = self.lower().transpose();
        in_column_halves(borrow_mut(rows).transpose_mut(), &|columns| {
            solve::solve_upper_triangular_in_place(upper, columns, Par::Seq)
        });
        Ok(())
    }

    /// Makes `rows` orthonormal without changing their span: X becomes L⁻¹ X, where X Xᵀ = L Lᵀ.
    /// A row that depends on those above it comes out shorter than 1.
    pub fn orthonormalise(rows: &mut Matrix<f64>) -> Result<()> {
        let mut gram = super::gram_f64(rows.view());
        for i in 0..gram.rows() {
            gram[(i, i)] = gram[(i, i)] * (1.0 + 1e-12) + f64::MIN_POSITIVE;
        }
        solve_lower(Self::new(gram)?.lower(), borrow_mut(rows));
        Ok(())
    }
}

/// Factors by halves. faer's own threads wait by spinning, which stalls on a busy machine.
fn factor(matrix: MatMut<'_, f64>) -> Result<()> {
    let order = matrix.nrows();
    if order <= 512 {
        let room = cholesky_in_place_scratch::<f64>(order, Par::Seq, Default::default());
        let mut buffer = MemBuffer::new(room);
        let stack = MemStack::new(&mut buffer);
        let done =
            cholesky_in_place(matrix, Default::default(), Par::Seq, stack, Default::default());
        return done.map(drop).map_err(|_| SubspaceError::Indefinite);
    }
    let half = (order / 2).next_multiple_of(16);
    let (mut first, _, mut below, mut second) = matrix.split_at_mut(half, half);
    factor(first.as_mut())?;
    solve_lower(first.as_ref(), below.as_mut().transpose_mut());
    write_lower_gram(second.as_mut(), below.as_ref(), Effect::Subtract, 1);
    factor(second)
}

/// Replaces `columns` by L⁻¹ `columns`.
pub(super) fn solve_lower<T: RealField>(lower: MatRef<'_, T>, columns: MatMut<'_, T>) {
    in_column_halves(columns, &|columns| {
        solve::solve_lower_triangular_in_place(lower, columns, Par::Seq)
    });
}

fn in_column_halves<T: RealField>(columns: MatMut<'_, T>, work: &(dyn Fn(MatMut<'_, T>) + Sync)) {
    if columns.ncols() <= 384 {
        return work(columns);
    }
    let half = columns.ncols() / 2;
    let (left, right) = columns.split_at_col_mut(half);
    rayon::join(|| in_column_halves(left, work), || in_column_halves(right, work));
}
