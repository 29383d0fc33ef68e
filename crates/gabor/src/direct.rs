//! Convolution at the lattice's points only, one row of them at a time: a vertical stage over whole
//! rows, a horizontal stage at the points, then a signed sum for each orientation.
//!
//! A straight kernel is g(x) e^(i kx x) · g(y) e^(i ky y) − dc · g(x) g(y), so both stages are
//! one-dimensional. For a curved or oval kernel the vertical stage only adds and subtracts pairs of rows, and
//! the horizontal stage runs over a quarter of the square.

use pulp::Simd;
use rustfft::num_complex::Complex64;

use crate::fir::{Fir, Places};
use crate::lattice::{LANES, Lattice, Pair};
use crate::parts::{Quarters, Sums, Term};
use crate::polyphase::Polyphase;
use crate::quadrant::{self, Angle};
use crate::scale::Scale;
use crate::scratch::Buffer;
use crate::sink::Sink;

#[derive(Debug)]
pub(crate) struct Direct {
    pub layout: Polyphase,
    lattice: Lattice,
    /// Where each pair of rows lies, from the top of the kernel's reach.
    row_pairs: Vec<[usize; 2]>,
    /// Absent for a curved kernel.
    vertical: Option<Fir>,
    horizontal: Fir,
    /// Where the outputs of the vertical stage go, and those of the horizontal one.
    places: [Places; 2],
    sums: Sums,
}

impl Direct {
    pub fn new(scale: &Scale, lattice: Lattice, layout: Polyphase) -> Self {
        let pairs: Vec<Pair> = lattice.pairs(scale.radius()).collect();
        let rows = |pair: &Pair| [layout.reach - pair.before, layout.reach + pair.after];
        let row_pairs =
            pairs.iter().map(|pair| rows(pair).map(|y| y * layout.stored_pitch())).collect();
        let (horizontal, sums) = Default::default();
        let places = layout.places(&lattice);
        let mut direct =
            Self { layout, lattice, row_pairs, vertical: None, horizontal, places, sums };
        let (angles, mirrors) = quadrant::reduce(&scale.thetas);
        let terms = if scale.is_separable() {
            direct.add_straight(scale, &angles, &pairs)
        } else {
            direct.add_quarters(scale, &angles, &pairs)
        };
        direct.sums = Sums::new(&mirrors, &terms);
        direct
    }

    /// The time for one filter, in multiply-adds.
    pub fn cost(scale: &Scale, lattice: &Lattice) -> f64 {
        let pairs = (scale.radius() + 1) as f64;
        let parts = Quarters::count(scale) as f64 / scale.thetas.len() as f64;
        // A straight kernel's passes wait on loads, so they count for more than their arithmetic.
        let per_point = if scale.is_separable() { 6.0 * pairs } else { parts * pairs * pairs };
        per_point * (lattice.pitch() * lattice.rows()) as f64
    }

