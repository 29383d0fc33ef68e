//! Photos that lie on their side or upside down, with no EXIF orientation to say so.

use gaborface_detect::{Detection, Detector, Photo as Frame, Turn};
use gaborface_io::Orientation;
use gaborface_tensor::ImageView;

use crate::Cause;

/// Few detections that are this confident are not faces.
const CLEAR_FACE: f32 = 0.85;
/// Each turn, and the EXIF orientation that makes it.
const TURNS: [(Turn, u8); 3] = [(Turn::Clockwise, 6), (Turn::Half, 3), (Turn::Anticlockwise, 8)];

/// Leaves out the `faces` that are turned, whose eyes would be wrong. If they outweigh the others,
/// it is the photo that is turned, and the first of them says how.
pub(crate) fn upright(
    faces: Vec<Detection>,
    detector: &Detector,
    frame: Frame<'_>,
) -> Result<Vec<Detection>, Cause> {
    let (mut upright, mut first_turn, mut balance) = (Vec::new(), None, 0.0);
    for face in faces {
        let turn = detector.turn(frame, &face)?;
        balance += if turn.is_some() { -face.bounds.area() } else { face.bounds.area() };
        first_turn = first_turn.or(turn);
        upright.extend(turn.is_none().then_some(face));
    }
    first_turn.filter(|_| balance < 0.0).map_or(Ok(upright), |turn| Err(Cause::Turned(turn)))
}

/// Why a photo in which nothing was detected has no face. This takes three more searches, so it is
/// for photos that were expected to have one.
pub(crate) fn why_no_face(photo: ImageView<'_, u8>, detector: &Detector) -> Cause {
    let confidence = |(turn, tag)| {
        let turned = Orientation::from_exif(tag)?.apply(photo.to_image());
        let frame = Frame::from(&turned);
        let faces = upright(detector.detect(frame).ok()?, detector, frame).ok()?;
        Some((turn, faces.first()?.confidence))
    };
    let best = TURNS.into_iter().filter_map(confidence).max_by(|a, b| a.1.total_cmp(&b.1));
    best.filter(|best| best.1 >= CLEAR_FACE).map_or(Cause::NoFace, |(turn, _)| Cause::Turned(turn))
}
