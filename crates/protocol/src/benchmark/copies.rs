//! Copies of one picture among a benchmark's photos.

use gaborface::{Fingerprint, Portrait};
use rayon::prelude::*;

/// The nearest fingerprints whose pictures are compared. In a studio's photos, most are within reach.
const SHORTLIST: usize = 4;

/// For each portrait, the first one that is the same picture: itself, unless it is a copy.
pub(super) fn originals(portraits: &[Option<&Portrait>]) -> Vec<usize> {
    let prints: Vec<_> =
        portraits.par_iter().map(|&one| Some((one?, one?.fingerprint().ok()?))).collect();
    let earlier_copies = |at: usize| {
        let Some((portrait, print)) = prints[at] else { return Vec::new() };
        let near = (0..at).filter_map(|other| Some((print.distance(prints[other]?.1), other)));
        let mut near = Vec::from_iter(near.filter(|&(bits, _)| bits <= Fingerprint::REACH));
        near.sort_unstable();
        let is_copy = |&other: &usize| {
            portraits[other].is_some_and(|other| portrait.is_same_picture(other).unwrap_or(false))
        };
        near.into_iter().take(SHORTLIST).map(|(_, other)| other).filter(is_copy).collect()
    };
    let copies: Vec<_> = (0..prints.len()).into_par_iter().map(earlier_copies).collect();
    let mut originals = Vec::from_iter(0..prints.len());
    for (at, other) in
        copies.iter().enumerate().flat_map(|(at, all)| all.iter().map(move |&other| (at, other)))
    {
        let (one, other) = (originals[at], originals[other]);
        let later = originals.iter_mut().filter(|original| **original == one.max(other));
        later.for_each(|original| *original = one.min(other));
    }
    originals
}
