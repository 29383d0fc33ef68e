//! The last stage of every route: rows of responses become complex or real maps, or mean moduli.

use pulp::Simd;
use rustfft::num_complex::Complex32;

use crate::lattice::Lattice;
use crate::scratch::Buffer;

/// The caller's maps, one after another.
pub(crate) enum Output<'a> {
    Complex(&'a mut [Complex32]),
    Real(&'a mut [f32]),
    Modulus(&'a mut [f32]),
}

impl Output<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Complex(maps) => maps.len(),
            Self::Real(maps) | Self::Modulus(maps) => maps.len(),
        }
    }

    pub fn reborrow(&mut self) -> Output<'_> {
        match self {
            Self::Complex(maps) => Output::Complex(maps),
            Self::Real(maps) => Output::Real(maps),
            Self::Modulus(maps) => Output::Modulus(maps),
        }
    }
}

/// Receives the responses of one scale.
pub(crate) struct Sink<'a> {
    lattice: Lattice,
    /// The map of each of the scale's filters.
    filters: &'a [usize],
    out: Output<'a>,
    /// For each filter, the sums of each column's moduli in the current row of cells; then two
    /// spare rows.
    rows: &'a mut [f32],
    place: Place,
}

/// Where a row of points lies among the rows of cells.
#[derive(Clone, Copy)]
struct Place {
    row: usize,
    cell_row: usize,
    /// Whether no earlier row counts in that row of cells.
    opens: bool,
    /// If no later row does, the share of this one that is left for the next row of cells.
    closes: Option<f32>,
}

impl Place {
    fn of(row: usize, Lattice { step, cell, .. }: Lattice) -> Self {
        let (cell_row, within) = (row * step / cell, row * step % cell);
        let closes = (within + step).checked_sub(cell).map(|beyond| beyond as f32 / step as f32);
        Self { row, cell_row, opens: within == 0, closes }
    }
}

impl<'a> Sink<'a> {
    pub fn new(
        lattice: Lattice,
        filters: &'a [usize],
        out: Output<'a>,
        buffer: &'a mut Buffer,
    ) -> Self {
        let rows = buffer.take((filters.len() + 2) * lattice.pitch());
        Self { lattice, filters, out, rows, place: Place::of(0, lattice) }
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
        if row != self.place.row {
            self.place = Place::of(row, self.lattice);
        }
        let (Lattice { step, cell, cells, .. }, pitch) = (self.lattice, self.lattice.pitch());
        let Place { cell_row, opens, closes, .. } = self.place;
        let start = (self.filters[filter] * cells.height + cell_row) * cells.width;
        let (sums, spare) = self.rows.split_at_mut(self.rows.len() - 2 * pitch);
        match &mut self.out {
            Output::Complex(maps) => {
                let (real, imaginary) = spare.split_at_mut(pitch);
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
            Output::Real(maps) => {
                let (whole, rest) = S::as_mut_simd_f32s(&mut maps[start..][..cells.width]);
                for (vector, out) in whole.iter_mut().enumerate() {
                    *out = response(vector)[0];
                }
                if !rest.is_empty() {
                    simd.partial_store_f32s(rest, response(whole.len())[0]);
                }
            }
            Output::Modulus(maps) => {
                let out = &mut maps[start..][..cells.width];
                if step == cell {
                    let (whole, rest) = S::as_mut_simd_f32s(out);
                    for (vector, out) in whole.iter_mut().enumerate() {
                        *out = modulus(simd, response(vector));
                    }
                    if !rest.is_empty() {
                        simd.partial_store_f32s(rest, modulus(simd, response(whole.len())));
                    }
                    return;
                }
                let sums = &mut sums[filter * pitch..][..pitch];
                let latest = S::as_mut_simd_f32s(spare).0.iter_mut();
                for (vector, (sum, latest)) in
                    S::as_mut_simd_f32s(sums).0.iter_mut().zip(latest).enumerate()
                {
                    *latest = modulus(simd, response(vector));
                    *sum = if opens { *latest } else { simd.add_f32s(*sum, *latest) };
                }
                match closes {
                    None => {}
                    Some(0.0) => average(sums, step, cell, out),
                    Some(share) => {
                        for (sum, latest) in sums.iter_mut().zip(&mut *spare) {
                            (*sum, *latest) = (share * *latest, *sum - share * *latest);
                        }
                        average(spare, step, cell, out);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn modulus<S: Simd>(simd: S, [re, im]: [S::f32s; 2]) -> S::f32s {
    simd.sqrt_f32s(simd.mul_add_e_f32s(re, re, simd.mul_f32s(im, im)))
}

#[inline(always)]
fn average(column_sums: &[f32], step: usize, cell: usize, out: &mut [f32]) {
    // With the count known, the loop becomes vector shuffles.
    match cell {
        _ if cell == step => average_whole(column_sums, 1, out),
        _ if cell == 2 * step => average_whole(column_sums, 2, out),
        _ if cell == 3 * step => average_whole(column_sums, 3, out),
        _ if cell == 4 * step => average_whole(column_sums, 4, out),
        _ => average_by_overlap(column_sums, step, cell, out),
    }
}

#[inline(always)]
fn average_whole(column_sums: &[f32], per_cell: usize, out: &mut [f32]) {
    let share = 1.0 / (per_cell * per_cell) as f32;
    for (mean, columns) in out.iter_mut().zip(column_sums.chunks_exact(per_cell)) {
        *mean = share * columns.iter().sum::<f32>();
    }
}

fn average_by_overlap(column_sums: &[f32], step: usize, cell: usize, out: &mut [f32]) {
    let share = step as f32 / (cell * cell) as f32;
    // The column in use, and how many of its pixels no cell has taken yet.
    let (mut column, mut spare) = (0, step as u32);
    for mean in out {
        let (mut sum, mut wanted) = (0.0, cell as u32);
        while wanted >= spare {
            sum += spare as f32 * column_sums[column];
            (column, wanted, spare) = (column + 1, wanted - spare, step as u32);
        }
        if wanted > 0 {
            sum += wanted as f32 * column_sums[column];
            spare -= wanted;
        }
        *mean = share * sum;
    }
}
