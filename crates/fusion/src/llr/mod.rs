//! The fitted log-likelihood ratio and its kernel.

mod fit;

use gaborface_tensor::simd::{self, Arch};

pub use fit::LlrParams;

use crate::ScoreFusion;
use crate::error::{self, FusionError};

/// The natural logarithm of the ratio of two Gaussian densities, genuine over impostor, with full
/// covariances, kept monotonic.
///
/// The plain ratio is a quadratic, which favours the wider Gaussian far from both: very low scores
/// would match, or a perfect match fail. Two rules prevent that, and leave the ratio exact in
/// between, where thresholds lie. Let d be the genuine mean minus the impostor mean, the direction
/// in which all scores rise together.
///
/// 1. Along any line parallel to d the quadratic is followed only while it rises at some least
///    slope; beyond, the line continues at that slope. The fused score always rises along d.
/// 2. A pair's *level* is a weighted sum of its scores, 0 at the impostor mean and 1 at the
///    genuine mean. Disagreement between classifiers cannot raise a pair whose level is below the
///    average impostor's and 3 deviations below the average genuine pair's. Nor can it lower one
///    above the average genuine pair and 4 deviations above the average impostor. Such pairs
///    therefore score at most what the impostor mean does, or at least what the genuine mean does.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Llr {
    impostor_mean: Vec<f32>,
    level_weights: Vec<f32>,
    axes: Vec<Axis>,
    profile: Profile,
}

/// A direction y in which both Gaussians are uncorrelated, and the impostors' is 𝒩(0, 1).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Axis {
    weights: Vec<f32>,
    /// The ratio gains (linear + quadratic·y)·y.
    linear: f32,
    quadratic: f32,
    /// Its slope along d gains slope·y.
    slope: f32,
    /// Fisher's discriminant, 0 at the impostor mean and 1 at the genuine mean, gains fisher·y.
    fisher: f32,
}

/// The ratio on the line through both means, constant + (linear + quadratic·level)·level, and the
/// limits of the two rules.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Profile {
    constant: f32,
    linear: f32,
    quadratic: f32,
    least_slope: f32,
    low_level: f32,
    high_level: f32,
    /// How fast the room for disagreement opens inside those levels.
    opening: f32,
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    if value < 0.0 { 0.0 } else { value }
}

impl Profile {
    /// The fused score, from the plain `ratio` less its constant, that ratio's `slope` along d, and
    /// Fisher's discriminant.
    #[inline(always)]
    fn fuse(self, level: f32, ratio: f32, slope: f32, fisher: f32) -> f32 {
        let on_line = (self.linear + self.quadratic * level) * level;
        let agreed = on_line + self.lift(level, self.linear + 2.0 * self.quadratic * level);
        let disagreement = ratio + self.lift(fisher, slope) - agreed;
        let most = self.opening * positive(level - self.low_level);
        let least = -self.opening * positive(self.high_level - level);
        // Written so that NaN passes through, to be reported.
        let capped = if disagreement > most { most } else { disagreement };
        self.constant + agreed + if capped < least { least } else { capped }
    }

    /// The slope's shortfall from the least slope, integrated along d from where Fisher's
    /// discriminant is ½. This form has no division by the curvature, which may be 0.
    #[inline(always)]
    fn lift(self, fisher: f32, slope: f32) -> f32 {
        let run = fisher - 0.5;
        let here = self.least_slope - slope;
        let midway = here + 2.0 * self.quadratic * run;
        let short = positive(here) + positive(midway);
        0.5 * run * short * (short / (here.abs() + midway.abs() + f32::MIN_POSITIVE))
    }
}

/// Pairs fused at a time: enough independent sums to hide the latency of an addition.
const LANES: usize = 64;
type Block = [f32; LANES];

#[inline(always)]
fn project(weights: &[f32], centred: &[Block]) -> Block {
    let mut sums = [0.0; LANES];
    for (&weight, scores) in weights.iter().zip(centred) {
        for lane in 0..LANES {
            sums[lane] += weight * scores[lane];
        }
    }
    sums
}

impl Llr {
    /// The number of scores that a pair has.
    pub fn classifiers(&self) -> usize {
        self.impostor_mean.len()
    }

    fn fuse_on(&self, arch: Arch, scores: &[&[f32]], fused: &mut [f32]) -> Result<(), FusionError> {
        error::columns(scores, self.classifiers(), fused.len())?;
        let mut centred = vec![[0.0; LANES]; self.classifiers()];
        let (blocks, rest) = fused.as_chunks_mut::<LANES>();
        simd::vectorised(
            arch,
            #[inline(always)]
            || {
                for (block, fused) in blocks.iter_mut().enumerate() {
                    self.centre(scores, block * LANES, LANES, &mut centred);
                    *fused = self.fuse_block(&centred);
                    error::finite(fused)?;
                }
                if !rest.is_empty() {
                    self.centre(scores, blocks.len() * LANES, rest.len(), &mut centred);
                    rest.copy_from_slice(&self.fuse_block(&centred)[..rest.len()]);
                }
                error::finite(rest)
            },
        )
    }

    #[inline(always)]
    fn centre(&self, scores: &[&[f32]], first: usize, count: usize, centred: &mut [Block]) {
        for ((block, column), &mean) in centred.iter_mut().zip(scores).zip(&self.impostor_mean) {
            let mut loaded = [mean; LANES];
            loaded[..count].copy_from_slice(&column[first..first + count]);
            for lane in 0..LANES {
                block[lane] = loaded[lane] - mean;
            }
        }
    }

    #[inline(always)]
    fn fuse_block(&self, centred: &[Block]) -> Block {
        let profile = self.profile;
        let (mut ratios, mut slopes) = ([0.0; LANES], [profile.linear; LANES]);
        let mut fishers = [0.0; LANES];
        for axis in &self.axes {
            let along = project(&axis.weights, centred);
            for lane in 0..LANES {
                ratios[lane] += (axis.linear + axis.quadratic * along[lane]) * along[lane];
                slopes[lane] += axis.slope * along[lane];
                fishers[lane] += axis.fisher * along[lane];
            }
        }
        let levels = project(&self.level_weights, centred);
        for lane in 0..LANES {
            ratios[lane] = profile.fuse(levels[lane], ratios[lane], slopes[lane], fishers[lane]);
        }
        ratios
    }
}

impl ScoreFusion for Llr {
    fn fuse_into(&self, scores: &[&[f32]], fused: &mut [f32]) -> Result<(), FusionError> {
        self.fuse_on(simd::arch(), scores, fused)
    }
}

#[cfg(test)]
mod tests {
    use gaborface_tensor::Matrix;

    use super::*;

    #[test]
    fn every_instruction_set_and_batch_length_gives_the_same_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        let genuine = Matrix::from_fn(50, 3, |_, _| rng.f32());
        let impostor = Matrix::from_fn(50, 3, |_, _| 0.3 * rng.f32());
        let llr = LlrParams::default().fit(genuine.view(), impostor.view()).unwrap();
        let pairs = Matrix::from_fn(2 * LANES + 7, 3, |_, _| 2.0 * rng.f32() - 1.0);
        let one_by_one: Vec<_> = pairs.iter_rows().map(|pair| llr.fuse(pair).unwrap()).collect();
        let columns = pairs.view().transposed();
        for (name, arch) in simd::available() {
            let mut fused = vec![f32::NAN; pairs.rows()];
            llr.fuse_on(arch, &columns.iter_rows().collect::<Vec<_>>(), &mut fused).unwrap();
            assert_eq!(fused, one_by_one, "{name}");
        }
    }
}
