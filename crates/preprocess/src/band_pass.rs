//! The difference of two Gaussians, by separable passes that keep only the rows in reach.

use gaborface_tensor::Size;
use pulp::bytemuck::cast_slice;
use pulp::{Simd, WithSimd};

/// Floats in a cache line.
pub(crate) const LINE: usize = 16;

/// Pixels whose sums stay in registers together.
type Block<S> = [<S as Simd>::f32s; 2];
/// The pixels in a block of the widest vectors.
const WIDEST_BLOCK: usize = 2 * LINE;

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

/// Blurred rows that are kept. A power of two, so that a mask finds a row's slot.
#[inline(always)]
fn ring_rows(outer: &[f32]) -> usize {
    (2 * outer.len()).next_power_of_two()
}

impl BandPass {
    pub(crate) fn new(inner_sigma: f32, outer_sigma: f32, size: Size) -> Self {
        Self { size, inner: half_kernel(inner_sigma), outer: half_kernel(outer_sigma) }
    }

    /// The values that a [`Job`] needs to work in.
    pub(crate) fn workspace_len(&self) -> usize {
        2 * (self.line_len() + ring_rows(&self.outer) * self.stride())
    }

    fn stride(&self) -> usize {
        self.size.width.next_multiple_of(WIDEST_BLOCK)
    }

    /// Room on each side of a row for its repeated ends.
    fn margin(&self) -> usize {
        self.outer.len().next_multiple_of(LINE)
    }

    fn line_len(&self) -> usize {
        self.stride() + 2 * self.margin()
    }

    #[inline(always)]
    fn filter<S: Simd>(&self, kernels: Kernels<'_, S>, image: &mut [f32], workspace: &mut [f32]) {
        let (Size { width, height }, lanes) = (self.size, 2 * S::F32_LANES);
        let (radius, ring_rows) = (kernels.outer.len() - 1, ring_rows(kernels.outer));
        let (mut line, rest) = workspace.split_at_mut(self.line_len());
        let (mut next_line, rings) = rest.split_at_mut(self.line_len());
        // Each block of columns has a ring, where row y is in slot y + radius.
        let rings = S::as_mut_simd_f32s(rings).0.as_chunks_mut().0.as_chunks_mut().0;
        let rings = &mut rings[..ring_rows * width.div_ceil(lanes)];

        self.pad(&image[..width], line);
        let mut slot = radius;
        for top in (0..height).step_by(2) {
            while slot < top + 2 * radius + 2 {
                // Padding runs a row ahead, so that its stores have settled before they are read.
                let next = slot - radius + 1;
                if next < height {
                    self.pad(&image[next * width..][..width], next_line);
                }
                let reached = &line[self.margin() - radius..];
                for (block, ring) in rings.chunks_exact_mut(ring_rows).enumerate() {
                    let blurred = kernels.blur_across(&reached[block * lanes..]);
                    ring[slot & (ring_rows - 1)] = blurred;
                    if slot == radius {
                        ring[..radius].fill(blurred);
                    }
                }
                if next < height {
                    std::mem::swap(&mut line, &mut next_line);
                }
                slot += 1;
            }
            let (upper, rest) = image[top * width..].split_at_mut(width);
            // Below the last row of an odd height, the spare line takes what is not wanted.
            let lower = if rest.is_empty() { &mut next_line[..width] } else { &mut rest[..width] };
            kernels.subtract_down(rings, top + radius, [upper, lower]);
        }
    }

    /// Writes `row` to `line` between its repeated ends.
    #[inline(always)]
    fn pad(&self, row: &[f32], line: &mut [f32]) {
        let (margin, end) = (self.margin(), self.margin() + row.len());
        line[margin..end].copy_from_slice(row);
        for start in (0..margin).step_by(LINE) {
            line[start..][..LINE].fill(row[0]);
            line[end + start..][..LINE].fill(row[row.len() - 1]);
        }
    }
}

/// Filters `image` in place. It is fastest if `workspace` starts on a cache line.
pub(crate) struct Job<'a> {
    pub band_pass: &'a BandPass,
    pub image: &'a mut [f32],
    pub workspace: &'a mut [f32],
}

impl WithSimd for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { band_pass, image, workspace } = self;
        let (inner, outer) = (&band_pass.inner[..], &band_pass.outer[..]);
        // With the default lengths as constants, the loops over taps unroll.
        if let (Ok::<[f32; 4], _>(inner), Ok::<[f32; 7], _>(outer)) =
            (inner.try_into(), outer.try_into())
        {
            band_pass.filter(Kernels { simd, inner: &inner, outer: &outer }, image, workspace);
        } else {
            band_pass.filter(Kernels { simd, inner, outer }, image, workspace);
        }
    }
}

