//! The weights that resample one axis.

use std::ops::Range;

/// Each output is a weighted sum of a run of inputs. All runs have the same length.
pub(crate) struct Axis {
    /// The inputs that are read.
    pub span: Range<usize>,
    /// The first input of each run, counted from the start of the span.
    pub starts: Vec<u32>,
    pub weights: Vec<f32>,
    /// The length of a run, padded to whole vectors.
    pub taps: usize,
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
        let taps = if run <= 4 { 4 } else { run.next_multiple_of(8) };
        let span = clamp(first(0))..clamp(first(outputs - 1) + run as i64 - 1) + 1;
        let (mut starts, mut weights) = (vec![0; outputs], vec![0.0; outputs * taps]);
        // Away from the edges, a run's weights depend only on where its centre lies in it.
        let mut last_phase = None;
        for (output, start) in starts.iter_mut().enumerate() {
            let (first, centre) = (first(output), centre(output));
            *start = (clamp(first) - span.start) as u32;
            let is_inside = first >= 0 && first as usize + run <= len;
            let phase = is_inside.then_some(centre - first as f64);
            if std::mem::replace(&mut last_phase, phase) == phase && is_inside {
                weights.copy_within((output - 1) * taps..output * taps, output * taps);
                continue;
            }
            let weights = &mut weights[output * taps..][..taps];
            for input in first..first + run as i64 {
                weights[clamp(input) - clamp(first)] +=
                    weight((input as f64 - centre).abs()).max(0.0) as f32;
            }
            let gain = weights.iter().sum::<f32>().recip();
            weights.iter_mut().for_each(|weight| *weight *= gain);
        }
        Self { span, starts, weights, taps }
    }

    /// Linear interpolation of `len` inputs, stretched over at least as many `outputs`.
    pub(crate) fn linear(len: usize, outputs: usize) -> Self {
        // Positions are whole inputs and parts of one, counted from one before the first input.
        let (parts, last) = (2 * outputs, len as u32 - 1);
        let (mut whole, mut rest, share) = (0u32, len + outputs, 1.0 / parts as f64);
        let (mut starts, mut weights) = (vec![0; outputs], vec![[0.0; 2]; outputs]);
        for (start, pair) in starts.iter_mut().zip(&mut weights) {
            let carry = rest >= parts;
            (whole, rest) = (whole + u32::from(carry), rest - if carry { parts } else { 0 });
            let is_inside = (1..=last).contains(&whole);
            let second = if is_inside { (rest as i64 as f64 * share) as f32 } else { 0.0 };
            (*start, *pair) = (whole.saturating_sub(1), [1.0 - second, second]);
            rest += 2 * len;
        }
        Self { span: 0..len, starts, weights: weights.into_flattened(), taps: 2 }
    }

    pub(crate) fn outputs(&self) -> usize {
        self.starts.len()
    }

    /// Whether each output lies between two inputs, and there are more outputs than inputs.
    pub(crate) fn enlarges(&self) -> bool {
        self.taps == 2 && self.span.len() < self.outputs()
    }

    /// The first input of the run of `output`, and its weights without the trailing zeros.
    #[inline(always)]
    pub(crate) fn run(&self, output: usize) -> (usize, &[f32]) {
        let weights = &self.weights[output * self.taps..][..self.taps];
        let used = weights.iter().rposition(|&weight| weight > 0.0).map_or(0, |last| last + 1);
        (self.starts[output] as usize, &weights[..used])
    }
}

/// `f64::floor` is a library call on baseline x86-64.
fn floor(value: f64) -> i64 {
    value as i64 - i64::from(value < (value as i64) as f64)
}
