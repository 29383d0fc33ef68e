//! A band's neighbours in double precision, rounded as scikit-image rounds them.
//!
//! Where a neighbour ties with the centre, rounding decides its bit. The coder works on differences
//! in `f32`, so that a tie always sets it. That would differ from scikit-image on up to 1.5% of the
//! pixels of its sample images, so this takes the same steps as it does: offsets of five decimals,
//! weights from positions in the whole image, and interpolation along x before y.
//!
//! It goes through a band in narrow strips. Each distinct step to the right is interpolated once, into
//! a *column*, which serves every row and both neighbours that have that step.

use std::ops::Range;

use pulp::Simd;
use pulp::bytemuck::{cast_slice, cast_slice_mut, try_cast};

use crate::band::Band;
use crate::operator::direction;

/// The width of a strip, in vectors.
const VECTORS: usize = 4;

/// The most pixels in a strip's row, on any instruction set.
const WIDEST: usize = 8 * VECTORS;

/// One row of a strip.
type Run<S> = [<S as Simd>::f64s; VECTORS];

/// What to write for each pixel.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Statistic {
    /// The code, in the low bits of the value.
    Code,
    /// The variance of the neighbours, with NaN for 0.
    Variance,
}

#[derive(Debug)]
struct Column {
    right: f64,
    /// The rows above and below the band's own that its neighbours reach.
    reach: usize,
}

#[derive(Debug)]
struct Neighbour {
    down: f64,
    /// The run in the columns that lies on or just above it, for the band's first row.
    upper: usize,
    on_row: bool,
}

#[derive(Debug)]
pub(crate) struct Sampler {
    band: Band,
    /// The first holds the centres.
    columns: Vec<Column>,
    neighbours: Vec<Neighbour>,
    /// The runs of one column after another.
    runs: Vec<f64>,
    /// For each row and each neighbour, the weights of the runs above and below it.
    weights: Vec<[f64; 2]>,
}

impl Sampler {
    pub fn new(points: u32, radius: f64, band: Band) -> Self {
        let mut columns = vec![Column { right: 0.0, reach: 0 }];
        let neighbour = |bit| {
            let [right, down] =
                direction(bit, points).map(|unit| (radius * unit * 1e5).round_ties_even() / 1e5);
            let column =
                columns.iter().position(|known| known.right == right).unwrap_or_else(|| {
                    columns.push(Column { right, reach: 0 });
                    columns.len() - 1
                });
            columns[column].reach = columns[column].reach.max(down.abs().ceil() as usize);
            let level = column * band.lines() + band.margin;
            let upper = level.wrapping_add_signed(down.floor() as isize);
            Neighbour { down, upper, on_row: down == down.floor() }
        };
        let neighbours = (0..points).map(neighbour).collect();
        let runs = vec![0.0; (columns.len() * band.lines() + 1) * WIDEST];
        Self { band, columns, neighbours, runs, weights: Vec::new() }
    }

    /// Writes `statistic` for the `rows` that `levels` holds to `output`, which has just those rows.
    #[inline(always)]
    pub fn write<S: Simd>(
        &mut self,
        simd: S,
        levels: &[f64],
        rows: Range<usize>,
        statistic: Statistic,
        output: &mut [f64],
    ) {
        let Self { band, columns, neighbours, runs, weights } = self;
        weights.resize(rows.len() * neighbours.len(), [0.0; 2]);
        for (index, neighbour) in neighbours.iter().enumerate().filter(|(_, at)| !at.on_row) {
            let (down, whole) = (neighbour.down, neighbour.down.floor());
            for (y, weights) in rows.clone().zip(weights.chunks_exact_mut(neighbours.len())) {
                let y = f64::from(y as i32);
                let low = (y + down) - (y + whole);
                weights[index] = [1.0 - low, low];
            }
        }
        let runs = S::as_mut_simd_f64s(Band::aligned(runs)).0.as_chunks_mut().0;
        let (width, strip) = (band.size.width, VECTORS * S::F64_LANES);
        for x in (0..width).step_by(strip) {
            for (column, runs) in columns.iter().zip(runs.chunks_exact_mut(band.lines())) {
                let runs = &mut runs[band.margin - column.reach..][..rows.len() + 2 * column.reach];
                column.interpolate(simd, band, &levels[x..], x, runs);
            }
            for (row, weights) in weights.chunks_exact(neighbours.len()).enumerate() {
                let circle = Circle { simd, runs: &runs[row..], neighbours, weights };
                let values = match statistic {
                    Statistic::Code => circle.codes(&runs[band.margin + row]),
                    Statistic::Variance => circle.variances(),
                };
                let output = &mut output[row * width..][x..width];
                match S::as_mut_simd_f64s(output).0.first_chunk_mut() {
                    Some(whole) => *whole = values,
                    None => output.copy_from_slice(&cast_slice(&values)[..width - x]),
                }
            }
        }
    }
}

