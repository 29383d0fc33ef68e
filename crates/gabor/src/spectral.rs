//! Convolution by FFT on overlapping tiles, for large kernels at many points. Tiles keep the
//! kernels' spectra small however large the image is.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use gaborface_tensor::Size;
use pulp::Simd;
use pulp::bytemuck::cast_slice_mut;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::lattice::{Lattice, Pair};
use crate::scale::Scale;
use crate::scratch::Buffer;
use crate::sink::Sink;

/// The most values that one scale's spectra may hold: 256 MB.
const MAX_SPECTRA: usize = 1 << 25;
/// The time that one filter takes for each value of a tile, in multiply-adds of the direct route.
const COST_PER_VALUE: f64 = 200.0;

/// How one side of the image is cut into tiles.
#[derive(Debug, Clone, Copy)]
struct Axis {
    /// The length of the transform.
    len: usize,
    /// The pixels that a tile holds before its first valid one.
    lead: usize,
    valid: usize,
    tiles: usize,
    /// The pixels of border before the first tile's valid ones.
    margin: usize,
}

impl Axis {
    fn new(side: usize, reach: usize, margin: usize) -> Self {
        let cut = |len: usize| {
            // A lone tile has only zeros on either side, so the two margins can be the same values.
            let lead = if margin == 0 && len >= side + reach { 0 } else { reach };
            let valid = len.checked_sub(lead + reach).filter(|&valid| valid > 0)?;
            Some(Self { len, lead, valid, tiles: side.div_ceil(valid), margin })
        };
        let quick = (3..16).flat_map(|power| [1, 3, 5, 9].map(|odd| odd << power));
        let cuts = quick.filter(|&len| len <= (6 * reach).max(192)).filter_map(cut);
        cuts.min_by_key(|axis| (axis.len * axis.tiles, axis.len))
            .expect("a length beyond the kernel")
    }

    /// The pixels that `tile` holds, and the place of the first in the tile.
    fn pixels(&self, tile: usize, side: usize) -> (Range<usize>, usize) {
        let first_valid = self.margin + tile * self.valid;
        let start = first_valid.saturating_sub(self.lead);
        let place = start + self.lead - first_valid;
        (start.min(side)..side.min(start + self.len - place), place)
    }

    /// Which of `count` points are valid in `tile`, and the place of the first in the tile.
    fn points(&self, tile: usize, lattice: &Lattice, count: usize) -> (Range<usize>, usize) {
        let first = lattice.first - self.margin;
        let before = |tile: usize| {
            (tile * self.valid).saturating_sub(first).div_ceil(lattice.step).min(count)
        };
        let pixel = first + before(tile) * lattice.step;
        (before(tile)..before(tile + 1), (pixel + self.lead).saturating_sub(tile * self.valid))
    }
}

pub(crate) struct Spectral {
    scale: Scale,
    lattice: Lattice,
    size: Size,
    across: Axis,
    down: Axis,
    /// Made on first use, so that a plan is cheap to build.
    prepared: OnceLock<Prepared>,
}

struct Prepared {
    /// Each along x, then along y.
    forward: [Arc<dyn Fft<f32>>; 2],
    inverse: [Arc<dyn Fft<f32>>; 2],
    scratch_len: usize,
    /// Each orientation's spectrum, column by column.
    spectra: Vec<Complex32>,
}

impl Spectral {
    pub fn new(scale: Scale, lattice: Lattice, size: Size) -> Self {
        // The last point may lie beyond the image.
        let axis = |side: usize, points: usize, radius: usize| {
            let extent = lattice.first - lattice.margin + (points - 1) * lattice.step + 1;
            Axis::new(side.max(extent), radius + usize::from(lattice.margin == 0), lattice.margin)
        };
        let [x, y] = scale.kernel.radii();
        let (across, down) =
            (axis(size.width, lattice.columns(), x), axis(size.height, lattice.rows(), y));
        let size = lattice.extended(size);
        Self { scale, lattice, size, across, down, prepared: OnceLock::new() }
    }

