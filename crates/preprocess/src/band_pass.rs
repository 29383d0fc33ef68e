//! The difference of two Gaussians, by separable passes that keep only the rows in reach.

use gaborface_tensor::Size;

/// Pixels whose sums stay in registers together.
const LANES: usize = 64;

type Lanes = [f32; LANES];

/// Writes the row of an image whose number it is given.
pub(crate) type RowSource<'a> = &'a dyn Fn(usize, &mut [f32]);

/// Floats in a cache line.
pub(crate) const LINE: usize = 16;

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
        2 * (self.line_len() + self.ring_rows() * self.stride())
    }

    fn stride(&self) -> usize {
        self.size.width.next_multiple_of(LANES)
    }

    /// Room on each side of a row for its repeated ends.
    fn margin(&self) -> usize {
        self.outer.len().next_multiple_of(LINE)
    }

    fn line_len(&self) -> usize {
        self.stride() + 2 * self.margin()
    }

    /// Blurred rows that are kept. A power of two, so that a mask finds a row's slot.
    fn ring_rows(&self) -> usize {
        (2 * self.outer.len()).next_power_of_two()
    }

    /// Filters `source` into `output`. It is fastest if `workspace` starts on a cache line.
    #[inline(always)]
    pub(crate) fn apply(&self, source: RowSource<'_>, output: &mut [f32], workspace: &mut [f32]) {
        match (&self.inner[..], &self.outer[..]) {
            // With the default lengths as constants, the loops over taps unroll.
            (inner, outer) if inner.len() == 4 && outer.len() == 7 => {
                self.filter(
                    Kernels { inner: &inner[..4], outer: &outer[..7] },
                    source,
                    output,
                    workspace,
                );
            }
            (inner, outer) => self.filter(Kernels { inner, outer }, source, output, workspace),
        }
    }

    #[inline(always)]
    fn filter(
        &self,
        kernels: Kernels<'_>,
        source: RowSource<'_>,
        output: &mut [f32],
        workspace: &mut [f32],
    ) {
        let Size { width, height } = self.size;
        let (radius, stride) = (self.outer.len() - 1, self.stride());
        let (mut line, rest) = workspace.split_at_mut(self.line_len());
        let (mut next_line, ring) = rest.split_at_mut(self.line_len());
        let ring = ring.as_chunks_mut::<LANES>().0.as_chunks_mut::<2>().0;
        let (blocks, last_slot) = (stride / LANES, self.ring_rows() - 1);
        let slot = |y: usize| (y.min(height - 1) & last_slot) * blocks;

        self.pad(source, 0, line);
        for y in 0..height + radius {
            // Padding runs a row ahead, so that its stores have settled before they are read.
            if y + 1 < height {
                self.pad(source, y + 1, next_line);
            }
            if y < height {
                for (block, blurred) in ring[slot(y)..][..blocks].iter_mut().enumerate() {
                    *blurred = kernels.blur_across(&line[self.margin() - radius + block * LANES..]);
                }
            }
            std::mem::swap(&mut line, &mut next_line);
            let Some(y) = y.checked_sub(radius) else { continue };
            let (whole, rest) = output[y * width..][..width].as_chunks_mut();
            for (block, pixels) in whole.iter_mut().enumerate() {
                *pixels = kernels.subtract_down(y, |y| &ring[slot(y) + block]);
            }
            if !rest.is_empty() {
                let sums = kernels.subtract_down(y, |y| &ring[slot(y) + blocks - 1]);
                rest.copy_from_slice(&sums[..rest.len()]);
            }
        }
    }

    /// Writes row `y` to `line` between its repeated ends.
    #[inline(always)]
    fn pad(&self, source: RowSource<'_>, y: usize, line: &mut [f32]) {
        let (margin, end) = (self.margin(), self.margin() + self.size.width);
        source(y, &mut line[margin..end]);
        let (first, last) = (line[margin], line[end - 1]);
        for start in (0..margin).step_by(LINE) {
            line[start..][..LINE].fill(first);
            line[end + start..][..LINE].fill(last);
        }
    }
}

/// The two half kernels, borrowed.
#[derive(Clone, Copy)]
struct Kernels<'a> {
    inner: &'a [f32],
    outer: &'a [f32],
}

impl Kernels<'_> {
    /// The inner and outer blurs of the lanes that start one radius into `line`. They share their loads.
    #[inline(always)]
    fn blur_across(self, line: &[f32]) -> [Lanes; 2] {
        let centre = self.outer.len() - 1;
        let line = &line[..2 * centre + LANES];
        let at = |start: usize| &line[start..start + LANES];
        let (mut inner, mut outer) = ([0.0; LANES], [0.0; LANES]);
        let middle = at(centre);
        for lane in 0..LANES {
            inner[lane] = self.inner[0] * middle[lane];
            outer[lane] = self.outer[0] * middle[lane];
        }
        for tap in 1..self.outer.len() {
            let (left, right) = (at(centre - tap), at(centre + tap));
            for lane in 0..LANES {
                outer[lane] += self.outer[tap] * (left[lane] + right[lane]);
            }
            if let Some(&inner_weight) = self.inner.get(tap) {
                for lane in 0..LANES {
                    inner[lane] += inner_weight * (left[lane] + right[lane]);
                }
            }
        }
        [inner, outer]
    }

    /// The inner blur less the outer at row `y`, from the rows that were blurred across.
    #[inline(always)]
    fn subtract_down<'a>(self, y: usize, row: impl Fn(usize) -> &'a [Lanes; 2]) -> Lanes {
        let mut sums = [0.0; LANES];
        let [inner, outer] = row(y);
        for lane in 0..LANES {
            sums[lane] = self.inner[0] * inner[lane] - self.outer[0] * outer[lane];
        }
        for tap in 1..self.inner.len() {
            let (above, below) = (row(y.saturating_sub(tap)), row(y + tap));
            for lane in 0..LANES {
                sums[lane] += self.inner[tap] * (above[0][lane] + below[0][lane])
                    - self.outer[tap] * (above[1][lane] + below[1][lane]);
            }
        }
        for tap in self.inner.len()..self.outer.len() {
            let (above, below) = (row(y.saturating_sub(tap)), row(y + tap));
            for lane in 0..LANES {
                sums[lane] -= self.outer[tap] * (above[1][lane] + below[1][lane]);
            }
        }
        sums
    }
}
