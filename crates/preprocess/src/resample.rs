//! Separable resampling: each output pixel is a weighted sum of a run of rows and of columns.

use std::ops::Range;

use gaborface_tensor::simd::Arch;
use gaborface_tensor::simd::vectorised;
use gaborface_tensor::{Image, ImageView, Pixel, Size};

use crate::gather::gather;

/// The weights of one axis. Every output has a run of the same length.
pub(crate) struct Axis {
    /// The inputs that are read.
    span: Range<usize>,
    /// The first input of each run, counted from the start of the span.
    starts: Vec<u32>,
    weights: Vec<f32>,
    taps: usize,
    /// Whether each run is the one before it, moved on by one input.
    slides: bool,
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
        let taps = if run <= 4 { run.next_power_of_two().max(2) } else { run.next_multiple_of(8) };
        let span = clamp(first(0))..clamp(first(outputs - 1) + run as i64 - 1) + 1;
        let mut starts = Vec::with_capacity(outputs);
        let mut weights = vec![0.0; outputs * taps];
        // Away from the edges, a run's weights depend only on where its centre lies in it.
        let (mut last_phase, mut slides) = (None, true);
        for output in 0..outputs {
            let (first, centre) = (first(output), centre(output));
            starts.push((clamp(first) - span.start) as u32);
            let is_inside = first >= 0 && first as usize + run <= len;
            let phase = is_inside.then_some(centre - first as f64);
            if std::mem::replace(&mut last_phase, phase) == phase && is_inside {
                weights.copy_within((output - 1) * taps..output * taps, output * taps);
                slides &= starts[output] as usize == output;
                continue;
            }
            slides &= output == 0;
            let weights = &mut weights[output * taps..][..taps];
            for input in first..first + run as i64 {
                let distance = (input as f64 - centre).abs();
                weights[clamp(input) - clamp(first)] += weight(distance).max(0.0) as f32;
            }
            let gain = weights.iter().sum::<f32>().recip();
            weights.iter_mut().for_each(|weight| *weight *= gain);
        }
        Self { span, starts, weights, taps, slides }
    }

    /// The first input of the run of `output`, and its weights without the trailing zeros.
    #[inline(always)]
    fn run(&self, output: usize) -> (usize, &[f32]) {
        let weights = &self.weights[output * self.taps..][..self.taps];
        let used = weights.iter().rposition(|&weight| weight > 0.0).map_or(0, |last| last + 1);
        (self.starts[output] as usize, &weights[..used])
    }
}

/// `f64::floor` is a library call on baseline x86-64.
fn floor(value: f64) -> i64 {
    value as i64 - i64::from(value < (value as i64) as f64)
}

/// The pass across is the dearer one, so it runs on whichever has fewer rows, input or output.
pub(crate) fn resample<T: Pixel, U: Pixel>(
    arch: Arch,
    image: ImageView<'_, T>,
    across: &Axis,
    down: &Axis,
) -> Image<U> {
    let size = Size::new(across.starts.len(), down.starts.len());
    let mut output = Image::filled(size, U::default());
    let mut line = vec![0.0; across.span.len() + across.taps];
    let mut partial = vec![0.0; size.width * across.taps.min(8)];
    let source = |row: usize| &image.row(down.span.start + row)[across.span.clone()];
    vectorised(
        arch,
        #[inline(always)]
        || {
            if down.taps == 2 && down.span.len() < size.height {
                // The two input rows in use, resampled, each in the slot of its parity.
                let mut recent = [vec![0.0; size.width], vec![0.0; size.width]];
                let mut done = 0;
                for y in 0..size.height {
                    let (top, weights) = down.run(y);
                    while done < top + weights.len() {
                        for (value, pixel) in line.iter_mut().zip(source(done)) {
                            *value = pixel.to_f32();
                        }
                        resample_row(&line, across, &mut partial, &mut recent[done % 2]);
                        done += 1;
                    }
                    let rows = [&recent[top % 2][..], &recent[(top + weights.len() - 1) % 2]];
                    blend(rows, weights, output.row_mut(y), |_, sum| U::from_f32(sum));
                }
            } else {
                for y in 0..size.height {
                    let (top, weights) = down.run(y);
                    for (pair, weights) in weights.chunks(2).enumerate() {
                        let upper = top + 2 * pair;
                        let rows = [source(upper), source(upper + weights.len() - 1)];
                        blend(
                            rows,
                            weights,
                            &mut line,
                            |old, sum| if pair == 0 { sum } else { old + sum },
                        );
                    }
                    resample_row(&line, across, &mut partial, output.row_mut(y));
                }
            }
        },
    );
    output
}

/// Each output becomes `update(output, weighted sum of the rows)`, for one or two `weights`.
#[inline(always)]
fn blend<T: Pixel, U: Copy>(
    [upper, lower]: [&[T]; 2],
    weights: &[f32],
    outputs: &mut [U],
    update: impl Fn(U, f32) -> U,
) {
    let (upper_weight, lower_weight) = (weights[0], weights.get(1).copied().unwrap_or(0.0));
    for ((output, upper), lower) in outputs.iter_mut().zip(upper).zip(lower) {
        *output = update(*output, upper_weight * upper.to_f32() + lower_weight * lower.to_f32());
    }
}

#[inline(always)]
fn resample_row<U: Pixel>(row: &[f32], axis: &Axis, partial: &mut [f32], output: &mut [U]) {
    match axis.taps {
        4 if axis.slides => sliding_runs::<4, U>(row, axis, output),
        8 if axis.slides => sliding_runs::<8, U>(row, axis, output),
        2 => short_runs::<2, U>(row, axis, partial, output),
        4 => short_runs::<4, U>(row, axis, partial, output),
        8 => short_runs::<8, U>(row, axis, partial, output),
        _ => long_runs(row, axis, partial, output),
    }
}

/// A plain convolution, which needs no look-ups.
#[inline(always)]
fn sliding_runs<const TAPS: usize, U: Pixel>(row: &[f32], axis: &Axis, output: &mut [U]) {
    let weights: [f32; TAPS] = axis.weights.as_chunks().0[0];
    for (pixel, run) in output.iter_mut().zip(row.array_windows()) {
        *pixel = U::from_f32(weighted_sum(run, &weights));
    }
}

#[inline(always)]
fn weighted_sum<const TAPS: usize>(run: &[f32; TAPS], weights: &[f32; TAPS]) -> f32 {
    let mut sum = run[0] * weights[0];
    for tap in 1..TAPS {
        sum += run[tap] * weights[tap];
    }
    sum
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
    let run_at = |start: usize| row[start..start + TAPS].try_into().expect("a run of that length");
    gather(&axis.starts, runs, |start| run_at(start as usize));
    let (weights, _) = axis.weights.as_chunks::<TAPS>();
    for ((pixel, run), weights) in output.iter_mut().zip(&*runs).zip(weights) {
        *pixel = U::from_f32(weighted_sum(run, weights));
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
