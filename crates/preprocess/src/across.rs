//! Resampling along a row, where neighbouring outputs read inputs that are not evenly spaced.

use gaborface_tensor::simd::pick;
use pulp::Simd;
use pulp::bytemuck::{Zeroable, cast_slice_mut};

use crate::axis::Axis;
use crate::gather::gather;

/// Applies an [`Axis`] along rows.
pub(crate) struct RowResampler<'a, S: Simd> {
    simd: S,
    axis: &'a Axis,
    windows: Option<Windows<S>>,
    /// The spans of an even and an odd row, each followed by zeros.
    lines: [Vec<f32>; 2],
    partial: Vec<f32>,
}

impl<'a, S: Simd> RowResampler<'a, S> {
    pub(crate) fn new(simd: S, axis: &'a Axis) -> Self {
        let windows = Windows::of(axis);
        let line = vec![0.0; axis.span.len() + axis.taps + S::F32_LANES];
        let partial_len = if windows.is_some() { 0 } else { axis.outputs() * axis.taps.min(8) };
        Self { simd, axis, windows, lines: [line.clone(), line], partial: vec![0.0; partial_len] }
    }

    /// Where the span of `row` must be written: best a row ahead, so that the stores have settled
    /// before they are read.
    #[inline(always)]
    pub(crate) fn input(&mut self, row: usize) -> &mut [f32] {
        &mut self.lines[row % 2][..self.axis.span.len()]
    }

    /// The length of the row that [`apply`](Self::apply) writes: the outputs, then padding.
    pub(crate) fn padded_len(&self) -> usize {
        self.axis.outputs().next_multiple_of(S::F32_LANES)
    }

    #[inline(always)]
    pub(crate) fn apply(&mut self, row: usize, output: &mut [f32]) {
        let (line, axis, partial) = (&self.lines[row % 2][..], self.axis, &mut self.partial);
        match (&self.windows, axis.taps) {
            (Some(windows), 2) => windows.apply::<2>(self.simd, line, output),
            (Some(windows), 4) => windows.apply::<4>(self.simd, line, output),
            (Some(windows), _) => windows.apply::<8>(self.simd, line, output),
            (None, 4) => short_runs::<4>(line, axis, partial, output),
            (None, 8) => short_runs::<8>(line, axis, partial, output),
            (None, _) => long_runs(line, axis, partial, output),
        }
    }
}

/// For an axis that does not shrink: a vector of outputs finds each of its taps within one vector
/// of inputs.
struct Windows<S: Simd> {
    /// Each vector's first input, and how far from that each of its outputs starts.
    starts: Vec<u32>,
    offsets: Vec<S::u32s>,
    /// For each vector, the weights of each tap.
    weights: Vec<S::f32s>,
}

impl<S: Simd> Windows<S> {
    fn of(axis: &Axis) -> Option<Self> {
        let (lanes, taps) = (S::F32_LANES, axis.taps);
        let fits = |starts: &[u32]| starts[starts.len() - 1] - starts[0] < lanes as u32;
        if taps > 8 || !axis.starts.chunks(lanes).all(fits) {
            return None;
        }
        let starts = Vec::from_iter(axis.starts.iter().copied().step_by(lanes));
        let mut offsets = vec![Zeroable::zeroed(); starts.len()];
        let mut weights = vec![Zeroable::zeroed(); starts.len() * taps];
        let (each_offset, each_weight) =
            (cast_slice_mut(&mut offsets), cast_slice_mut(&mut weights));
        for (output, run) in axis.weights.chunks_exact(taps).enumerate() {
            let (vector, lane) = (output / lanes, output % lanes);
            each_offset[output] = axis.starts[output] - starts[vector];
            for (tap, &weight) in (vector * taps..).zip(run) {
                each_weight[tap * lanes + lane] = weight;
            }
        }
        Some(Self { starts, offsets, weights })
    }

    #[inline(always)]
    fn apply<const TAPS: usize>(&self, simd: S, line: &[f32], output: &mut [f32]) {
        let windows = self.starts.iter().zip(&self.offsets).zip(self.weights.as_chunks::<TAPS>().0);
        for (sum, ((&start, &offsets), weights)) in
            S::as_mut_simd_f32s(output).0.iter_mut().zip(windows)
        {
            let inputs = &line[start as usize..start as usize + TAPS - 1 + S::F32_LANES];
            let mut total = simd.splat_f32s(0.0);
            for (tap, &weight) in weights.iter().enumerate() {
                let input = pick(simd, S::as_simd_f32s(&inputs[tap..]).0[0], offsets);
                let term = simd.mul_f32s(input, weight);
                total = if tap == 0 { term } else { simd.add_f32s(total, term) };
            }
            *sum = total;
        }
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
fn short_runs<const TAPS: usize>(
    row: &[f32],
    axis: &Axis,
    partial: &mut [f32],
    output: &mut [f32],
) {
    let (runs, _) = partial.as_chunks_mut::<TAPS>();
    let run_at = |start: usize| row[start..start + TAPS].try_into().expect("a run of that length");
    gather(&axis.starts, runs, |start| run_at(start as usize));
    let (weights, _) = axis.weights.as_chunks::<TAPS>();
    for ((pixel, run), weights) in output.iter_mut().zip(&*runs).zip(weights) {
        *pixel = weighted_sum(run, weights);
    }
}

/// Reduces each run to four partial sums, then adds those across outputs.
#[inline(always)]
fn long_runs(row: &[f32], axis: &Axis, partial: &mut [f32], output: &mut [f32]) {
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
        *pixel = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
}