impl Column {
    /// Fills `runs` for the strip at column `x`, by which `levels` has been advanced.
    #[inline(always)]
    fn interpolate<S: Simd>(
        &self,
        simd: S,
        band: &Band,
        levels: &[f64],
        x: usize,
        runs: &mut [Run<S>],
    ) {
        let (whole, strip) = (self.right.floor(), VECTORS * S::F64_LANES);
        let first = band.index(whole as isize, -(self.reach as isize));
        let lines = runs.iter_mut().zip((first..).step_by(band.stride));
        if self.right == whole {
            for (run, start) in lines {
                cast_slice_mut(run).copy_from_slice(&levels[start..start + strip]);
            }
            return;
        }
        let mut weights = [[simd.splat_f64s(0.0); 2]; VECTORS];
        for (vector, weights) in weights.iter_mut().enumerate() {
            let lanes = S::as_simd_f64s(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).0[0];
            let xs = simd.splat_f64s(f64::from((x + vector * S::F64_LANES) as u32));
            let xs = simd.add_f64s(xs, lanes);
            let position = simd.add_f64s(xs, simd.splat_f64s(self.right));
            let right = simd.sub_f64s(position, simd.add_f64s(xs, simd.splat_f64s(whole)));
            *weights = [simd.sub_f64s(simd.splat_f64s(1.0), right), right];
        }
        for (run, start) in lines {
            let line = &levels[start..start + strip + 1];
            let (lefts, rights) =
                (S::as_simd_f64s(&line[..strip]).0, S::as_simd_f64s(&line[1..]).0);
            for vector in 0..VECTORS {
                run[vector] = blend(simd, weights[vector], lefts[vector], rights[vector]);
            }
        }
    }
}

/// The neighbours of one run.
struct Circle<'a, S: Simd> {
    simd: S,
    runs: &'a [Run<S>],
    neighbours: &'a [Neighbour],
    weights: &'a [[f64; 2]],
}

impl<S: Simd> Circle<'_, S> {
    #[inline(always)]
    fn levels(&self, neighbour: &Neighbour, &[upper, lower]: &[f64; 2]) -> Run<S> {
        let mut levels = self.runs[neighbour.upper];
        if !neighbour.on_row {
            let weights = [self.simd.splat_f64s(upper), self.simd.splat_f64s(lower)];
            let below = &self.runs[neighbour.upper + 1];
            for vector in 0..VECTORS {
                levels[vector] = blend(self.simd, weights, levels[vector], below[vector]);
            }
        }
        levels
    }

    #[inline(always)]
    fn codes(&self, centres: &Run<S>) -> Run<S> {
        let simd = self.simd;
        let (mut codes, mut bit) = ([simd.splat_f64s(0.0); VECTORS], simd.splat_u64s(1));
        for (neighbour, weights) in self.neighbours.iter().zip(self.weights) {
            let levels = self.levels(neighbour, weights);
            for vector in 0..VECTORS {
                let is_set = simd.greater_than_or_equal_f64s(levels[vector], centres[vector]);
                // Where a mask is a whole vector, this saves an instruction.
                let set = match try_cast(is_set) {
                    Ok(mask) => simd.and_u64s(mask, bit),
                    Err(_) => simd.select_u64s(is_set, bit, simd.splat_u64s(0)),
                };
                codes[vector] = simd.or_f64s(codes[vector], simd.transmute_f64s_u64s(set));
            }
            bit = simd.add_u64s(bit, bit);
        }
        codes
    }

    #[inline(always)]
    fn variances(&self) -> Run<S> {
        let simd = self.simd;
        let (zero, points) = (simd.splat_f64s(0.0), simd.splat_f64s(self.neighbours.len() as f64));
        let (mut sums, mut squares) = ([zero; VECTORS], [zero; VECTORS]);
        for (neighbour, weights) in self.neighbours.iter().zip(self.weights) {
            let levels = self.levels(neighbour, weights);
            for vector in 0..VECTORS {
                let square = simd.mul_f64s(levels[vector], levels[vector]);
                sums[vector] = simd.add_f64s(sums[vector], levels[vector]);
                squares[vector] = simd.add_f64s(squares[vector], square);
            }
        }
        for vector in 0..VECTORS {
            let of_mean = simd.div_f64s(simd.mul_f64s(sums[vector], sums[vector]), points);
            let variance = simd.div_f64s(simd.sub_f64s(squares[vector], of_mean), points);
            let is_zero = simd.equal_f64s(variance, zero);
            sums[vector] = simd.select_f64s(is_zero, simd.splat_f64s(f64::NAN), variance);
        }
        sums
    }
}

/// Rounds three times, which a fused multiply-add would not.
#[inline(always)]
fn blend<S: Simd>(simd: S, weights: [S::f64s; 2], a: S::f64s, b: S::f64s) -> S::f64s {
    simd.add_f64s(simd.mul_f64s(weights[0], a), simd.mul_f64s(weights[1], b))
}
