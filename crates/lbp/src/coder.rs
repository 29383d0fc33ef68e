//! The kernel that turns rows of pixels into rows of codes.
//!
//! A band of rows is copied to floats with its edges repeated. Every neighbour is then at a fixed
//! distance in that buffer, and a run of pixels is compared with no test for borders.

use gaborface_tensor::{ImageView, Pixel, Size};

use crate::{LbpError, Operator};

/// Pixels whose codes stay in registers together.
pub(crate) const LANES: usize = 64;

/// Floats in a cache line.
const LINE: usize = 16;

/// A neighbour that lies on a pixel.
#[derive(Debug, Clone)]
struct OnPixel {
    bit: u32,
    index: u32,
}

/// A neighbour that lies between four pixels, of which `index` is the top left.
#[derive(Debug, Clone)]
struct Between {
    bit: u32,
    index: u32,
    /// The steps to the right and down; 0 where those pixels have no weight.
    steps: [u32; 2],
    weights: [f32; 4],
}

/// An operator laid out for images of one size. Indices are those for a band's first pixel.
#[derive(Debug, Clone)]
pub(crate) struct Coder {
    size: Size,
    margin: usize,
    stride: usize,
    band_rows: usize,
    centre: usize,
    on_pixel: Vec<OnPixel>,
    between: Vec<Between>,
}

impl Coder {
    pub(crate) fn new(operator: Operator, size: Size) -> Self {
        let margin = operator.margin();
        // Rows start on cache lines, since loads that straddle two cost double.
        let stride = (size.width + 2 * margin).next_multiple_of(LINE);
        let centre = margin * stride + margin.next_multiple_of(LINE);
        let (mut on_pixel, mut between) = (Vec::new(), Vec::new());
        for point in 0..operator.points() {
            let [x, y] = operator.offset(point);
            let (right, down) = (x - x.floor(), y - y.floor());
            let step = y.floor() as isize * stride as isize + x.floor() as isize;
            let (bit, index) = (1 << point, centre.wrapping_add_signed(step) as u32);
            if right == 0.0 && down == 0.0 {
                on_pixel.push(OnPixel { bit, index });
            } else {
                let (left, up) = (1.0 - right, 1.0 - down);
                let weights = [left * up, right * up, left * down, right * down];
                let weights = weights.map(|weight| weight as f32);
                let steps = [u32::from(right > 0.0), u32::from(down > 0.0) * stride as u32];
                between.push(Between { bit, index, steps, weights });
            }
        }
        let band_rows = (8 * margin).max(16).min(size.height);
        Self { size, margin, stride, band_rows, centre, on_pixel, between }
    }

    /// The floats in a band, with room to align it and for the last lanes to overshoot.
    pub(crate) fn band_len(&self) -> usize {
        LINE + self.centre + (self.band_rows + self.margin) * self.stride + LANES
    }

    /// Calls `visit(y, codes)` for each row. `codes` is the row rounded up to whole [`LANES`].
    #[inline(always)]
    pub(crate) fn for_each_row<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        band: &mut [f32],
        codes: &mut [u32],
        mut visit: impl FnMut(usize, &mut [u32]),
    ) -> Result<(), LbpError> {
        let to_line_start = band.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        let band = &mut band[to_line_start..];
        for top in (0..self.size.height).step_by(self.band_rows) {
            let rows = self.band_rows.min(self.size.height - top);
            self.load_band(image, top, rows, band)?;
            for row in 0..rows {
                for (run, codes) in codes.as_chunks_mut().0.iter_mut().enumerate() {
                    *codes = self.code_run(&band[row * self.stride + run * LANES..]);
                }
                visit(top + row, codes);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn load_band<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        top: usize,
        rows: usize,
        band: &mut [f32],
    ) -> Result<(), LbpError> {
        let (Size { width, height }, margin) = (self.size, self.margin);
        let first = self.centre - margin * self.stride - margin;
        let lines = band[first..].chunks_exact_mut(self.stride).take(rows + 2 * margin);
        let mut finite = true;
        for (line, values) in lines.enumerate() {
            let row = image.row((top + line).saturating_sub(margin).min(height - 1));
            for (value, pixel) in values[margin..].iter_mut().zip(row) {
                *value = pixel.to_f32();
                finite &= pixel.is_finite();
            }
            for step in 0..margin {
                values[step] = row[0].to_f32();
                values[margin + width + step] = row[width - 1].to_f32();
            }
        }
        if finite { Ok(()) } else { Err(LbpError::NonFinite) }
    }

    #[inline(always)]
    fn code_run(&self, band: &[f32]) -> [u32; LANES] {
        let centres = *run(band, self.centre as u32);
        let mut codes = [0; LANES];
        for &OnPixel { bit, index } in &self.on_pixel {
            let neighbours = run(band, index);
            for lane in 0..LANES {
                codes[lane] |= if neighbours[lane] >= centres[lane] { bit } else { 0 };
            }
        }
        for &Between { bit, index, steps: [right, down], weights } in &self.between {
            let (top_left, top_right) = (run(band, index), run(band, index + right));
            let (low_left, low_right) = (run(band, index + down), run(band, index + down + right));
            for lane in 0..LANES {
                // Each diagonal is summed apart, so that equal and opposite differences cancel
                // exactly and a quarter turn of the image changes no rounding.
                let centre = centres[lane];
                let falling = weights[0] * (top_left[lane] - centre)
                    + weights[3] * (low_right[lane] - centre);
                let rising = weights[1] * (centre - top_right[lane])
                    + weights[2] * (centre - low_left[lane]);
                codes[lane] |= if falling >= rising { bit } else { 0 };
            }
        }
        codes
    }
}

#[inline(always)]
fn run(band: &[f32], start: u32) -> &[f32; LANES] {
    let start = start as usize;
    band[start..start + LANES].try_into().expect("a slice of that length")
}
