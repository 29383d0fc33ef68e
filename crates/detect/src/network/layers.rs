//! YuNet's four kinds of layer. A general runtime such as rten's takes five times as long, since it
//! filters single channels without vector instructions.

use gaborface_tensor::simd::{self, vectorised};
use gaborface_tensor::{Matrix, Size};

use super::stream::{Stream, Window};

/// Every layer's output channels are a multiple of this.
pub(super) const LANES: usize = 16;
/// The channels of the canvas.
pub(super) const COLOURS: usize = 3;
/// Pixels whose sums are kept in registers together.
const TILE: usize = 6;

/// The learned part of a layer.
#[derive(Clone)]
pub(super) struct Weights {
    /// A row for each input channel or tap, and a column for each output channel.
    pub factors: Matrix,
    pub bias: Vec<f32>,
    /// Whether negative results become 0.
    pub rectify: bool,
}

impl Weights {
    #[inline(always)]
    fn floor(&self) -> f32 {
        if self.rectify { 0.0 } else { f32::NEG_INFINITY }
    }
}

pub(super) enum Layer {
    /// Turns the 3×3 pixels round every second pixel of the canvas into channels, row by row.
    Patches,
    /// A 1×1 convolution.
    Pointwise(Weights),
    /// A 3×3 correlation of each channel with its own kernel.
    Depthwise(Weights),
    /// The largest of each 2×2 pixels.
    Pool,
}

impl Layer {
    /// The output channels, unless the layer cannot take so many `inputs`.
    pub fn channels_from(&self, inputs: usize) -> Option<usize> {
        let whole = |channels: &usize| *channels > 0 && channels.is_multiple_of(LANES);
        match self {
            Self::Patches => (inputs == COLOURS).then_some(9 * COLOURS),
            Self::Pointwise(Weights { factors, .. }) => {
                (factors.rows() == inputs).then_some(factors.cols()).filter(whole)
            }
            Self::Depthwise(Weights { factors, .. }) => {
                (factors.cols() == inputs).then_some(inputs).filter(whole)
            }
            Self::Pool => Some(inputs).filter(whole),
        }
    }

    /// Whether the output's sides are half the input's.
    pub fn halves(&self) -> bool {
        matches!(self, Self::Patches | Self::Pool)
    }

    pub fn apply<'a>(&'a self, mut input: Stream<'a>) -> Stream<'a> {
        let channels = self.channels_from(input.channels).expect("checked on loading");
        let step = 1 + usize::from(self.halves());
        let size = Size::new(input.size.width / step, input.size.height / step);
        let mut rows = (0..).step_by(step);
        let mut next_row = move || rows.next().expect("an endless range");
        let mut row = vec![0.0; input.row_len()];
        match self {
            Self::Patches => {
                let mut window = Window::new(input);
                Stream::new(size, channels, move |out| patches(window.around(next_row()), out))
            }
            Self::Depthwise(weights) => {
                let mut window = Window::new(input);
                Stream::new(size, channels, move |out| {
                    depthwise(window.around(next_row()), weights, out);
                })
            }
            Self::Pointwise(weights) => Stream::new(size, channels, move |out| {
                input.write_row(&mut row);
                pointwise(&row, weights, out);
            }),
            Self::Pool => {
                let mut lower = row.clone();
                Stream::new(size, channels, move |out| {
                    input.write_row(&mut row);
                    input.write_row(&mut lower);
                    pool([&row, &lower], channels, out);
                })
            }
        }
    }
}

fn patches(rows: &[Vec<f32>; 3], out: &mut [f32]) {
    const RUN: usize = 3 * COLOURS;
    for (x, patch) in out.as_chunks_mut::<{ 3 * RUN }>().0.iter_mut().enumerate() {
        for (run, row) in patch.as_chunks_mut::<RUN>().0.iter_mut().zip(rows) {
            run.copy_from_slice(&row[2 * COLOURS * x..][..RUN]);
        }
    }
}

/// With as few as 16 channels, a library's matrix product is half padding and set-up, and leaves the
/// bias and the rectifier to a second pass.
fn pointwise(row: &[f32], weights: &Weights, out: &mut [f32]) {
    if has_wide_registers() && weights.bias.len().is_multiple_of(2 * LANES) {
        pointwise_in::<{ 2 * LANES }>(row, weights, out);
    } else {
        pointwise_in::<LANES>(row, weights, out);
    }
}

