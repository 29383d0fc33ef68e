//! Finding the enrolled copy of a picture without reading every portrait.
//!
//! A fingerprint is the signs of a thumbnail's Laplacian. It only shortlists: the portraits decide.

use gaborface::{Eyes, Geometry, Point, Size, same_picture};
use gaborface_preprocess::{align, resize};
use gaborface_tensor::simd::{self, vectorised};
use rusqlite::Connection;

use crate::rows::{self, FaceId, Record};
use crate::{Portrait, Refusal, Step};

/// Its inner pixels give one bit each.
const THUMBNAIL: Size = Size::new(10, 18);

/// Fingerprints that differ in more bits are not shortlisted.
const MOST_DIFFERENT_BITS: u32 = 32;

/// The most portraits that are read for one picture.
const SHORTLIST: usize = 4;

/// The small view in which one portrait is laid over another.
const OVERLAY: Geometry = Geometry { size: Size::new(32, 40), eye_distance: 13.0, eye_row: 19.0 };

/// How the two eyes move to shift, scale or turn a face.
const MOVES: [[(f32, f32); 2]; 4] = [
    [(1.0, 0.0), (1.0, 0.0)],
    [(0.0, 1.0), (0.0, 1.0)],
    [(-0.5, 0.0), (0.5, 0.0)],
    [(0.0, -0.5), (0.0, 0.5)],
];

/// The lengths of successive moves, in eye distances.
const STEPS: [f32; 7] = [0.04, 0.02, 0.02, 0.01, 0.01, 0.005, 0.0025];

impl Portrait {
    /// Whether the two are one picture, though it may have been resized or saved again.
    pub fn is_same_picture(&self, other: &Self) -> Result<bool, Refusal> {
        let view = self.standard_view()?;
        if same_picture(&view, &other.standard_view()?)? {
            return Ok(true);
        }
        let (Some(own_eyes), Some(eyes)) = (self.eyes, other.eyes) else { return Ok(false) };
        if (fingerprint(self)? ^ fingerprint(other)?).count_ones() > MOST_DIFFERENT_BITS {
            return Ok(false);
        }
        // A detector finds slightly different eyes in each copy, so move them until the two fit.
        let target = align(self.image.view(), own_eyes, &OVERLAY)?;
        let eyes = best_fit(eyes, |eyes| {
            let overlay = align(other.image.view(), eyes, &OVERLAY)?;
            let pixels = overlay.as_slice().iter().zip(target.as_slice());
            Ok(pixels.map(|(a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum())
        })?;
        let fitted = Self { image: other.image.clone(), eyes: Some(eyes) };
        Ok(same_picture(&view, &fitted.standard_view()?)?)
    }
}

/// The eyes near `start` with the least `misfit`, by coordinate descent.
fn best_fit(start: Eyes, misfit: impl Fn(Eyes) -> Result<u32, Refusal>) -> Result<Eyes, Refusal> {
    let mut best = (misfit(start)?, start);
    for (step, [left, right]) in STEPS.into_iter().flat_map(|step| MOVES.map(|way| (step, way))) {
        let from = best.1;
        for length in [step, -step].map(|step| step * start.distance()) {
            let moved =
                |eye: Point, (x, y): (f32, f32)| Point::new(eye.x + length * x, eye.y + length * y);
            let eyes = Eyes::new(moved(from.left(), left), moved(from.right(), right));
            best = std::cmp::min_by_key(best, (misfit(eyes)?, eyes), |&(misfit, _)| misfit);
        }
    }
    Ok(best.1)
}

pub(crate) fn fingerprint(portrait: &Portrait) -> Result<u128, Refusal> {
    let thumbnail = resize(portrait.standard_view()?.view().map(f32::from).view(), THUMBNAIL)?;
    let at = |x, y| thumbnail.view().at(x, y);
    let inner =
        (1..THUMBNAIL.height - 1).flat_map(|y| (1..THUMBNAIL.width - 1).map(move |x| (x, y)));
    Ok(inner.fold(0, |bits, (x, y)| {
        let around = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
        bits << 1 | u128::from(4.0 * at(x, y) > around)
    }))
}

/// The fingerprints of all enrolled faces.
pub(crate) struct Copies {
    faces: Vec<FaceId>,
    fingerprints: Vec<u128>,
}

impl Copies {
    pub fn load(db: &Connection) -> Step<Self> {
        let (faces, fingerprints) = rows::fingerprints(db)?;
        Ok(Self { faces, fingerprints })
    }

    pub fn add(&mut self, face: FaceId, fingerprint: u128) {
        self.faces.push(face);
        self.fingerprints.push(fingerprint);
    }

    /// The name under which this picture is enrolled, if it is.
    pub fn owner(
        &self,
        db: &Connection,
        portrait: &Portrait,
        fingerprint: u128,
    ) -> Step<Option<String>> {
        for face in self.shortlist(fingerprint) {
            if portrait.is_same_picture(&rows::portrait(db, face)?)? {
                return Ok(Some(Record::of_face(db, face)?.name));
            }
        }
        Ok(None)
    }

    /// The nearest faces, nearest first.
    fn shortlist(&self, fingerprint: u128) -> impl Iterator<Item = FaceId> {
        let mut nearest = [(MOST_DIFFERENT_BITS + 1, None); SHORTLIST];
        vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                for (other, &face) in self.fingerprints.iter().zip(&self.faces) {
                    let distance = (fingerprint ^ other).count_ones();
                    if distance < nearest[SHORTLIST - 1].0 {
                        nearest[SHORTLIST - 1] = (distance, Some(face));
                        nearest.sort_unstable();
                    }
                }
            },
        );
        nearest.into_iter().filter_map(|(_, face)| face)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortlist_is_the_nearest_few_within_reach() {
        let distances = [40, 9, 33, 2, 32, 7, 0, 128, 8];
        let fingerprints = distances.map(|bits| u128::MAX.unbounded_shr(128 - bits)).to_vec();
        let mut copies = Copies { faces: distances.map(FaceId::from).to_vec(), fingerprints };
        assert_eq!(copies.shortlist(0).collect::<Vec<_>>(), [0, 2, 7, 8]);
        copies.fingerprints.truncate(5);
        assert_eq!(copies.shortlist(0).collect::<Vec<_>>(), [2, 9, 32]);
    }
}