    fn add_straight(&mut self, scale: &Scale, angles: &[Angle], pairs: &[Pair]) -> Vec<Term> {
        // The envelope times the cosine (even) and, unless it is all zero, the sine (odd).
        let kernel = scale.kernel;
        let waves = |axis: usize, direction: f64| {
            let wave = |shape: fn(f64) -> f64| {
                let at = |x| kernel.envelope(axis, x) * shape(kernel.frequency() * direction * x);
                pairs.iter().map(|pair| pair.share * at(pair.distance)).collect::<Vec<_>>()
            };
            [vec![wave(f64::cos)], Vec::from_iter((direction != 0.0).then(|| wave(f64::sin)))]
        };
        let down =
            |parity: usize| angles.iter().flat_map(|a| waves(1, a.sin)[parity].clone()).collect();
        let mut vertical = Fir::default();
        let mut sources = vertical.add(&self.row_pairs, [down(0), down(1)]).map(Vec::into_iter);
        self.vertical = Some(vertical);

        let mut terms = Vec::new();
        for (index, angle) in angles.iter().enumerate() {
            for y_parity in (0..2).filter(|&y_parity| angle.has_part(0, y_parity)) {
                let source = sources[y_parity].next().expect("one row for each vertical kernel");
                let taps: Vec<_> =
                    pairs.iter().map(|pair| self.layout.tap(&self.lattice, pair, source)).collect();
                let mut kernels = waves(0, angle.cos);
                // At angle 0 the vertical kernel is the bare envelope, which the DC term needs too.
                if index == 0 && kernel.dc != 0.0 {
                    kernels[0].append(&mut waves(0, 0.0)[0]);
                }
                let rows = self.horizontal.add(&taps, kernels);
                for (x_parity, rows) in rows.iter().enumerate() {
                    // Each odd kernel brings a factor of i.
                    let factor = Complex64::I.powu((x_parity + y_parity) as u32)
                        * Complex64::cis(kernel.phase);
                    for (imaginary, factor) in [(false, factor.re), (true, factor.im)] {
                        let parities = (x_parity, y_parity);
                        let term = |&row| Term { angle: index, parities, imaginary, row, factor };
                        terms.extend(rows.first().filter(|_| factor != 0.0).map(term));
                    }
                }
                if let Some(&row) = rows[0].get(1) {
                    let (parities, factor) = ((0, 0), -kernel.dc);
                    let dc = |angle| Term { angle, parities, imaginary: false, row, factor };
                    terms.extend((0..angles.len()).map(dc));
                }
            }
        }
        terms
    }

    fn add_quarters(&mut self, scale: &Scale, angles: &[Angle], pairs: &[Pair]) -> Vec<Term> {
        let Self { layout, lattice, horizontal, .. } = self;
        let quarters = Quarters::new(scale, angles, pairs);
        let add = |y_parity| {
            let quarter = pairs.iter().flat_map(|y| pairs.iter().map(move |x| (x, y)));
            let taps = quarter.map(|(x, y)| layout.tap(lattice, x, 2 * y.before + y_parity));
            quarters.add_to(horizontal, y_parity, &Vec::from_iter(taps), <[f64]>::to_vec)
        };
        (0..2).flat_map(add).collect()
    }

    /// Filters `image`, which is stored in this filter's layout.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, image: &[f32], work: &mut Buffer, sink: &mut Sink<'_>) {
        let (margin, wide, narrow) =
            (self.layout.margin(), self.layout.pitch(), self.lattice.pitch());
        let stored_pitch = self.layout.stored_pitch();
        let vertical_rows = self.vertical.as_ref().map_or(2 * self.row_pairs.len(), Fir::rows);
        // The last vector of points may read past the last row; those lanes are never used.
        let vertical_len = margin + vertical_rows * wide + LANES;
        let work = work.take(vertical_len + self.horizontal.rows() * narrow);
        let (columns, parts) = work.split_at_mut(vertical_len);
        columns.fill(0.0);

        for row in 0..self.lattice.rows() {
            let window = &image[(self.lattice.first + row * self.lattice.step) * stored_pitch..];
            match &self.vertical {
                Some(vertical) => {
                    vertical.apply(simd, window, &mut columns[margin..], wide, &self.places[0])
                }
                None => self.fold_rows(simd, window, &mut columns[margin..], wide),
            }
            self.horizontal.apply(simd, columns, parts, narrow, &self.places[1]);
            self.sums.put(simd, parts, narrow, row, sink);
        }
    }

    /// Writes the sum and then the difference of each pair of rows.
    #[inline(always)]
    fn fold_rows<S: Simd>(&self, simd: S, window: &[f32], out: &mut [f32], pitch: usize) {
        for (&[a, b], out) in self.row_pairs.iter().zip(out.chunks_exact_mut(2 * pitch)) {
            let (sums, differences) = S::as_mut_simd_f32s(out).0.split_at_mut(pitch / S::F32_LANES);
            let pixels =
                S::as_simd_f32s(&window[a..]).0.iter().zip(S::as_simd_f32s(&window[b..]).0);
            for (vector, (&a, &b)) in (0..self.places[0].vectors::<S>()).zip(pixels) {
                let place = self.places[0].of::<S>(vector);
                (sums[place], differences[place]) = (simd.add_f32s(a, b), simd.sub_f32s(a, b));
            }
        }
    }
}
