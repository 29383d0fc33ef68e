//! Convolution by Fourier transform along y, and directly along x, for kernels that are neither
//! small nor separable. Each frequency needs one row of taps, where the direct route needs a square.
//!
//! The image goes in bands of rows, each centred on a row of points. With L pixels as the period, and
//! the L/2 frequencies ω that are odd multiples of π/L, the response j rows of points from the centre is
//!
//! ```text
//! 2/L · Re Σ exp(iω · j · step) · H(ω) Z(ω)
//! ```
//!
//! Z is the transform of a column. H, that of a kernel's part, is real if the part is even in y, and
//! imaginary if it is odd. Frequencies that are π/step apart have the same first factor, but for its
//! sign at odd j, so the horizontal stage adds them up, and only the points are transformed back.
//! Both transforms are short, and run as filters on whole vectors of columns.

use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

use pulp::Simd;

use crate::fir::{Fir, Places};
use crate::lattice::{LANES, Lattice, Pair};
use crate::parts::{Quarters, Sums, Term};
use crate::polyphase::Polyphase;
use crate::quadrant;
use crate::scale::Scale;
use crate::scratch::Buffer;
use crate::sink::Sink;

/// The most values in the kernels' transforms, and in a band's: 32 MB each.
const MAX_VALUES: usize = 1 << 23;
/// The time of a multiply-add here, in those of the direct route, whose data stay nearer.
const COST_PER_PRODUCT: f64 = 1.3;
/// The even kernels, and the odd ones, in one pass of a transform.
const PASS: usize = 4;

/// How the rows are cut into bands.
#[derive(Debug, Clone, Copy)]
struct Bands {
    /// The rows of points in each.
    rows: usize,
    /// The pixels that it reads on each side of its centre.
    reach: usize,
    /// L / step, a multiple of 4.
    period: usize,
}

impl Bands {
    fn new(rows: usize, lattice: &Lattice, height: usize, radius: usize) -> Self {
        let farthest = rows / 2 * lattice.step;
        let mut reach = farthest + radius;
        if rows == lattice.rows() {
            // A lone band need not read the zeros around the image.
            let centre = lattice.first + farthest;
            reach = reach.min(centre.max(height.saturating_sub(centre + 1)));
        }
        // No tap of any point may meet a pixel of the next period.
        let pixels = reach + farthest + radius + usize::from(lattice.between) + 1;
        Self { rows, reach, period: pixels.div_ceil(lattice.step).next_multiple_of(4) }
    }
}

pub(crate) struct Hybrid {
    pub layout: Polyphase,
    scale: Scale,
    lattice: Lattice,
    bands: Bands,
    cost: f64,
    /// Made on first use, so that a plan is cheap to build.
    prepared: OnceLock<Prepared>,
}

/// The frequencies (θ + πb) / step of one θ below π/2, for b from 0 to 2 · step − 1.
struct Aliases {
    /// Gives Re Z in some rows, and Im Z [`Hybrid::pass`] rows further on.
    forward: Fir,
    /// Each sums H Z for every part: over the even b, and over the odd b.
    horizontal: [Fir; 2],
}

struct Prepared {
    aliases: Vec<Aliases>,
    /// For the parts that are even in y, and for those that are odd.
    inverse: [Fir; 2],
    /// Which of its rows holds each row of points.
    order: Vec<usize>,
    /// From the parts of one frequency, or of one row of points, to those of the next.
    stride: usize,
    terms: Vec<Term>,
    sums: Sums,
    places: [Places; 2],
}

impl Hybrid {
    pub fn new(scale: Scale, lattice: Lattice, layout: Polyphase) -> Self {
        let (radius, parts) = (scale.radius(), Quarters::count(&scale));
        let with_cost = |rows: usize| {
            let bands = Bands::new(rows.min(lattice.rows()), &lattice, layout.height(), radius);
            let (len, points) = (bands.period * lattice.step, parts * lattice.pitch());
            if (len / 2 * parts * (radius + 1)).max(bands.period * points) > MAX_VALUES {
                return (bands, f64::INFINITY);
            }
            let products = len * (bands.reach + 1) * layout.stored_pitch()
                + len * (radius + 1) * points
                + bands.period / 2 * bands.rows.next_multiple_of(2 * PASS) * points;
            let total = products as f64 * lattice.rows().div_ceil(bands.rows) as f64;
            (bands, COST_PER_PRODUCT * total / scale.thetas.len() as f64)
        };
        let choices = (2 * PASS..=256).step_by(2 * PASS).map(with_cost);
        let (bands, cost) = choices.min_by(|a, b| a.1.total_cmp(&b.1)).expect("several choices");
        Self { layout, scale, lattice, bands, cost, prepared: OnceLock::new() }
    }

