//! The faces in given boxes, such as a photo manager's regions.

use gaborface_detect::{Bounds, Detection, Detector};
use rayon::prelude::*;

use crate::choice::framed;
use crate::pixels::Pixels;
use crate::{Cause, FoundFace};

/// The face in each of `boxes`, among the `detections` in the searched image or else in a close-up.
pub(crate) fn faces_in(
    boxes: &[Bounds],
    pixels: &Pixels<'_>,
    detector: &Detector,
    detections: &[Detection],
) -> Vec<Result<FoundFace, Cause>> {
    let seen: Vec<Bounds> = detections.iter().map(|&face| pixels.in_photo(face).bounds).collect();
    let face_in = |&given: &Bounds| {
        if let Some(index) = framed(given, &seen)? {
            return pixels.detected(detector, detections[index]);
        }
        let close = pixels.detect_around(detector, given)?;
        let bounds: Vec<Bounds> = close.iter().map(|face| face.bounds).collect();
        let index = framed(given, &bounds)?.ok_or(Cause::NoFaceInBox(given))?;
        pixels.detected_at_full_size(detector, close[index])
    };
    let mut faces: Vec<_> = boxes.par_iter().map(face_in).collect();

    // The box of a face that is hidden or turned away must not take its neighbour's.
    let found: Vec<_> = faces.iter().map(|face| Some(face.as_ref().ok()?.bounds)).collect();
    for (index, (face, &given)) in faces.iter_mut().zip(boxes).enumerate() {
        let Some(own) = found[index] else { continue };
        let has_better_claim = |other: usize| {
            other != index
                && found[other].is_some_and(|theirs| theirs.overlap(own) > 0.5)
                && boxes[other].overlap(own) >= given.overlap(own)
        };
        if (0..boxes.len()).any(has_better_claim) {
            *face = Err(Cause::NoFaceInBox(given));
        }
    }
    faces
}
