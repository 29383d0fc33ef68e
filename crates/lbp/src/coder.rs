//! The kernel that turns rows of pixels into rows of codes.

use gaborface_tensor::{Border, ImageView, Pixel, Size};

use crate::band::{Band, LANES};
use crate::{LbpError, Operator};

/// When a neighbour sets its bit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    /// It is at least as bright as the centre.
    Binary,
    /// `sign` times its difference from the centre is at least `threshold`.
    Ternary { sign: f32, threshold: f32 },
}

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

/// An operator laid out for images of one size.
#[derive(Debug, Clone)]
pub(crate) struct Coder {
    pub band: Band,
    pub comparison: Comparison,
    on_pixel: Vec<OnPixel>,
    between: Vec<Between>,
}

impl Coder {
    pub(crate) fn new(operator: Operator, size: Size, border: Border) -> Self {
        let band = Band::new(size, operator.margin(), border);
        let (mut on_pixel, mut between) = (Vec::new(), Vec::new());
        for point in 0..operator.points() {
            let [x, y] = operator.offset(point);
            let (right, down) = (x - x.floor(), y - y.floor());
            let (bit, index) =
                (1 << point, band.index(x.floor() as isize, y.floor() as isize) as u32);
            if right == 0.0 && down == 0.0 {
                on_pixel.push(OnPixel { bit, index });
            } else {
                let (left, up) = (1.0 - right, 1.0 - down);
                let weights = [left * up, right * up, left * down, right * down];
                let weights = weights.map(|weight| weight as f32);
                let steps = [u32::from(right > 0.0), u32::from(down > 0.0) * band.stride as u32];
                between.push(Between { bit, index, steps, weights });
            }
        }
        Self { band, comparison: Comparison::Binary, on_pixel, between }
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
        let band = Band::aligned(band);
        for rows in self.band.each() {
            self.band.load(image, rows.clone(), band, T::to_f32)?;
            for (row, y) in rows.enumerate() {
                let band = &band[row * self.band.stride..];
                match self.comparison {
                    Comparison::Binary => self.code_row(band, codes, |a, b| a >= b),
                    Comparison::Ternary { sign, threshold } => {
                        self.code_row(band, codes, |a, b| sign * (a - b) >= threshold);
                    }
                }
                visit(y, codes);
            }
        }
        Ok(())
    }

    /// `is_set` takes two values whose difference is that of a neighbour from the centre.
    #[inline(always)]
    fn code_row(&self, band: &[f32], codes: &mut [u32], is_set: impl Fn(f32, f32) -> bool + Copy) {
        for (run, codes) in codes.as_chunks_mut().0.iter_mut().enumerate() {
            *codes = self.code_run(&band[run * LANES..], is_set);
        }
    }

    #[inline(always)]
    fn code_run(&self, band: &[f32], is_set: impl Fn(f32, f32) -> bool) -> [u32; LANES] {
        let centres = *run(band, self.band.centre as u32);
        let mut codes = [0; LANES];
        for &OnPixel { bit, index } in &self.on_pixel {
            let neighbours = run(band, index);
            for lane in 0..LANES {
                codes[lane] |= if is_set(neighbours[lane], centres[lane]) { bit } else { 0 };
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
                codes[lane] |= if is_set(falling, rising) { bit } else { 0 };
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
