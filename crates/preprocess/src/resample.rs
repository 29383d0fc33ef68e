//! Separable resampling: each output pixel is a weighted sum of a run of rows and of columns.

use std::ops::Range;

use gaborface_tensor::simd::Arch;
use gaborface_tensor::{Image, ImageView, Pixel, Size};

/// The weights of one axis. Every output has a run of the same length.
pub(crate) struct Axis {
    /// The inputs that are read.
    span: Range<usize>,
    /// The first input of each run, counted from the start of the span.
    starts: Vec<u32>,
    weights: Vec<f32>,
    taps: usize,
}

impl Axis {
    /// Output `i` is centred on `centre(i)`, which must not fall as `i` rises. Inputs nearer than
    /// `reach` count with `weight(distance)`, normalised. The edges of the `len` inputs repeat.
    pub(crate) fn new(
        len: usize,
        outputs: usize,
        centre: impl Fn(usize) -> f64,
        reach: f64,
        weight: impl Fn(f64) -> f64,
    ) -> Self {
        let clamp = |input: i64| input.clamp(0, len as i64 - 1) as usize;
        let first = |output| floor(centre(output) - reach) + 1;
        let run = (2.0 * reach).ceil() as usize;
        // Whole vectors, for `resample_row`.
        let taps = if run <= 4 { run.next_power_of_two() } else { run.next_multiple_of(8) };
        let span = clamp(first(0))..clamp(first(outputs - 1) + run as i64 - 1) + 1;
        let mut starts = Vec::with_capacity(outputs);
        let mut weights = vec![0.0; outputs * taps];
        for (output, weights) in weights.chunks_exact_mut(taps).enumerate() {
            let (first, centre) = (first(output), centre(output));
            for input in first..first + run as i64 {
                let distance = (input as f64 - centre).abs();
                weights[clamp(input) - clamp(first)] += weight(distance).max(0.0) as f32;
            }
            let gain = weights.iter().sum::<f32>().recip();
            weights.iter_mut().for_each(|weight| *weight *= gain);
            starts.push((clamp(first) - span.start) as u32);
        }
        Self { span, starts, weights, taps }
    }

    /// The first input of the run of `output`, and its weights without the trailing zeros.
    #[inline(always)]
    fn run(&self, output: usize) -> (usize, &[f32]) {
        let weights = &self.weights[output * self.taps..][..self.taps];
        let used = weights.iter().rposition(|&weight| weight > 0.0).map_or(0, |last| last + 1);
        (self.span.start + self.starts[output] as usize, &weights[..used])
    }
}

/// `f64::floor` is a library call on baseline x86-64.
fn floor(value: f64) -> i64 {
    value as i64 - i64::from(value < (value as i64) as f64)
}

pub(crate) fn resample<T: Pixel, U: Pixel>(
    arch: Arch,
    image: ImageView<'_, T>,
    across: &Axis,
    down: &Axis,
) -> Image<U> {
    let size = Size::new(across.starts.len(), down.starts.len());
    let mut output = Image::filled(size, U::default());
    let mut blended = vec![0.0; across.span.len() + across.taps];
    let mut partial = vec![0.0; size.width * across.taps.min(4)];
    arch.dispatch(
        #[inline(always)]
        || {
            for y in 0..size.height {
                let (top, weights) = down.run(y);
                let row = |tap: usize| &image.row(top + tap)[across.span.clone()];
                blend_rows(row, weights, &mut blended[..across.span.len()]);
                resample_row(&blended, across, &mut partial, output.row_mut(y));
            }
        },
    );
    output
}

/// `sums` ← Σ `weights[tap]` · `row(tap)`, two rows at a time to halve the traffic on `sums`.
#[inline(always)]
fn blend_rows<'a, T: Pixel>(row: impl Fn(usize) -> &'a [T], weights: &[f32], sums: &mut [f32]) {
    for (pair, weights) in weights.chunks(2).enumerate() {
        let (upper, lower) = (row(2 * pair), row(2 * pair + weights.len() - 1));
        let (upper_weight, lower_weight) = (weights[0], weights.get(1).copied().unwrap_or(0.0));
        for ((sum, upper), lower) in sums.iter_mut().zip(upper).zip(lower) {
            let term = upper_weight * upper.to_f32() + lower_weight * lower.to_f32();
            *sum = if pair == 0 { term } else { *sum + term };
        }
    }
}

#[inline(always)]
fn resample_row<U: Pixel>(row: &[f32], axis: &Axis, partial: &mut [f32], output: &mut [U]) {
    match axis.taps {
        1 => short_runs::<1, U>(row, axis, partial, output),
        2 => short_runs::<2, U>(row, axis, partial, output),
        4 => short_runs::<4, U>(row, axis, partial, output),
        _ => long_runs(row, axis, partial, output),
    }
}

/// Copies the runs side by side, so that the arithmetic vectorises across outputs.
#[inline(always)]
fn short_runs<const TAPS: usize, U: Pixel>(
    row: &[f32],
    axis: &Axis,
    partial: &mut [f32],
    output: &mut [U],
) {
    let (runs, _) = partial.as_chunks_mut::<TAPS>();
    for (run, &start) in runs.iter_mut().zip(&axis.starts) {
        run.copy_from_slice(&row[start as usize..start as usize + TAPS]);
    }
    let (weights, _) = axis.weights.as_chunks::<TAPS>();
    for ((pixel, run), weights) in output.iter_mut().zip(&*runs).zip(weights) {
        let mut sum = run[0] * weights[0];
        for tap in 1..TAPS {
            sum += run[tap] * weights[tap];
        }
        *pixel = U::from_f32(sum);
    }
}

/// Reduces each run to four partial sums, then adds those across outputs.
#[inline(always)]
fn long_runs<U: Pixel>(row: &[f32], axis: &Axis, partial: &mut [f32], output: &mut [U]) {
    let (partial, _) = partial.as_chunks_mut::<4>();
    let runs = axis.starts.iter().zip(axis.weights.chunks_exact(axis.taps));
    for (partial, (&start, weights)) in partial.iter_mut().zip(runs) {
        let (values, _) = row[start as usize..][..axis.taps].as_chunks::<8>();
        let mut sums = [0.0; 4];
        for (values, weights) in values.iter().zip(weights.as_chunks::<8>().0) {
            for lane in 0..4 {
                sums[lane] += values[lane] * weights[lane] + values[lane + 4] * weights[lane + 4];
            }
        }
        *partial = sums;
    }
    for (pixel, sums) in output.iter_mut().zip(&*partial) {
        *pixel = U::from_f32((sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
}