    /// The time for one filter, in the units of [`Direct::cost`](crate::direct::Direct::cost).
    pub fn cost(&self) -> f64 {
        self.cost
    }

    fn prepare(&self) -> Prepared {
        let Self { scale, lattice, layout, bands, .. } = self;
        let pairs: Vec<Pair> = lattice.pairs(scale.radius()).collect();
        let (angles, mirrors) = quadrant::reduce(&scale.thetas);
        let quarters = Quarters::new(scale, &angles, &pairs);
        let thetas = (0..bands.period / 4).map(|q| TAU * (q as f64 + 0.5) / bands.period as f64);

        let mut terms = Vec::new();
        let aliases = |theta: f64| {
            let omega = |b| (theta + PI * b as f64) / lattice.step as f64;
            let omegas: Vec<f64> = (0..2 * lattice.step).map(omega).collect();
            let (forward, rows) = self.forward(&omegas);
            let horizontal = [0, 1].map(|half| {
                let sources = rows[half..].iter().step_by(2);
                let taps =
                    sources.flat_map(|&row| pairs.iter().map(move |x| layout.tap(lattice, x, row)));
                let (taps, mut fir) = (Vec::from_iter(taps), Fir::default());
                // They come in the same rows for every frequency.
                terms.clear();
                for (y_parity, wave) in [f64::cos, f64::sin].into_iter().enumerate() {
                    let waves = |omega| pairs.iter().map(move |y| 2.0 * wave(omega * y.distance));
                    let waves = Vec::from_iter(omegas[half..].iter().step_by(2).flat_map(waves));
                    let weights = |quarter: &[f64]| product(&waves, quarter, pairs.len());
                    terms.extend(quarters.add_to(&mut fir, y_parity, &taps, weights));
                }
                fir
            });
            Aliases { forward, horizontal }
        };
        let aliases: Vec<_> = thetas.clone().map(aliases).collect();

        // The spare vector keeps a column's values from sharing one set of the cache.
        let stride = aliases[0].horizontal[0].rows() * lattice.pitch() + LANES;
        let thetas = Vec::from_iter(thetas);
        let [(even, order), (odd, _)] = [0, 1].map(|parity| self.inverse(&thetas, parity, stride));
        let (sums, places) = (Sums::new(&mirrors, &terms), layout.places(lattice));
        Prepared { aliases, inverse: [even, odd], order, stride, terms, sums, places }
    }

    /// The frequencies in one pass of the forward transform.
    fn pass(&self) -> usize {
        PASS.min(2 * self.lattice.step)
    }

    /// The transform of a band's columns, and the row of each Re Z.
    fn forward(&self, omegas: &[f64]) -> (Fir, Vec<usize>) {
        let (reach, pitch) = (self.bands.reach, self.layout.stored_pitch());
        let pairs = self.lattice.pairs(reach);
        let rows = |pair: Pair| [reach - pair.before, reach + pair.after].map(|y| y * pitch);
        let taps = Vec::from_iter(pairs.clone().map(rows));
        let (mut fir, mut rows) = (Fir::default(), Vec::new());
        for omegas in omegas.chunks(PASS) {
            let [real, imaginary] = fir.add(
                &taps,
                [f64::cos, f64::sin].map(|wave| {
                    // The centre's pair is one pixel twice.
                    let at =
                        |omega: f64, y: f64| if y == 0.0 { 0.5 } else { 1.0 } * wave(omega * y);
                    let kernel =
                        |&omega| pairs.clone().map(|pair| at(omega, pair.distance)).collect();
                    // A short last pass is filled up, so that its rows lie as the others' do.
                    omegas.iter().cycle().take(self.pass()).map(kernel).collect()
                }),
            );
            debug_assert_eq!(imaginary[0], real[0] + self.pass());
            rows.extend(&real[..omegas.len()]);
        }
        (fir, rows)
    }

