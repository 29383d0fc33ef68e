//! Choosing among the faces that are detected in a photo of a given size.

use gaborface_detect::{Bounds, Detection};
use gaborface_tensor::{Point, Size};

use crate::Cause;

/// A face with this share of the largest one's area could as well be the subject.
const SIMILAR_AREA: f32 = 0.5;

/// A box may be about three times as wide and high as its face, as one round head and shoulders is.
/// A face that is smaller still is more likely somebody behind the one meant.
const LEAST_OVERLAP: f32 = 0.1;

pub(crate) type Choice = fn(Vec<Detection>, Size) -> Result<Vec<Detection>, Cause>;

/// The face that shows far larger than any other.
pub(crate) fn subject(mut faces: Vec<Detection>, photo: Size) -> Result<Vec<Detection>, Cause> {
    let shown = |face: &Detection| {
        let Bounds { x, y, width, height } = face.bounds;
        let inside =
            |start: f32, length: f32, end: usize| (start + length).min(end as f32) - start.max(0.0);
        inside(x, width, photo.width).max(0.0) * inside(y, height, photo.height).max(0.0)
    };
    let largest = faces.iter().map(shown).fold(0.0, f32::max);
    faces.retain(|face| shown(face) >= SIMILAR_AREA * largest);
    match faces.len() {
        0 => Err(Cause::NoFace),
        1 => Ok(faces),
        several => Err(Cause::SeveralFaces(several)),
    }
}

/// The face whose box is centred nearest to the middle.
pub(crate) fn central(faces: Vec<Detection>, photo: Size) -> Result<Vec<Detection>, Cause> {
    let middle = Point::new(photo.width as f32 / 2.0, photo.height as f32 / 2.0);
    let offset = |face: &Detection| face.bounds.centre().distance(middle);
    let nearest = faces.into_iter().min_by(|a, b| offset(a).total_cmp(&offset(b)));
    Ok(vec![nearest.ok_or(Cause::NoFace)?])
}

/// The index of the face that `given` frames, if there is one, among the boxes of `faces`.
pub(crate) fn framed(given: Bounds, faces: &[Bounds]) -> Result<Option<usize>, Cause> {
    let fit =
        |face: &Bounds| if given.contains(face.centre()) { given.overlap(*face) } else { 0.0 };
    let fits = faces.iter().map(fit).enumerate().filter(|&(_, fit)| fit >= LEAST_OVERLAP);
    let Some((best, most)) = fits.clone().max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return Ok(None);
    };
    match fits.filter(|&(_, fit)| fit >= SIMILAR_AREA * most).count() {
        1 => Ok(Some(best)),
        _ => Err(Cause::SeveralFacesInBox(given)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The left edge of the one chosen among squares, each given by its left edge and its side.
    fn chosen(choose: Choice, squares: &[(f32, f32)]) -> Option<f32> {
        let face = |&(x, side): &(f32, f32)| Detection {
            bounds: Bounds { x, y: 0.0, width: side, height: side },
            confidence: 0.9,
            points: Default::default(),
        };
        let faces = choose(squares.iter().map(face).collect(), Size::new(500, 150)).ok()?;
        Some(faces[0].bounds.x)
    }

    #[test]
    fn a_subject_is_chosen_only_when_it_is_plain() {
        assert_eq!(chosen(subject, &[(10.0, 100.0), (200.0, 60.0)]), Some(10.0));
        assert_eq!(chosen(subject, &[(10.0, 100.0), (200.0, 80.0)]), None);
        // A passer-by, near the camera but mostly outside the photo.
        assert_eq!(chosen(subject, &[(-120.0, 150.0), (200.0, 100.0)]), Some(200.0));
        assert_eq!(chosen(subject, &[]), None);
    }

    #[test]
    fn a_box_frames_the_face_that_fits_it_plainly_best() {
        let square = |x, side| Bounds { x, y: 100.0 - side / 2.0, width: side, height: side };
        let faces = [square(0.0, 100.0), square(110.0, 90.0), square(500.0, 20.0)];
        let found = |x, side| framed(square(x, side), &faces);
        assert_eq!(found(-40.0, 200.0).unwrap(), Some(0));
        assert_eq!(found(130.0, 50.0).unwrap(), Some(1));
        assert!(matches!(found(0.0, 200.0), Err(Cause::SeveralFacesInBox(_))));
        // Beside a face, round one in the background, and no box at all.
        for (x, side) in [(170.0, 90.0), (450.0, 120.0), (50.0, 0.0), (f32::NAN, 99.0)] {
            assert_eq!(found(x, side).unwrap(), None);
        }
    }

    #[test]
    fn the_central_face_need_not_be_the_largest() {
        assert_eq!(chosen(central, &[(10.0, 100.0), (200.0, 60.0), (400.0, 50.0)]), Some(200.0));
        assert_eq!(chosen(central, &[]), None);
    }
}
