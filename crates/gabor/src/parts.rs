//! A scale's kernels as parts that are even or odd in x and in y, and each orientation's response as
//! a signed sum of the parts' responses.

use pulp::Simd;
use rustfft::num_complex::Complex64;

use crate::fir::Fir;
use crate::lattice::Pair;
use crate::quadrant::{self, Angle, Mirror};
use crate::scale::Scale;
use crate::sink::Sink;

/// A row of the horizontal stage, and its factor in the real or imaginary part of one angle.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term {
    pub angle: usize,
    /// In x and in y: 0 for even, 1 for odd.
    pub parities: (usize, usize),
    pub imaginary: bool,
    pub row: usize,
    pub factor: f64,
}

/// The parts of kernels that are not separable, each on a quarter of the square.
pub(crate) struct Quarters<'a> {
    scale: &'a Scale,
    angles: &'a [Angle],
    /// For each angle, the parts that are odd in neither, in x, in y and in both. Each has its real
    /// and its imaginary weights, row by row.
    parts: Vec<[[Vec<f64>; 2]; 4]>,
}

impl<'a> Quarters<'a> {
    pub fn new(scale: &'a Scale, angles: &'a [Angle], pairs: &[Pair]) -> Self {
        let split = |angle: &Angle| {
            let mut parts: [[Vec<f64>; 2]; 4] = Default::default();
            for (x, y) in pairs.iter().flat_map(|y| pairs.iter().map(move |x| (x, y))) {
                let at = |(right, down): (f64, f64)| {
                    scale.kernel.at((angle.sin, angle.cos), right * x.distance, down * y.distance)
                };
                let [a, b, c, d] = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(at);
                let sums = [a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d];
                for ([real, imaginary], sum) in parts.iter_mut().zip(sums) {
                    let Complex64 { re, im } = sum * (x.share * y.share / 4.0);
                    real.push(re);
                    imaginary.push(im);
                }
            }
            parts
        };
        Self { scale, angles, parts: angles.iter().map(split).collect() }
    }

    /// The number of real parts that `scale` has.
    pub fn count(scale: &Scale) -> usize {
        let angles = quadrant::reduce(&scale.thetas).0;
        (0..4).flat_map(|part| present(scale, &angles, (part % 2, part / 2))).count()
    }

    /// Adds to `fir` the parts of one parity in y. `weights` turns a part into a weight for each of
    /// `taps`.
    pub fn add_to(
        &self,
        fir: &mut Fir,
        y_parity: usize,
        taps: &[[usize; 2]],
        weights: impl Fn(&[f64]) -> Vec<f64>,
    ) -> Vec<Term> {
        let parts = [0, 1].map(|x_parity| present(self.scale, self.angles, (x_parity, y_parity)));
        // Where half the parts vanish, the real and imaginary ones fill a pass together.
        let is_halved = !(self.scale.has_part(true, false) && self.scale.has_part(false, false));
        let mut terms = Vec::new();
        for second in [false, true] {
            let parts = parts.each_ref().map(|parts| {
                Vec::from_iter(parts.iter().filter(|part| (part.1 && !is_halved) == second))
            });
            let kernels = [0, 1].map(|x_parity| {
                let kernel = |&&(angle, imaginary): &&(usize, bool)| {
                    weights(&self.parts[angle][2 * y_parity + x_parity][usize::from(imaginary)])
                };
                parts[x_parity].iter().map(kernel).collect()
            });
            for (x_parity, rows) in fir.add(taps, kernels).into_iter().enumerate() {
                let parities = (x_parity, y_parity);
                let term = |(&&(angle, imaginary), row)| Term {
                    angle,
                    parities,
                    imaginary,
                    row,
                    factor: 1.0,
                };
                terms.extend(parts[x_parity].iter().zip(rows).map(term));
            }
        }
        terms
    }
}

/// The parts of these parities that are wanted and not zero: each one's angle, and whether it is
/// imaginary.
fn present(scale: &Scale, angles: &[Angle], (x, y): (usize, usize)) -> Vec<(usize, bool)> {
    let sides = [false, true].into_iter().filter(|&imaginary| scale.has_part(x != y, imaginary));
    let owners = (0..angles.len()).filter(|&angle| angles[angle].has_part(x, y));
    sides.flat_map(|imaginary| owners.clone().map(move |angle| (angle, imaginary))).collect()
}

/// The rows, and their factors, that make up a real or an imaginary part.
type Sum = [(usize, f32); 4];

/// The real and imaginary part of each orientation.
#[derive(Debug, Default)]
pub(crate) struct Sums(Vec<[Sum; 2]>);

impl Sums {
    pub fn new(mirrors: &[Mirror], terms: &[Term]) -> Self {
        let sums = |mirror: &Mirror| {
            [false, true].map(|imaginary| {
                let own = |term: &&Term| term.angle == mirror.angle && term.imaginary == imaginary;
                // Spare slots take nothing from a row that is sure to be written.
                let mut sum: Sum = [(terms[0].row, 0.0); 4];
                for (slot, term) in sum.iter_mut().zip(terms.iter().filter(own)) {
                    let sign = mirror.sign(term.parities.0, term.parities.1);
                    *slot = (term.row, (sign * term.factor) as f32);
                }
                sum
            })
        };
        Self(mirrors.iter().map(sums).collect())
    }

    /// Gives `sink` one row of points for each orientation, from the rows of `parts`.
    #[inline(always)]
    pub fn put<S: Simd>(
        &self,
        simd: S,
        parts: &[f32],
        pitch: usize,
        row: usize,
        sink: &mut Sink<'_>,
    ) {
        let (parts, vectors) = (S::as_simd_f32s(parts).0, pitch / S::F32_LANES);
        for (filter, [real, imaginary]) in self.0.iter().enumerate() {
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
