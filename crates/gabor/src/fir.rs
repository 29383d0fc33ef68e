//! The one filtering primitive. A kernel splits into an even and an odd part, so for pixels a and b
//! on either side of a point it contributes even · (a + b) + odd · (a − b). Several kernels share
//! each sum and difference, and their totals stay in registers.

use pulp::{Simd, WithSimd};

use crate::lattice::LANES;

/// The numbers of even and odd kernels that one pass can hold. Eight orientations fill them exactly.
const SHAPES: [(usize, usize); 9] =
    [(1, 0), (1, 1), (2, 1), (2, 2), (0, 4), (5, 0), (4, 3), (4, 4), (5, 4)];

/// Filters that read one buffer and write consecutive rows of another.
#[derive(Debug, Default)]
pub(crate) struct Fir {
    passes: Vec<Pass>,
    rows: usize,
}

#[derive(Debug)]
struct Pass {
    shape: (usize, usize),
    /// Where a and b lie for the first output, tap by tap.
    taps: Vec<Tap>,
    /// For each tap, the even weights and then the odd ones.
    weights: Vec<f32>,
}

#[derive(Debug, Clone, Copy)]
struct Tap {
    offsets: [u32; 2],
    /// Whether a lies [`LANES`] before that of the last tap, and b as far after.
    slides: bool,
}

/// The taps' places in an order in which as many as possible slide, each with its [`Tap`]. Loads
/// that straddle cache lines limit a pass of few kernels, and a slide keeps most of its vectors.
fn in_sliding_order(taps: &[[usize; 2]]) -> Vec<(usize, Tap)> {
    let (mut order, mut is_taken) = (Vec::new(), vec![false; taps.len()]);
    for first in 0..taps.len() {
        let [a, b] = taps[first];
        for (step, place) in (first..taps.len()).step_by(LANES).enumerate() {
            if is_taken[place] || taps[place] != [a.wrapping_sub(step * LANES), b + step * LANES] {
                break;
            }
            is_taken[place] = true;
            order.push((place, Tap { offsets: taps[place].map(|at| at as u32), slides: step > 0 }));
        }
    }
    order
}

impl Fir {
    /// Adds even and odd kernels, each with one weight a tap. Returns the output row of each.
    pub fn add(&mut self, taps: &[[usize; 2]], kernels: [Vec<Vec<f64>>; 2]) -> [Vec<usize>; 2] {
        let (order, taps): (Vec<_>, Vec<_>) = in_sliding_order(taps).into_iter().unzip();
        let mut rows = [Vec::new(), Vec::new()];
        let mut waiting = [&kernels[0][..], &kernels[1][..]];
        while waiting.iter().any(|kernels| !kernels.is_empty()) {
            let fits = |&(even, odd): &_| waiting[0].len() <= even && waiting[1].len() <= odd;
            let shape = SHAPES.into_iter().find(fits).unwrap_or(SHAPES[SHAPES.len() - 1]);
            let mut slots = Vec::new();
            for (parity, room) in [shape.0, shape.1].into_iter().enumerate() {
                let (taken, rest) = waiting[parity].split_at(room.min(waiting[parity].len()));
                slots.extend((0..room).map(|slot| taken.get(slot)));
                rows[parity].extend(self.rows..self.rows + taken.len());
                waiting[parity] = rest;
                self.rows += room;
            }
            let at = |tap| slots.iter().map(move |slot| slot.map_or(0.0, |kernel| kernel[tap]));
            // Tails are dropped long before their products could be subnormal, which is slow.
            let flush = |weight: f64| if weight.abs() < 1e-15 { 0.0 } else { weight as f32 };
            let weights = order.iter().copied().flat_map(at).map(flush).collect();
            self.passes.push(Pass { shape, taps: taps.clone(), weights });
        }
        rows
    }

    /// The number of rows that [`apply`](Self::apply) writes.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Writes rows whose length is `pitch`. Out of line, so that all stages share one copy of the passes.
    #[inline(never)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        source: &[f32],
        out: &mut [f32],
        pitch: usize,
        places: &Places,
    ) {
        simd.vectorize(Job { fir: self, source, out, pitch, places });
    }

    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        source: &[f32],
        mut out: &mut [f32],
        pitch: usize,
        places: &Places,
    ) {
        for pass in &self.passes {
            let rows;
            (rows, out) = out.split_at_mut((pass.shape.0 + pass.shape.1) * pitch);
            let rows = S::as_mut_simd_f32s(rows).0;
            match pass.shape {
                (1, 0) => pass.sweep::<S, 1, 0>(simd, source, rows, places),
                (1, 1) => pass.sweep::<S, 1, 1>(simd, source, rows, places),
                (2, 1) => pass.sweep::<S, 2, 1>(simd, source, rows, places),
                (2, 2) => pass.sweep::<S, 2, 2>(simd, source, rows, places),
                (0, 4) => pass.sweep::<S, 0, 4>(simd, source, rows, places),
                (5, 0) => pass.sweep::<S, 5, 0>(simd, source, rows, places),
                (4, 3) => pass.sweep::<S, 4, 3>(simd, source, rows, places),
                (4, 4) => pass.sweep::<S, 4, 4>(simd, source, rows, places),
                _ => pass.sweep::<S, 5, 4>(simd, source, rows, places),
            }
        }
    }
}