    /// The time for one filter, in the units of [`Direct::cost`](crate::direct::Direct::cost).
    pub fn cost(&self) -> f64 {
        if self.area() * self.transforms() > MAX_SPECTRA {
            return f64::INFINITY;
        }
        let share = self.transforms() as f64 / self.scale.thetas.len() as f64;
        share * COST_PER_VALUE * (self.area() * self.across.tiles * self.down.tiles) as f64
    }

    /// The filters that one transform serves. Two real responses are the parts of a complex one.
    fn filters_each(&self) -> usize {
        1 + usize::from(self.scale.real)
    }

    fn transforms(&self) -> usize {
        self.scale.thetas.len().div_ceil(self.filters_each())
    }

    fn area(&self) -> usize {
        self.across.len * self.down.len
    }

    fn prepare(&self) -> Prepared {
        let (width, height, kernel) = (self.across.len, self.down.len, self.scale.kernel);
        let mut planner = FftPlanner::new();
        let forward = [width, height].map(|len| planner.plan_fft_forward(len));
        let inverse = [width, height].map(|len| planner.plan_fft_inverse(len));
        let needs = forward.iter().chain(&inverse).map(|fft| fft.get_inplace_scratch_len());
        let scratch_len = needs.fold(0, usize::max);

        // Each tap's place in a periodic axis, its offset and its share.
        let taps = |len: usize, axis: usize| {
            let both = move |Pair { before, after, distance, share }| {
                [(before % len, distance, share), ((len - after % len) % len, -distance, share)]
            };
            self.lattice.pairs(kernel.radii()[axis]).flat_map(both)
        };
        let mut spectra = vec![Complex32::ZERO; self.transforms() * self.area()];
        let mut scratch = vec![Complex32::ZERO; scratch_len];
        let groups = self.scale.thetas.chunks(self.filters_each());
        for (thetas, spectrum) in groups.zip(spectra.chunks_exact_mut(self.area())) {
            let mut tile = vec![Complex32::ZERO; self.area()];
            for (theta, unit) in thetas.iter().zip([Complex32::ONE, Complex32::I]) {
                let direction = theta.sin_cos();
                for (row, y, y_share) in taps(height, 1) {
                    for (column, x, x_share) in taps(width, 0) {
                        let tap =
                            kernel.at(direction, x, y) * (x_share * y_share / self.area() as f64);
                        let imaginary = if self.scale.real { 0.0 } else { tap.im as f32 };
                        tile[row * width + column] +=
                            unit * Complex32::new(tap.re as f32, imaginary);
                    }
                }
            }
            transform(&forward, &mut tile, spectrum, &mut scratch);
        }
        Prepared { forward, inverse, scratch_len, spectra }
    }

    /// Filters `pixels`, which come row by row, one band of tiles at a time.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, pixels: &[f32], work: &mut Buffer, sink: &mut Sink<'_>) {
        let Self { lattice, across, down, .. } = self;
        let prepared = self.prepared.get_or_init(|| self.prepare());
        let (area, pitch) = (self.area(), lattice.pitch());
        let band_len = 2 * pitch * down.valid.div_ceil(lattice.step);
        let work = work.take(band_len + 2 * ((across.tiles + 2) * area + prepared.scratch_len));
        let (band, work) = work.split_at_mut(band_len);
        let (tiles, work) = cast_slice_mut::<_, Complex32>(work).split_at_mut(across.tiles * area);
        let (product, work) = work.split_at_mut(area);
        let (lines, scratch) = work.split_at_mut(area);

