//! Finding the enrolled copy of a picture without reading every portrait.
//!
//! A fingerprint only shortlists: the portraits decide.

use gaborface::{Fingerprint, Portrait};
use gaborface_tensor::simd::{self, vectorised};
use rusqlite::Connection;

use crate::error::Step;
use crate::rows::{self, FaceId, Record};

/// The most portraits that are read for one picture.
const SHORTLIST: usize = 4;

/// The fingerprints of all enrolled faces.
pub(crate) struct Copies {
    faces: Vec<FaceId>,
    fingerprints: Vec<Fingerprint>,
}

impl Copies {
    pub fn load(db: &Connection) -> Step<Self> {
        let (faces, fingerprints) = rows::fingerprints(db)?;
        Ok(Self { faces, fingerprints })
    }

    pub fn add(&mut self, face: FaceId, fingerprint: Fingerprint) {
        self.faces.push(face);
        self.fingerprints.push(fingerprint);
    }

    /// The face as which this picture is enrolled, if it is.
    pub fn find(
        &self,
        db: &Connection,
        portrait: &Portrait,
        fingerprint: Fingerprint,
    ) -> Step<Option<Record>> {
        for face in self.shortlist(fingerprint) {
            if portrait.is_same_picture(&rows::portrait(db, face)?)? {
                return Record::of_face(db, face);
            }
        }
        Ok(None)
    }

    /// The nearest faces, nearest first.
    fn shortlist(&self, fingerprint: Fingerprint) -> impl Iterator<Item = FaceId> {
        let mut nearest = [(Fingerprint::REACH + 1, None); SHORTLIST];
        vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                for (&other, &face) in self.fingerprints.iter().zip(&self.faces) {
                    let distance = fingerprint.distance(other);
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
        let fingerprints =
            distances.map(|bits| Fingerprint(u128::MAX.unbounded_shr(128 - bits))).to_vec();
        let mut copies = Copies { faces: distances.map(FaceId::from).to_vec(), fingerprints };
        assert_eq!(copies.shortlist(Fingerprint(0)).collect::<Vec<_>>(), [0, 2, 7, 8]);
        copies.fingerprints.truncate(5);
        assert_eq!(copies.shortlist(Fingerprint(0)).collect::<Vec<_>>(), [2, 9, 32]);
    }
}
