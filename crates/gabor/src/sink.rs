//! The last stage of every route: rows of responses become complex maps, or mean moduli.

use pulp::Simd;
use rustfft::num_complex::Complex32;

use crate::lattice::Lattice;
use crate::scratch::Buffer;

/// The caller's maps, one after another.
pub(crate) enum Output<'a> {
    Complex(&'a mut [Complex32]),
    Modulus(&'a mut [f32]),
}

impl Output<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Complex(maps) => maps.len(),
            Self::Modulus(maps) => maps.len(),
        }
    }

    /// The values from `start` on.
    pub fn skip(&mut self, start: usize) -> Output<'_> {
        match self {
            Self::Complex(maps) => Output::Complex(&mut maps[start..]),
            Self::Modulus(maps) => Output::Modulus(&mut maps[start..]),
        }
    }
}

/// Receives the responses of one scale.
pub(crate) struct Sink<'a> {
    lattice: Lattice,
    out: Output<'a>,
    /// For each filter, the sums of each column's moduli in the current row of cells; or one row of
    /// real parts and one of imaginary parts.
    rows: &'a mut [f32],
    /// The row that last came in, its row of cells, and its place in that.
    place: (usize, usize, usize),
}

impl<'a> Sink<'a> {
    pub fn new(lattice: Lattice, filters: usize, out: Output<'a>, buffer: &'a mut Buffer) -> Self {
        Self { lattice, out, rows: buffer.take(filters.max(2) * lattice.pitch()), place: (0, 0, 0) }
    }

    /// Takes one row of points, as the real and imaginary parts of each vector of them. Each
    /// filter's rows must come in order.
    #[inline(always)]
    pub fn put<S: Simd>(
        &mut self,
        simd: S,
        filter: usize,
        row: usize,
        response: impl Fn(usize) -> [S::f32s; 2],
    ) {
        let Lattice { per_cell, cells, .. } = self.lattice;
        if row != self.place.0 {
            self.place = (row, row / per_cell, row % per_cell);
        }
        let (pitch, (_, cell_row, within)) = (self.lattice.pitch(), self.place);
        let start = (filter * cells.height + cell_row) * cells.width;
        match &mut self.out {
            Output::Complex(maps) => {
                let (real, imaginary) = self.rows.split_at_mut(pitch);
                let parts =
                    S::as_mut_simd_f32s(real).0.iter_mut().zip(S::as_mut_simd_f32s(imaginary).0);
                for (vector, (real, imaginary)) in parts.enumerate() {
                    [*real, *imaginary] = response(vector);
                }
                let parts = real.iter().zip(&*imaginary);
                for (out, (&re, &im)) in maps[start..][..cells.width].iter_mut().zip(parts) {
                    *out = Complex32::new(re, im);
                }
            }
            Output::Modulus(maps) => {
                let sums = &mut self.rows[filter * pitch..][..pitch];
                for (vector, sum) in S::as_mut_simd_f32s(sums).0.iter_mut().enumerate() {
                    let [re, im] = response(vector);
                    let modulus =
                        simd.sqrt_f32s(simd.mul_add_e_f32s(re, re, simd.mul_f32s(im, im)));
                    *sum = if within == 0 { modulus } else { simd.add_f32s(*sum, modulus) };
                }
                if within + 1 == per_cell {
                    let out = &mut maps[start..][..cells.width];
                    // With the count known, the loop becomes vector shuffles.
                    match per_cell {
                        1 => average(sums, 1, out),
                        2 => average(sums, 2, out),
                        3 => average(sums, 3, out),
                        4 => average(sums, 4, out),
                        _ => average(sums, per_cell, out),
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn average(column_sums: &[f32], per_cell: usize, out: &mut [f32]) {
    let share = 1.0 / (per_cell * per_cell) as f32;
    for (mean, columns) in out.iter_mut().zip(column_sums.chunks_exact(per_cell)) {
        *mean = share * columns.iter().sum::<f32>();
    }
}