/// AVX-512 holds the sums of twice as many channels.
fn has_wide_registers() -> bool {
    #[cfg(target_arch = "x86_64")]
    return matches!(simd::arch(), simd::Arch::V4(_));
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Takes `WIDTH` output channels at a time.
fn pointwise_in<const WIDTH: usize>(row: &[f32], weights: &Weights, out: &mut [f32]) {
    simd::with_mul_add(
        simd::arch(),
        #[inline(always)]
        |mul_add| {
            let (biases, floor) = (weights.bias.as_chunks::<WIDTH>().0, weights.floor());
            let (inputs, groups) = (weights.factors.rows(), biases.len());
            let factors = weights.factors.as_slice().as_chunks::<WIDTH>().0;
            let tiles = out.as_chunks_mut::<WIDTH>().0.chunks_mut(TILE * groups);
            for (tile, out) in row.chunks(TILE * inputs).zip(tiles) {
                // A short tile repeats its last pixel.
                let mut pixels = [tile; TILE];
                for (index, pixel) in pixels.iter_mut().enumerate() {
                    *pixel = &tile[(index * inputs).min(tile.len() - inputs)..][..inputs];
                }
                for (group, bias) in biases.iter().enumerate() {
                    let mut sums = [[0.0; WIDTH]; TILE];
                    for input in 0..inputs {
                        let factor = factors[input * groups + group];
                        for (sum, pixel) in sums.iter_mut().zip(pixels) {
                            let value = pixel[input];
                            *sum = lanes(|lane| mul_add.of(value, factor[lane], sum[lane]));
                        }
                    }
                    for (index, sum) in sums.into_iter().enumerate() {
                        if let Some(out) = out.get_mut(index * groups + group) {
                            *out = lanes(|lane| simd::larger(sum[lane] + bias[lane], floor));
                        }
                    }
                }
            }
        },
    );
}

fn depthwise(rows: &[Vec<f32>; 3], weights: &Weights, out: &mut [f32]) {
    simd::with_mul_add(
        simd::arch(),
        #[inline(always)]
        |mul_add| {
            let (biases, floor) = (weights.bias.as_chunks::<LANES>().0, weights.floor());
            let (out, groups) = (out.as_chunks_mut::<LANES>().0, biases.len());
            let len = out.len() + 2 * groups;
            let rows = rows.each_ref().map(|row| &row.as_chunks::<LANES>().0[..len]);
            for (group, &bias) in biases.iter().enumerate() {
                let kernel: [[f32; LANES]; 9] =
                    std::array::from_fn(|tap| weights.factors.row(tap).as_chunks().0[group]);
                // Each column of input finishes one output, continues the next and starts a third.
                let mut sums = [bias; 3];
                for at in (group..len).step_by(groups) {
                    sums = [bias, sums[0], sums[1]];
                    for tap in 0..9 {
                        let (input, sum) = (rows[tap / 3][at], sums[tap % 3]);
                        sums[tap % 3] = lanes(|i| mul_add.of(kernel[tap][i], input[i], sum[i]));
                    }
                    if let Some(out) = out.get_mut(at.wrapping_sub(2 * groups)) {
                        *out = lanes(|lane| simd::larger(sums[2][lane], floor));
                    }
                }
            }
        },
    );
}

fn pool(rows: [&[f32]; 2], channels: usize, out: &mut [f32]) {
    vectorised(
        simd::arch(),
        #[inline(always)]
        || {
            let ([upper, lower], groups) = (rows.map(|row| row.as_chunks().0), channels / LANES);
            let larger = |a: [f32; LANES], b: [f32; LANES]| lanes(|i| simd::larger(a[i], b[i]));
            for (x, pixel) in out.as_chunks_mut().0.chunks_exact_mut(groups).enumerate() {
                for (left, out) in (2 * x * groups..).zip(pixel) {
                    let right = left + groups;
                    *out = larger(
                        larger(upper[left], upper[right]),
                        larger(lower[left], lower[right]),
                    );
                }
            }
        },
    );
}

#[inline(always)]
fn lanes<const WIDTH: usize>(lane: impl Fn(usize) -> f32) -> [f32; WIDTH] {
    let mut values = [0.0; WIDTH];
    for (index, value) in values.iter_mut().enumerate() {
        *value = lane(index);
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Map;

    /// The value that `layer` gives at one place, straight from its definition.
    fn reference(layer: &Layer, map: &Map, [x, y]: [usize; 2], channel: usize) -> f32 {
        let at = |x: usize, y: usize, channel: usize| {
            let inside = x < map.size.width && y < map.size.height;
            if inside { map.values[(y * map.size.width + x) * map.channels + channel] } else { 0.0 }
        };
        let around = |x: usize, y: usize, tap: usize, channel| {
            at((x + tap % 3).wrapping_sub(1), (y + tap / 3).wrapping_sub(1), channel)
        };
        let weighted = |weights: &Weights, input: &dyn Fn(usize) -> f32| {
            let terms =
                (0..weights.factors.rows()).map(|i| weights.factors[(i, channel)] * input(i));
            let sum = weights.bias[channel] + terms.sum::<f32>();
            if weights.rectify { sum.max(0.0) } else { sum }
        };
        match layer {
            Layer::Patches => around(2 * x, 2 * y, channel / COLOURS, channel % COLOURS),
            Layer::Pointwise(weights) => weighted(weights, &|input| at(x, y, input)),
            Layer::Depthwise(weights) => weighted(weights, &|tap| around(x, y, tap, channel)),
            Layer::Pool => {
                (0..4).map(|i| at(2 * x + i % 2, 2 * y + i / 2, channel)).fold(f32::MIN, f32::max)
            }
        }
    }

    #[test]
    fn each_layer_matches_its_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut noise = |rows, cols| Matrix::from_fn(rows, cols, |_, _| rng.f32() - 0.5);
        let mut map =
            Map { size: Size::new(132, 12), channels: 3, values: noise(12, 3 * 132).into_vec() };
        let mut weights = |rows, cols, rectify| Weights {
            factors: noise(rows, cols),
            bias: noise(1, cols).into_vec(),
            rectify,
        };
        for layer in [
            Layer::Patches,
            Layer::Pointwise(weights(27, 16, true)),
            Layer::Depthwise(weights(9, 16, false)),
            Layer::Pointwise(weights(16, 48, false)),
            Layer::Pool,
            Layer::Pointwise(weights(48, 64, true)),
            Layer::Pointwise(weights(64, 48, false)),
            Layer::Depthwise(weights(9, 48, true)),
        ] {
            let next = layer.apply(map.stream()).collect();
            for (index, value) in next.values.iter().enumerate() {
                let (pixel, channel) = (index / next.channels, index % next.channels);
                let place = [pixel % next.size.width, pixel / next.size.width];
                assert!(
                    (value - reference(&layer, &map, place, channel)).abs() < 1e-5,
                    "{place:?}"
                );
            }
            map = next;
        }
        assert_eq!((map.size, map.channels), (Size::new(33, 3), 48));
    }
}
