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
use crate::polyphase::Polyphase;
use crate::quadrant::{self, Angle};
use crate::scale::Scale;
use crate::scratch::Buffer;
use crate::sink::Sink;

/// A row of the horizontal stage, and its factor in the real or imaginary part of one angle.
#[derive(Debug, Clone, Copy)]
struct Term {
    angle: usize,
    /// In x and in y: 0 for even, 1 for odd.
    parities: (usize, usize),
    imaginary: bool,
    row: usize,
    factor: f64,
}

/// The rows, and their factors, that make up a real or an imaginary part.
type Sum = [(usize, f32); 4];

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
    /// The real and imaginary part of each orientation.
    sums: Vec<[Sum; 2]>,
}

impl Direct {
    pub fn new(scale: &Scale, lattice: Lattice, layout: Polyphase) -> Self {
        let pairs: Vec<Pair> = lattice.pairs(scale.radius()).collect();
        let rows = |pair: &Pair| [layout.reach - pair.before, layout.reach + pair.after];
        let row_pairs =
            pairs.iter().map(|pair| rows(pair).map(|y| y * layout.stored_pitch())).collect();
        let (horizontal, sums) = Default::default();
        let places = [layout.places(), (0..lattice.pitch()).step_by(LANES).collect()].map(Places);
        let mut direct =
            Self { layout, lattice, row_pairs, vertical: None, horizontal, places, sums };
        let (angles, mirrors) = quadrant::reduce(&scale.thetas);
        let terms = if scale.is_separable() {
            direct.add_straight(scale, &angles, &pairs)
        } else {
            direct.add_bent(scale, &angles, &pairs)
        };
        for mirror in mirrors {
            direct.sums.push([false, true].map(|imaginary| {
                let mut sum = Sum::default();
                let own = |term: &&Term| term.angle == mirror.angle && term.imaginary == imaginary;
                for (slot, term) in sum.iter_mut().zip(terms.iter().filter(own)) {
                    let sign = mirror.sign(term.parities.0, term.parities.1);
                    *slot = (term.row, (sign * term.factor) as f32);
                }
                sum
            }));
        }
        direct
    }

    /// The time for one filter, in multiply-adds.
    pub fn cost(scale: &Scale, lattice: &Lattice) -> f64 {
        let pairs = (scale.radius() + 1) as f64;
        let parts = if scale.real { 1.0 } else { 2.0 };
        // A straight kernel's passes wait on loads, so they count for more than their arithmetic.
        let per_point = if scale.is_separable() { 6.0 * pairs } else { parts * pairs * pairs };
        per_point * (lattice.pitch() * lattice.rows()) as f64
    }

    /// Where `pair` lies in one row of the vertical stage, for the first point.
    fn tap(&self, pair: &Pair, row: usize) -> [usize; 2] {
        let first = self.lattice.first as isize;
        [first - pair.before as isize, first + pair.after as isize]
            .map(|x| self.layout.index(x, row))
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
                let taps: Vec<_> = pairs.iter().map(|pair| self.tap(pair, source)).collect();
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

    fn add_bent(&mut self, scale: &Scale, angles: &[Angle], pairs: &[Pair]) -> Vec<Term> {
        let quarter = || pairs.iter().flat_map(|y| pairs.iter().map(move |x| (x, y)));
        // For each angle and tap, the parts that are odd in neither, in x, in y and in both.
        let split = |angle: &Angle| -> Vec<_> {
            let parts = |(x, y): (&Pair, &Pair)| {
                let [a, b, c, d] =
                    [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(right, down)| {
                        scale.kernel.at(
                            (angle.sin, angle.cos),
                            right * x.distance,
                            down * y.distance,
                        )
                    });
                [a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d]
                    .map(|part| part * (x.share * y.share / 4.0))
            };
            quarter().map(parts).collect()
        };
        let parts: Vec<_> = angles.iter().map(split).collect();

        let mut terms = Vec::new();
        for y_parity in 0..2 {
            let taps: Vec<_> =
                quarter().map(|(x, y)| self.tap(x, 2 * y.before + y_parity)).collect();
            let owners = |x_parity| {
                let present = move |&index: &usize| angles[index].has_part(x_parity, y_parity);
                (0..angles.len()).filter(present)
            };
            for imaginary in
                [false, true].into_iter().filter(|&imaginary| !(imaginary && scale.real))
            {
                let kernels = [0, 1].map(|x_parity| {
                    let part = 2 * y_parity + x_parity;
                    let pick = |tap: &[Complex64; 4]| {
                        if imaginary { tap[part].im } else { tap[part].re }
                    };
                    owners(x_parity).map(|angle| parts[angle].iter().map(pick).collect()).collect()
                });
                for (x_parity, rows) in self.horizontal.add(&taps, kernels).into_iter().enumerate()
                {
                    let parities = (x_parity, y_parity);
                    let term = |(angle, row)| Term { angle, parities, imaginary, row, factor: 1.0 };
                    terms.extend(owners(x_parity).zip(rows).map(term));
                }
            }
        }
        terms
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
            let (parts, vectors) = (S::as_simd_f32s(parts).0, narrow / S::F32_LANES);
            for (filter, [real, imaginary]) in self.sums.iter().enumerate() {
                let real = Terms::new(simd, real, parts, vectors);
                let imaginary = Terms::new(simd, imaginary, parts, vectors);
                sink.put(
                    simd,
                    filter,
                    row,
                    #[inline(always)]
                    |vector| [real.at(vector), imaginary.at(vector)],
                );
            }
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

/// A [`Sum`] with its rows looked up.
struct Terms<'a, S: Simd>(S, [(&'a [S::f32s], S::f32s); 4]);

impl<'a, S: Simd> Terms<'a, S> {
    #[inline(always)]
    fn new(simd: S, sum: &Sum, parts: &'a [S::f32s], vectors: usize) -> Self {
        let mut terms = [(parts, simd.splat_f32s(0.0)); 4];
        for (term, &(row, factor)) in terms.iter_mut().zip(sum) {
            *term = (&parts[row * vectors..][..vectors], simd.splat_f32s(factor));
        }
        Self(simd, terms)
    }

    #[inline(always)]
    fn at(&self, vector: usize) -> S::f32s {
        let Self(simd, [(row, factor), rest @ ..]) = self;
        let mut total = simd.mul_f32s(row[vector], *factor);
        for (row, factor) in rest {
            total = simd.mul_add_e_f32s(row[vector], *factor, total);
        }
        total
    }
}
