use gaborface_tensor::simd::{self, vectorised};
use gaborface_tensor::{Matrix, MatrixView};
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::NdTensorView;

use crate::Result;
use crate::error::{check_setting, check_width};

/// The largest entry that [`count_products`] takes on its left. Two products of this size still
/// fit the 16-bit sums that processors without a dot-product instruction form.
pub const LARGEST_COUNT: u8 = 127;

/// Up to this many rows on the left do not repay the repacking of the right.
const FEW_ROWS: usize = 2;

/// Rows this long cannot overflow a 32-bit sum.
const LONGEST_ROW: usize = 1 << 17;

/// A Bᵀ for small whole numbers, exactly, and about three times as fast as in floats. No entry of
/// `a` may exceed [`LARGEST_COUNT`].
pub fn count_products(a: MatrixView<'_, u8>, b: MatrixView<'_, i8>) -> Result<Matrix<i32>> {
    check_width(b.cols(), a.cols())?;
    check_setting(a.cols() <= LONGEST_ROW, "rows of counts must not exceed 131,072 values")?;
    let mut out = Matrix::zeros(a.rows(), b.rows());
    if out.as_slice().is_empty() || a.cols() == 0 {
        return Ok(out);
    }
    if a.rows() <= FEW_ROWS {
        out.iter_rows_mut().zip(a.iter_rows()).for_each(|(out, row)| row_products(row, b, out));
        return Ok(out);
    }
    const BAND: usize = 1024;
    out.as_mut_slice().par_chunks_mut(BAND * b.rows()).enumerate().for_each(|(band, out)| {
        let a = a.slice_rows(band * BAND..a.rows().min((band + 1) * BAND));
        let copy = a.raw_parts().is_none().then(|| a.to_matrix());
        let a = copy.as_ref().map_or(a, Matrix::view);
        let (a, b) = (GemmInputA::Unpacked(view(a)), GemmInputB::Unpacked(view(b).transposed()));
        let multiplier = GemmExecutor::<u8, i8, i32>::new();
        multiplier.gemm(out, a, b, GemmOptions::default()).expect("the shapes were checked");
    });
    Ok(out)
}

/// One pass over `b`, at the speed of memory.
fn row_products(row: &[u8], b: MatrixView<'_, i8>, out: &mut [i32]) {
    let rows_each = (1usize << 20).div_ceil(row.len());
    let wide: Vec<i16> = row.iter().map(|&count| count.into()).collect();
    out.par_chunks_mut(rows_each).enumerate().for_each(|(part, out)| {
        vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                for (index, out) in (part * rows_each..).zip(out) {
                    let mut sum = 0i32;
                    for (&left, &right) in wide.iter().zip(b.row(index)) {
                        sum = sum.wrapping_add(i32::from(left).wrapping_mul(right.into()));
                    }
                    *out = sum;
                }
            },
        );
    });
}

fn view<T: Copy>(matrix: MatrixView<'_, T>) -> NdTensorView<'_, T, 2> {
    let (values, stride) = matrix.raw_parts().expect("lent rows were copied");
    NdTensorView::from_slice_with_strides([matrix.rows(), matrix.cols()], values, [stride, 1])
        .expect("a view covers its shape")
}
