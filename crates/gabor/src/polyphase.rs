//! The order in which pixels are stored, so that every `step`-th column is one contiguous run.
//!
//! A row holds the columns 0, step, 2·step, …, then zeros, then the columns 1, step + 1, …, and so
//! on. The zeros stand for the outside, both after one run and before the next. Only rows that are
//! read sideways need them, so the stored image leaves them out where whole vectors allow.

use gaborface_tensor::{Border, Size};

use crate::fir::Places;
use crate::lattice::{LANES, Lattice, Pair};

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

    /// The length of one run in the stored image, and in a row that is read sideways.
    fn runs(&self) -> (usize, usize) {
        let columns = self.size.width.div_ceil(self.step);
        let (bare, spaced) =
            (columns.next_multiple_of(LANES), columns + self.reach.div_ceil(self.step));
        if bare < spaced { (bare, spaced.next_multiple_of(LANES)) } else { (spaced, spaced) }
    }

    /// The length of a row of the stored image.
    pub fn stored_pitch(&self) -> usize {
        (self.step * self.runs().0).next_multiple_of(LANES)
    }

    /// The length of a row that is read sideways.
    pub fn pitch(&self) -> usize {
        (self.step * self.runs().1).next_multiple_of(LANES)
    }

    /// Where in such a row each [`LANES`] of a stored row belong, and where those of the points do
    /// in theirs.
    pub fn places(&self, lattice: &Lattice) -> [Places; 2] {
        let (stored, spaced) = self.runs();
        let starts = |len| (0..len).step_by(LANES);
        let sideways = starts(self.stored_pitch()).map(|at| at / stored * spaced + at % stored);
        [sideways.collect(), starts(lattice.pitch()).collect()].map(Places)
    }

    /// The zeros that must stand before the first row of a buffer that is read sideways.
    pub fn margin(&self) -> usize {
        self.reach.div_ceil(self.step).next_multiple_of(LANES)
    }

    /// Where column `x` of `row` lies in a buffer that starts with the margin.
    fn index(&self, x: isize, row: usize) -> usize {
        let step = self.step as isize;
        let run = self.margin() + row * self.pitch() + x.rem_euclid(step) as usize * self.runs().1;
        run.wrapping_add_signed(x.div_euclid(step))
    }

    /// Where `pair` lies in `row` of such a buffer, for the first point.
    pub fn tap(&self, lattice: &Lattice, pair: &Pair, row: usize) -> [usize; 2] {
        let first = lattice.first as isize;
        [first - pair.before as isize, first + pair.after as isize].map(|x| self.index(x, row))
    }

    pub fn height(&self) -> usize {
        self.size.height
    }

    /// Fills `out` with the rows of a stored `image` from `top` on, however far outside they lie.
    pub fn copy_rows(&self, image: &[f32], top: isize, out: &mut [f32]) {
        let pitch = self.stored_pitch();
        for (y, row) in (top..).zip(out.chunks_exact_mut(pitch)) {
            match Border::Zero.source(y, self.size.height) {
                Some(y) => row.copy_from_slice(&image[(self.reach + y) * pitch..][..pitch]),
                None => row.fill(0.0),
            }
        }
    }

    /// The length of a stored image. The last point may lie half a step below it.
    pub fn len(&self) -> usize {
        (self.size.height + 2 * self.reach + self.step / 2) * self.stored_pitch()
    }

    /// Stores `pixels`, which come row by row.
    #[inline(always)]
    pub fn store(&self, pixels: &[f32], out: &mut [f32]) {
        out.fill(0.0);
        let stored = out.chunks_exact_mut(self.stored_pitch()).skip(self.reach);
        let run = self.runs().0;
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