/// One call of [`Fir::apply`]. A closure would be compiled without the vector instructions.
struct Job<'a> {
    fir: &'a Fir,
    source: &'a [f32],
    out: &'a mut [f32],
    pitch: usize,
    places: &'a Places,
}

impl WithSimd for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        self.fir.run(simd, self.source, self.out, self.pitch, self.places);
    }
}

/// Where in its row each [`LANES`] of consecutive outputs go.
#[derive(Debug)]
pub(crate) struct Places(pub Vec<usize>);

impl Places {
    #[inline(always)]
    pub fn vectors<S: Simd>(&self) -> usize {
        self.0.len() * LANES / S::F32_LANES
    }

    /// The place of one vector, counted in vectors.
    #[inline(always)]
    pub fn of<S: Simd>(&self, vector: usize) -> usize {
        let output = vector * S::F32_LANES;
        (self.0[output / LANES] + output % LANES) / S::F32_LANES
    }
}

impl Pass {
    /// Covers the rows with the widest tiles whose totals fit in the registers.
    #[inline(always)]
    fn sweep<S: Simd, const EVEN: usize, const ODD: usize>(
        &self,
        simd: S,
        source: &[f32],
        rows: &mut [S::f32s],
        places: &Places,
    ) {
        let widest = (S::REGISTER_COUNT - 6) / (EVEN + ODD);
        let (vectors, mut done) = (places.vectors::<S>(), 0);
        while done < vectors {
            let source = &source[done * S::F32_LANES..];
            let place = |column| places.of::<S>(done + column);
            done += match (vectors - done).min(widest) {
                4.. if widest >= 4 => self.tile::<S, EVEN, ODD, 4>(simd, source, rows, place),
                2.. if widest >= 2 => self.tile::<S, EVEN, ODD, 2>(simd, source, rows, place),
                _ => self.tile::<S, EVEN, ODD, 1>(simd, source, rows, place),
            };
        }
    }

    /// Computes `WIDTH` vectors of each row, and returns that number.
    #[inline(always)]
    fn tile<S: Simd, const EVEN: usize, const ODD: usize, const WIDTH: usize>(
        &self,
        simd: S,
        source: &[f32],
        out: &mut [S::f32s],
        place: impl Fn(usize) -> usize,
    ) -> usize {
        let mut even = [[simd.splat_f32s(0.0); EVEN]; WIDTH];
        let mut odd = [[simd.splat_f32s(0.0); ODD]; WIDTH];
        let (span, shift) = (WIDTH * S::F32_LANES, LANES / S::F32_LANES);
        let [mut a, mut b] = [[simd.splat_f32s(0.0); WIDTH]; 2];
        for (tap, weights) in self.taps.iter().zip(self.weights.chunks_exact(EVEN + ODD)) {
            let [left, right] = [tap.offsets[0] as usize, tap.offsets[1] as usize];
            let left = S::as_simd_f32s(&source[left..left + span]).0;
            let right = S::as_simd_f32s(&source[right..right + span]).0;
            if EVEN + ODD <= 3 && shift < WIDTH && tap.slides {
                for column in 0..WIDTH {
                    let last = WIDTH - 1 - column;
                    a[last] = if last < shift { left[last] } else { a[last - shift] };
                    b[column] = if last < shift { right[column] } else { b[column + shift] };
                }
            } else {
                for column in 0..WIDTH {
                    (a[column], b[column]) = (left[column], right[column]);
                }
            }
            for column in 0..WIDTH {
                let sum = simd.add_f32s(a[column], b[column]);
                let difference = simd.sub_f32s(a[column], b[column]);
                accumulate(simd, &mut even[column], &weights[..EVEN], sum);
                accumulate(simd, &mut odd[column], &weights[EVEN..], difference);
            }
        }
        let pitch = out.len() / (EVEN + ODD);
        for column in 0..WIDTH {
            let place = place(column);
            for row in 0..EVEN {
                out[row * pitch + place] = even[column][row];
            }
            for row in 0..ODD {
                out[(EVEN + row) * pitch + place] = odd[column][row];
            }
        }
        WIDTH
    }
}

#[inline(always)]
fn accumulate<S: Simd, const ROWS: usize>(
    simd: S,
    totals: &mut [S::f32s; ROWS],
    weights: &[f32],
    value: S::f32s,
) {
    for row in 0..ROWS {
        totals[row] = simd.mul_add_e_f32s(simd.splat_f32s(weights[row]), value, totals[row]);
    }
}
