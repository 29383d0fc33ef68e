//! The difference of two Gaussians, by separable passes that keep one row at a time.

use gaborface_tensor::Size;

/// Pixels whose sums stay in registers together.
const LANES: usize = 64;

/// Floats in a cache line.
const LINE: usize = 16;

/// A difference of Gaussians for images of one size.
#[derive(Debug, Clone)]
pub(crate) struct BandPass {
    size: Size,
    /// Each kernel from its centre outwards.
    inner: Vec<f32>,
    outer: Vec<f32>,
}

/// Pixels on each side of a kernel's centre.
pub(crate) fn radius(sigma: f32) -> usize {
    (3.0 * sigma).ceil() as usize
}

fn half_kernel(sigma: f32) -> Vec<f32> {
    let bell = |tap: usize| (-0.5 * (tap as f64 / f64::from(sigma)).powi(2)).exp();
    let sides = (1..=radius(sigma)).map(bell);
    let total = 1.0 + 2.0 * sides.clone().sum::<f64>();
    std::iter::once(1.0).chain(sides).map(|weight| (weight / total) as f32).collect()
}

impl BandPass {
    pub(crate) fn new(inner_sigma: f32, outer_sigma: f32, size: Size) -> Self {
        Self { size, inner: half_kernel(inner_sigma), outer: half_kernel(outer_sigma) }
    }

    /// The values that [`apply`](Self::apply) needs to work in.
    pub(crate) fn workspace_len(&self) -> usize {
        LINE + self.padded_len() + 4 * self.line_len()
    }

    /// The image with repeated rows above and below, and room for the last lanes to overshoot.
    fn padded_len(&self) -> usize {
        let rows = self.size.height + 2 * (self.outer.len() - 1);
        (rows * self.size.width + LANES).next_multiple_of(LINE)
    }

    /// Room on each side of a row for its repeated ends.
    fn margin(&self) -> usize {
        self.outer.len().next_multiple_of(LINE)
    }

    fn line_len(&self) -> usize {
        self.size.width.next_multiple_of(LANES) + 2 * self.margin()
    }

    /// Writes `prepare(image)`, filtered, over `image`.
    #[inline(always)]
    pub(crate) fn apply(
        &self,
        image: &mut [f32],
        prepare: impl Fn(f32) -> f32,
        workspace: &mut [f32],
    ) {
        let Size { width, height } = self.size;
        let (radius, margin) = (self.outer.len() - 1, self.margin());
        // Loads that straddle cache lines cost double.
        let to_line_start = workspace.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        let (padded, lines) = workspace[to_line_start..].split_at_mut(self.padded_len());
        let (first_row, last_row) = (radius * width, (radius + height - 1) * width);
        for (value, &pixel) in padded[first_row..].iter_mut().zip(&*image) {
            *value = prepare(pixel);
        }
        for step in 1..=radius {
            padded.copy_within(first_row..first_row + width, first_row - step * width);
            padded.copy_within(last_row..last_row + width, last_row + step * width);
        }

        // The pass across runs a row behind the pass down, whose stores have settled by then.
        let (mut ahead, mut behind) = lines.split_at_mut(2 * self.line_len());
        for y in 0..=height {
            if y < height {
                let (inner, outer) = ahead.split_at_mut(self.line_len());
                for (line, kernel) in [(inner, &self.inner), (outer, &self.outer)] {
                    for x in (0..width).step_by(LANES) {
                        let sums = blur(padded, first_row + y * width + x, width, kernel);
                        line[margin + x..][..LANES].copy_from_slice(&sums);
                    }
                    let (left, right) = (line[margin], line[margin + width - 1]);
                    for block in (0..margin).step_by(LINE) {
                        line[block..][..LINE].fill(left);
                        line[margin + width + block..][..LINE].fill(right);
                    }
                }
            }
            if y > 0 {
                self.subtract_across(behind, &mut image[(y - 1) * width..][..width]);
            }
            std::mem::swap(&mut ahead, &mut behind);
        }
    }

    /// Blurs the inner and the outer of two `lines` along their length, and subtracts them.
    #[inline(always)]
    fn subtract_across(&self, lines: &[f32], row: &mut [f32]) {
        for (block, pixels) in row.chunks_mut(LANES).enumerate() {
            let centre = self.margin() + block * LANES;
            let mut sums = blur(lines, centre, 1, &self.inner);
            let outer = blur(lines, self.line_len() + centre, 1, &self.outer);
            for lane in 0..LANES {
                sums[lane] -= outer[lane];
            }
            match pixels.first_chunk_mut() {
                Some(whole) => *whole = sums,
                None => pixels.copy_from_slice(&sums[..pixels.len()]),
            }
        }
    }
}

/// A symmetric `kernel` applied at `centre` and the lanes after it, with taps `step` apart.
#[inline(always)]
fn blur(values: &[f32], centre: usize, step: usize, kernel: &[f32]) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    let middle = &values[centre..centre + LANES];
    for lane in 0..LANES {
        sums[lane] = kernel[0] * middle[lane];
    }
    let (mut before, mut after) = (centre, centre);
    for &weight in &kernel[1..] {
        (before, after) = (before - step, after + step);
        let (before, after) = (&values[before..][..LANES], &values[after..][..LANES]);
        for lane in 0..LANES {
            sums[lane] += weight * (before[lane] + after[lane]);
        }
    }
    sums
}
