//! One image row of each derivative. Everything is inlined into the caller's instruction set.

use gaborface_tensor::{Image, ImageView, Size};

/// The 5×5 binomial blur, which leaves out two pixels on every side.
#[inline(always)]
pub(crate) fn blurred(image: ImageView<'_, f32>) -> Image<f32> {
    #[inline(always)]
    fn binomial(taps: [&[f32]; 5], out: &mut [f32]) {
        let [a, b, c, d, e] = taps.map(|tap| &tap[..out.len()]);
        for x in 0..out.len() {
            out[x] = ((a[x] + e[x]) + 4.0 * (b[x] + d[x]) + 6.0 * c[x]) / 16.0;
        }
    }
    let Size { width, height } = image.size();
    let mut out = Image::filled(Size::new(width - 4, height - 4), 0.0);
    let mut columns = vec![0.0; width];
    for y in 0..height - 4 {
        binomial(std::array::from_fn(|tap| image.row(y + tap)), &mut columns);
        binomial(std::array::from_fn(|tap| &columns[tap..]), out.row_mut(y));
    }
    out
}

/// ∂I/∂x, ∂I/∂y and ‖∇I‖ along the middle of three rows that have one spare pixel at each end.
#[inline(always)]
pub(crate) fn first(rows: [&[f32]; 3], [dx, dy, length]: &mut [Vec<f32>; 3]) {
    let width = dx.len();
    let (dy, length) = (&mut dy[..width], &mut length[..width]);
    let [above, middle, below] = rows.map(|row| &row[..width + 2]);
    for x in 0..width {
        dx[x] = 0.5 * (middle[x + 2] - middle[x]);
        dy[x] = 0.5 * (below[x + 1] - above[x + 1]);
        length[x] = (dx[x] * dx[x] + dy[x] * dy[x]).sqrt();
    }
}

/// ∂²I/∂x², ∂²I/∂y² and ∂²I/∂x∂y along the same row.
#[inline(always)]
pub(crate) fn second(rows: [&[f32]; 3], [dxx, dyy, dxy]: &mut [Vec<f32>; 3]) {
    let width = dxx.len();
    let (dyy, dxy) = (&mut dyy[..width], &mut dxy[..width]);
    let [above, middle, below] = rows.map(|row| &row[..width + 2]);
    for x in 0..width {
        dxx[x] = (middle[x] + middle[x + 2]) - 2.0 * middle[x + 1];
        dyy[x] = (above[x + 1] + below[x + 1]) - 2.0 * middle[x + 1];
        dxy[x] = 0.25 * ((below[x + 2] - below[x]) - (above[x + 2] - above[x]));
    }
}