        for tile_y in 0..down.tiles {
            for (tile_x, tile) in tiles.chunks_exact_mut(area).enumerate() {
                self.cut(pixels, tile_x, tile_y, lines);
                transform(&prepared.forward, lines, tile, scratch);
            }
            let (rows, top) = down.points(tile_y, lattice, lattice.rows());
            if rows.is_empty() {
                continue;
            }
            for (index, spectrum) in prepared.spectra.chunks_exact(area).enumerate() {
                for (tile_x, tile) in tiles.chunks_exact(area).enumerate() {
                    for ((product, tile), spectrum) in product.iter_mut().zip(tile).zip(spectrum) {
                        *product = tile * spectrum;
                    }
                    // Only the rows that hold points are transformed back along x.
                    let lines = &mut lines[..rows.len() * across.len];
                    prepared.inverse[1].process_with_scratch(product, scratch);
                    transpose(&product[top..], down.len, lattice.step, lines, across.len);
                    prepared.inverse[0].process_with_scratch(lines, scratch);
                    self.gather(lines, tile_x, band);
                }
                for (row, parts) in rows.clone().zip(band.chunks_exact(2 * pitch)) {
                    let (real, imaginary) = S::as_simd_f32s(parts).0.split_at(pitch / S::F32_LANES);
                    let filters = index * self.filters_each()..self.scale.thetas.len();
                    for (filter, part) in filters.take(self.filters_each()).zip([real, imaginary]) {
                        sink.put(
                            simd,
                            filter,
                            row,
                            #[inline(always)]
                            |vector| [part[vector], imaginary[vector]],
                        );
                    }
                }
            }
        }
    }

    fn cut(&self, pixels: &[f32], tile_x: usize, tile_y: usize, tile: &mut [Complex32]) {
        let (columns, left) = self.across.pixels(tile_x, self.size.width);
        let (rows, top) = self.down.pixels(tile_y, self.size.height);
        tile.fill(Complex32::ZERO);
        for (y, line) in rows.zip(tile.chunks_exact_mut(self.across.len).skip(top)) {
            let row = &pixels[y * self.size.width..][columns.clone()];
            line[left..].iter_mut().zip(row).for_each(|(value, &pixel)| value.re = pixel);
        }
    }

    /// Copies a tile's points into `band`, whose rows hold real and imaginary parts by turns.
    #[inline(always)]
    fn gather(&self, lines: &[Complex32], tile_x: usize, band: &mut [f32]) {
        let (pitch, step) = (self.lattice.pitch(), self.lattice.step);
        let (columns, left) = self.across.points(tile_x, &self.lattice, self.lattice.columns());
        for (line, parts) in
            lines.chunks_exact(self.across.len).zip(band.chunks_exact_mut(2 * pitch))
        {
            let (real, imaginary) = parts.split_at_mut(pitch);
            let parts = real[columns.clone()].iter_mut().zip(&mut imaginary[columns.clone()]);
            for (index, (real, imaginary)) in parts.enumerate() {
                Complex32 { re: *real, im: *imaginary } = line[left + index * step];
            }
        }
    }
}

/// Transforms `tile`, which comes row by row and is spoilt, into `spectrum`, column by column.
fn transform(
    [along_x, along_y]: &[Arc<dyn Fft<f32>>; 2],
    tile: &mut [Complex32],
    spectrum: &mut [Complex32],
    scratch: &mut [Complex32],
) {
    along_x.process_with_scratch(tile, scratch);
    transpose(tile, along_x.len(), 1, spectrum, along_y.len());
    along_y.process_with_scratch(spectrum, scratch);
}

/// Fills the rows of `out`, of length `len`, with every `step`-th column of `source`.
fn transpose(source: &[Complex32], pitch: usize, step: usize, out: &mut [Complex32], len: usize) {
    // Eight values fill a cache line, and divide every length of transform.
    for block in 0..len / 8 {
        let rows: [_; 8] = std::array::from_fn(|row| &source[(8 * block + row) * pitch..]);
        for (column, line) in out.chunks_exact_mut(len).enumerate() {
            line.as_chunks_mut().0[block] = rows.map(|row| row[column * step]);
        }
    }
}
