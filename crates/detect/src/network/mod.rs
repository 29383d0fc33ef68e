//! YuNet: a trunk that shrinks the canvas, a neck that adds each level to the next finer one, and
//! at each of three levels a head that predicts a face for every cell.

mod layers;
mod onnx;
mod stream;

use self::layers::{COLOURS, Layer};
pub(crate) use self::stream::{Map, Stream};
use crate::canvas::Canvas;
use crate::{DetectError, Detection, decode};

/// Pixels from cell to cell at each level.
const STRIDES: [usize; 3] = [8, 16, 32];

/// The layers that end at one stride.
struct Level {
    trunk: Vec<Layer>,
    neck: Vec<Layer>,
    head: Vec<Layer>,
}

pub(crate) struct Network([Level; 3]);

impl Network {
    pub(crate) fn load(weights: &[u8]) -> Result<Self, DetectError> {
        let levels = onnx::read(weights)?;
        onnx::check(fit_together(&levels).is_some(), "its layers do not fit together")?;
        Ok(Self(levels))
    }

    /// Every prediction that is at least so confident, in the canvas's coordinates.
    pub(crate) fn candidates(&self, canvas: &Canvas<'_>, least_confidence: f32) -> Vec<Detection> {
        let [fine, middle, coarse] = &self.0;
        let fine_trunk = run(&fine.trunk, canvas.stream());
        let middle_trunk = run(&middle.trunk, fine_trunk.stream());
        let coarse_features = run(&coarse.trunk, middle_trunk.stream());
        let middle_features = run(&middle.neck, middle_trunk.plus_doubled(&coarse_features));
        // The largest map goes straight to its head, a row at a time.
        let fine_features = chain(&fine.neck, fine_trunk.plus_doubled(&middle_features));

        let mut candidates = Vec::new();
        let features = [fine_features, middle_features.stream(), coarse_features.stream()];
        for ((level, features), stride) in self.0.iter().zip(features).zip(STRIDES) {
            let cells = run(&level.head, features);
            candidates.extend(decode::candidates(&cells, stride, least_confidence));
        }
        candidates
    }
}

fn chain<'a>(layers: &'a [Layer], input: Stream<'a>) -> Stream<'a> {
    layers.iter().fold(input, |stream, layer| layer.apply(stream))
}

fn run<'a>(layers: &'a [Layer], input: Stream<'a>) -> Map {
    chain(layers, input).collect()
}

/// Follows the channels and the stride through all layers, so that running them cannot fail.
fn fit_together(levels: &[Level; 3]) -> Option<()> {
    let through = |layers: &[Layer], start: (usize, usize)| {
        layers.iter().try_fold(start, |(channels, stride), layer| {
            let stride = stride.checked_mul(1 + usize::from(layer.halves()))?;
            Some((layer.channels_from(channels)?, stride))
        })
    };
    let (mut trunk, mut shared_channels) = ((COLOURS, 1), None);
    for (level, stride) in levels.iter().zip(STRIDES) {
        trunk = through(&level.trunk, trunk)?;
        let features = (*shared_channels.get_or_insert(trunk.0), stride);
        (trunk == features && through(&level.neck, trunk)? == features).then_some(())?;
        through(&level.head, features)?;
    }
    Some(())
}
