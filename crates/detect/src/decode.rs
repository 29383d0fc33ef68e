//! From the network's outputs to faces, as in OpenCV's `FaceDetectorYN`.

use gaborface_tensor::Point;

use crate::network::Map;
use crate::{Bounds, Detection};

/// Boxes whose intersection exceeds this share of their union show the same face.
const SAME_FACE: f32 = 0.3;
/// A box with this share of its area in another is a part of that face, seen at a finer scale.
const PART_OF_FACE: f32 = 0.8;

/// The prediction of each cell that is at least so confident. Cells are `stride` pixels apart. Each
/// holds the logits of class and object; then, in cells, the offset of the box's centre, the
/// logarithm of its size, and the offsets of the five points.
pub(crate) fn candidates(
    cells: &Map,
    stride: usize,
    least_confidence: f32,
) -> impl Iterator<Item = Detection> {
    let (stride, columns) = (stride as f32, cells.size.width);
    let probability = |logit: f32| (1.0 + (-logit).exp()).recip();
    cells.values.as_chunks::<16>().0.iter().enumerate().filter_map(move |(cell, values)| {
        let [class, object, shape @ ..] = values;
        let confidence = (probability(*class) * probability(*object)).sqrt();
        let place = |offset: &[f32]| {
            let (column, row) = ((cell % columns) as f32, (cell / columns) as f32);
            Point::new((column + offset[0]) * stride, (row + offset[1]) * stride)
        };
        // Only damaged weights reach further, or give NaN.
        let sane = || shape.iter().all(|value| value.abs() < 40.0);
        (confidence >= least_confidence && sane()).then(|| Detection {
            bounds: Bounds::around(place(shape), shape[2].exp() * stride, shape[3].exp() * stride),
            confidence,
            points: std::array::from_fn(|point| place(&shape[4 + 2 * point..])),
        })
    })
}

/// Keeps the most confident candidate for each face, and orders them largest first.
pub(crate) fn suppress_duplicates(mut candidates: Vec<Detection>) -> Vec<Detection> {
    candidates.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let mut faces: Vec<Detection> = Vec::new();
    for candidate in candidates {
        let area = candidate.bounds.area();
        let repeats = |face: &Detection| {
            face.bounds.overlap(candidate.bounds) > SAME_FACE
                || face.bounds.shared_area(candidate.bounds) > PART_OF_FACE * area
        };
        if !faces.iter().any(repeats) {
            faces.push(candidate);
        }
    }
    faces.sort_by(|a, b| b.bounds.area().total_cmp(&a.bounds.area()));
    faces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_decodes_as_worked_out_by_hand() {
        let shape = [0.5, -0.25, 0.0, 2f32.ln(), 0.0, 0.0, 1.0, 0.0, 0.5, 0.5, 0.0, 1.0, 1.0, -1.0];
        let logits =
            [[99.0, -2.0], [-9.0, 9.0], [-9.0; 2], [-9.0; 2], [f32::NAN, 9.0], [0.0, 99.0]];
        let values =
            logits.iter().flat_map(|logits| logits.iter().chain(&shape)).copied().collect();
        let mut cells = Map { size: gaborface_tensor::Size::new(3, 2), channels: 16, values };
        let points = [(32.0, 16.0), (48.0, 16.0), (40.0, 24.0), (32.0, 32.0), (48.0, 0.0)];
        let expected = Detection {
            bounds: Bounds { x: 32.0, y: -4.0, width: 16.0, height: 32.0 },
            confidence: 0.5f32.sqrt(),
            points: points.map(|(x, y)| Point::new(x, y)),
        };
        assert_eq!(candidates(&cells, 16, 0.5).collect::<Vec<_>>(), [expected]);
        cells.values[5 * 16 + 3] = f32::NAN;
        assert_eq!(candidates(&cells, 16, 0.5).count(), 0);
    }

    #[test]
    fn duplicates_and_parts_go_and_neighbours_stay() {
        let square = |x, side, confidence| Detection {
            bounds: Bounds { x, y: 0.0, width: side, height: side },
            confidence,
            points: [Point::default(); 5],
        };
        let (face, neighbour) = (square(0.0, 100.0, 0.9), square(70.0, 120.0, 0.7));
        let (duplicate, part) = (square(10.0, 100.0, 0.8), square(20.0, 20.0, 0.8));
        assert_eq!(suppress_duplicates(vec![duplicate, part, face, neighbour]), [neighbour, face]);
    }
}