/// The two half kernels, borrowed.
#[derive(Clone, Copy)]
struct Kernels<'a, S> {
    simd: S,
    inner: &'a [f32],
    outer: &'a [f32],
}

impl<S: Simd> Kernels<'_, S> {
    /// The inner and outer blurs of the block that starts one radius into `line`. They share
    /// their loads.
    #[inline(always)]
    fn blur_across(self, line: &[f32]) -> [Block<S>; 2] {
        let centre = self.outer.len() - 1;
        let line = &line[..2 * centre + 2 * S::F32_LANES];
        let at = |start: usize| *S::as_simd_f32s(&line[start..]).0.first_chunk().expect("a block");
        let mut inner = self.scaled(self.inner[0], at(centre));
        let mut outer = self.scaled(self.outer[0], at(centre));
        for tap in 1..self.outer.len() {
            let pair = [at(centre - tap), at(centre + tap)];
            self.add_pair(&mut outer, self.outer[tap], pair);
            if let Some(&weight) = self.inner.get(tap) {
                self.add_pair(&mut inner, weight, pair);
            }
        }
        [inner, outer]
    }

    /// Writes the inner blur less the outer, for the row in `slot` and the next.
    #[inline(always)]
    fn subtract_down(self, rings: &[[Block<S>; 2]], slot: usize, [upper, lower]: [&mut [f32]; 2]) {
        let whole = upper.len() - upper.len() % (2 * S::F32_LANES);
        let ((upper, upper_rest), (lower, lower_rest)) =
            (upper.split_at_mut(whole), lower.split_at_mut(whole));
        let [upper, lower] = [upper, lower].map(|row| S::as_mut_simd_f32s(row).0.as_chunks_mut().0);
        let mut rings = rings.chunks_exact(ring_rows(self.outer));
        for ((upper, lower), ring) in upper.iter_mut().zip(lower).zip(&mut rings) {
            [*upper, *lower] = self.difference(ring, slot);
        }
        if let Some(ring) = rings.next() {
            for (rest, block) in
                [upper_rest, lower_rest].into_iter().zip(self.difference(ring, slot))
            {
                rest.copy_from_slice(&cast_slice(&block)[..rest.len()]);
            }
        }
    }

    #[inline(always)]
    fn difference(self, ring: &[[Block<S>; 2]], slot: usize) -> [Block<S>; 2] {
        let last = ring.len() - 1;
        let mut sums = self.blur_down(self.inner, slot, |slot| ring[slot & last][0]);
        let outer = self.blur_down(self.outer, slot, |slot| ring[slot & last][1]);
        for (sum, &outer) in sums.as_flattened_mut().iter_mut().zip(outer.as_flattened()) {
            *sum = self.simd.sub_f32s(*sum, outer);
        }
        sums
    }

    /// Two rows at once, since each needs at one tap what the other had at the tap before.
    #[inline(always)]
    fn blur_down(
        self,
        kernel: &[f32],
        slot: usize,
        row: impl Fn(usize) -> Block<S>,
    ) -> [Block<S>; 2] {
        let (mut above, mut below) = (row(slot), row(slot + 1));
        let mut sums = [self.scaled(kernel[0], above), self.scaled(kernel[0], below)];
        for (tap, &weight) in (1..).zip(&kernel[1..]) {
            let (higher, lower) = (row(slot - tap), row(slot + 1 + tap));
            self.add_pair(&mut sums[0], weight, [higher, below]);
            self.add_pair(&mut sums[1], weight, [above, lower]);
            (above, below) = (higher, lower);
        }
        sums
    }

    #[inline(always)]
    fn scaled(self, weight: f32, [left, right]: Block<S>) -> Block<S> {
        let weight = self.simd.splat_f32s(weight);
        [self.simd.mul_f32s(weight, left), self.simd.mul_f32s(weight, right)]
    }

    #[inline(always)]
    fn add_pair(self, sums: &mut Block<S>, weight: f32, [first, second]: [Block<S>; 2]) {
        let (simd, weight) = (self.simd, self.simd.splat_f32s(weight));
        for half in 0..2 {
            let pair = simd.add_f32s(first[half], second[half]);
            sums[half] = simd.mul_add_e_f32s(weight, pair, sums[half]);
        }
    }
}
