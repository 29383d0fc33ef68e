//! The order in which pixels are stored, so that every `step`-th column is one contiguous run.
//!
//! A row holds the columns 0, step, 2·step, …, then zeros, then the columns 1, step + 1, …, and so
//! on. The zeros stand for the outside, both after one run and before the next.

use gaborface_tensor::Size;

use crate::lattice::LANES;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Polyphase {
    size: Size,
    step: usize,
    /// How far outside the image a kernel may read: the rows of zeros above it and below it.
    pub reach: usize,
}

impl Polyphase {
    pub fn new(size: Size, step: usize, radius: usize) -> Self {
        Self { size, step, reach: radius + 1 }
    }

    /// The length of one run, with its zeros.
    fn run(&self) -> usize {
        self.size.width.div_ceil(self.step) + self.reach.div_ceil(self.step)
    }

    /// The length of a row.
    pub fn pitch(&self) -> usize {
        (self.step * self.run()).next_multiple_of(LANES)
    }

    /// The zeros that must stand before the first row of a buffer that is read sideways.
    pub fn margin(&self) -> usize {
        self.reach.div_ceil(self.step).next_multiple_of(LANES)
    }

    /// Where column `x` of `row` lies in a buffer that starts with the margin.
    pub fn index(&self, x: isize, row: usize) -> usize {
        let step = self.step as isize;
        let run = self.margin() + row * self.pitch() + x.rem_euclid(step) as usize * self.run();
        run.wrapping_add_signed(x.div_euclid(step))
    }

    /// The length of a stored image.
    pub fn len(&self) -> usize {
        (self.size.height + 2 * self.reach) * self.pitch()
    }

    /// Stores `pixels`, which come row by row.
    #[inline(always)]
    pub fn store(&self, pixels: &[f32], out: &mut [f32]) {
        out.fill(0.0);
        let stored = out.chunks_exact_mut(self.pitch()).skip(self.reach);
        let run = self.run();
        for (row, stored) in pixels.chunks_exact(self.size.width).zip(stored) {
            // With the step known, the loop becomes vector shuffles.
            match self.step {
                1 => deal(row, 1, run, stored),
                2 => deal(row, 2, run, stored),
                3 => deal(row, 3, run, stored),
                4 => deal(row, 4, run, stored),
                8 => deal(row, 8, run, stored),
                step => deal(row, step, run, stored),
            }
        }
    }
}

#[inline(always)]
fn deal(row: &[f32], step: usize, run: usize, out: &mut [f32]) {
    let whole = row.len() / step;
    for phase in 0..step {
        let out = &mut out[phase * run..][..run];
        for (out, group) in out.iter_mut().zip(row.chunks_exact(step)) {
            *out = group[phase];
        }
        if let Some(&last) = row.get(whole * step + phase) {
            out[whole] = last;
        }
    }
}