    /// The transform back, and the row that it writes for each row of points. For each θ it reads
    /// the real and imaginary sums of the even b, and then those of the odd b.
    fn inverse(&self, thetas: &[f64], y_parity: usize, stride: usize) -> (Fir, Vec<usize>) {
        let Bands { rows, period, .. } = self.bands;
        let taps = (0..thetas.len()).flat_map(|q| [4 * q, 4 * q + 1]);
        let taps = Vec::from_iter(taps.map(|row| [row * stride, (row + 2) * stride]));
        let gain = 2.0 / (period * self.lattice.step) as f64;
        let kernel = |&row: &usize| {
            let factors = |theta: &f64| {
                let (sin, cos) = (theta * (row as f64 - (rows / 2) as f64)).sin_cos();
                [[cos, -sin], [sin, cos]][y_parity].map(|factor| gain * factor)
            };
            thetas.iter().flat_map(factors).collect()
        };
        let (mut fir, mut order) = (Fir::default(), vec![0; rows]);
        for first in (0..rows).step_by(2 * PASS) {
            let pass = first..rows.min(first + 2 * PASS);
            let (even, odd): (Vec<_>, _) = pass.partition(|row| row % 2 == rows / 2 % 2);
            let written =
                fir.add(&taps, [&even, &odd].map(|rows| rows.iter().map(kernel).collect()));
            for (&row, place) in even.iter().chain(&odd).zip(written.concat()) {
                order[row] = place;
            }
        }
        (fir, order)
    }

    /// Filters `image`, which is stored in this filter's layout.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, image: &[f32], work: &mut Buffer, sink: &mut Sink<'_>) {
        let Self { lattice, layout, bands, .. } = self;
        let Prepared { aliases, inverse, order, stride, terms, sums, places } =
            self.prepared.get_or_init(|| self.prepare());
        let (margin, wide, narrow) = (layout.margin(), layout.pitch(), lattice.pitch());
        let window_len = (2 * bands.reach + 2) * layout.stored_pitch();
        // The last vector of points may read past the last row; those lanes are never used.
        let columns_len = margin + aliases[0].forward.rows() * wide + LANES;
        let (products_len, parts_len) = (bands.period * stride, (inverse[0].rows() + 1) * stride);
        let work = work.take(window_len + columns_len + products_len + parts_len);
        let (window, work) = work.split_at_mut(window_len);
        let (columns, work) = work.split_at_mut(columns_len);
        let (products, parts) = work.split_at_mut(products_len);
        columns.fill(0.0);

        for top in (0..lattice.rows()).step_by(bands.rows) {
            let centre = lattice.first + (top + bands.rows / 2) * lattice.step;
            layout.copy_rows(image, centre as isize - bands.reach as isize, window);
            for (aliases, products) in aliases.iter().zip(products.chunks_exact_mut(4 * stride)) {
                aliases.forward.apply(simd, window, &mut columns[margin..], wide, &places[0]);
                for (index, out) in products.chunks_exact_mut(*stride).enumerate() {
                    let source = &columns[index % 2 * self.pass() * wide..];
                    aliases.horizontal[index / 2].apply(simd, source, out, narrow, &places[1]);
                }
            }
            for &Term { row, parities: (_, y_parity), .. } in terms {
                let (source, out) = (&products[row * narrow..], &mut parts[row * narrow..]);
                inverse[y_parity].apply(simd, source, out, *stride, &places[1]);
            }
            for (row, place) in (top..lattice.rows()).zip(order) {
                sums.put(simd, &parts[place * stride..], narrow, row, sink);
            }
        }
    }
}

/// The product of a matrix of `side` columns and a square one, all row by row.
fn product(left: &[f64], square: &[f64], side: usize) -> Vec<f64> {
    let mut product = vec![0.0; left.len()];
    for (out, factors) in product.chunks_exact_mut(side).zip(left.chunks_exact(side)) {
        for (factor, row) in factors.iter().zip(square.chunks_exact(side)) {
            out.iter_mut().zip(row).for_each(|(sum, value)| *sum += factor * value);
        }
    }
    product
}
