use faer::{MatMut, MatRef, unzip, zip};
use gaborface_tensor::Matrix;

use super::borrow_mut;

/// Copies the lower triangle over the upper one.
pub(crate) fn mirror_lower<T: Copy + Send + Sync>(matrix: &mut Matrix<T>) {
    mirror(borrow_mut(matrix));
}

fn mirror<T: Copy + Send + Sync>(square: MatMut<'_, T>) {
    let order = square.nrows();
    if order < 2 {
        return;
    }
    let (first, above, below, second) = square.split_at_mut(order / 2, order / 2);
    let corners = || join_if(order > 512, || mirror(first), || mirror(second));
    join_if(order > 512, corners, || copy(below.as_ref().transpose(), above));
}

/// Copies between layouts, in pieces that stay in the cache.
fn copy<T: Copy + Send + Sync>(from: MatRef<'_, T>, to: MatMut<'_, T>) {
    let (rows, cols) = from.shape();
    if rows.max(cols) <= 32 {
        return zip!(to, from).for_each(|unzip!(to, from)| *to = *from);
    }
    if cols > rows {
        return copy(from.transpose(), to.transpose_mut());
    }
    let ((top, bottom), (to_top, to_bottom)) =
        (from.split_at_row(rows / 2), to.split_at_row_mut(rows / 2));
    join_if(rows > 512, || copy(top, to_top), || copy(bottom, to_bottom));
}

fn join_if(is_large: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if is_large {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}
