//! Separable resampling: each output pixel is a weighted sum of a run of rows and of columns.

use std::marker::PhantomData;

use gaborface_tensor::simd::Arch;
use gaborface_tensor::{Image, ImageView, Pixel, Size};
use pulp::{Simd, WithSimd};

use crate::across::RowResampler;
use crate::axis::Axis;

pub(crate) fn resample<T: Pixel, U: Pixel>(
    arch: Arch,
    image: ImageView<'_, T>,
    across: &Axis,
    down: &Axis,
) -> Image<U> {
    arch.dispatch(Job { image, across, down, output: PhantomData })
}

struct Job<'a, T, U> {
    image: ImageView<'a, T>,
    across: &'a Axis,
    down: &'a Axis,
    output: PhantomData<U>,
}

impl<T: Pixel, U: Pixel> WithSimd for Job<'_, T, U> {
    type Output = Image<U>;

    /// The pass across is the dearer one, so it runs on whichever has fewer rows, input or output.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Image<U> {
        let Self { across, down, .. } = self;
        let size = Size::new(across.outputs(), down.outputs());
        let mut output = Image::filled(size, U::default());
        let mut resampler = RowResampler::new(simd, across);
        let lines = if down.enlarges() { down.span.len() } else { size.height };
        self.write_line(0, resampler.input(0));
        // The last two lines, resampled, each in the slot of its parity.
        let mut recent = [vec![0.0; resampler.padded_len()], vec![0.0; resampler.padded_len()]];
        let mut done = 0;
        for y in 0..size.height {
            let (top, weights) = if down.enlarges() { down.run(y) } else { (y, &[1.0][..]) };
            while done < top + weights.len() {
                if done + 1 < lines {
                    self.write_line(done + 1, resampler.input(done + 1));
                }
                resampler.apply(done, &mut recent[done % 2]);
                done += 1;
            }
            let (upper, lower) = (&recent[top % 2][..], &recent[(top + 1) % 2][..]);
            match weights {
                [_] => convert(upper, output.row_mut(y)),
                _ => blend([upper, lower], weights, output.row_mut(y), |_, sum| U::from_f32(sum)),
            }
        }
        output
    }
}

impl<T: Pixel, U> Job<'_, T, U> {
    /// Writes what goes into the pass across: a row of the input, or one after the pass down.
    #[inline(always)]
    fn write_line(&self, index: usize, line: &mut [f32]) {
        let source = |row| &self.image.row(self.down.span.start + row)[self.across.span.clone()];
        if self.down.enlarges() {
            return convert(source(index), line);
        }
        let (top, weights) = self.down.run(index);
        for (pair, weights) in weights.chunks(2).enumerate() {
            let upper = top + 2 * pair;
            let rows = [source(upper), source(upper + weights.len() - 1)];
            blend(rows, weights, line, |old, sum| if pair == 0 { sum } else { old + sum });
        }
    }
}

#[inline(always)]
fn convert<T: Pixel, U: Pixel>(values: &[T], outputs: &mut [U]) {
    for (output, value) in outputs.iter_mut().zip(values) {
        *output = U::from_f32(value.to_f32());
    }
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
