//! Copies of one picture among a benchmark's photos.

use gaborface::{Fingerprint, Portrait};
use rayon::prelude::*;

/// For each portrait, the first one that is the same picture: itself, unless it is a copy.
pub(super) fn originals(portraits: &[Option<&Portrait>]) -> Vec<usize> {
    let prints: Vec<_> =
        portraits.par_iter().map(|&one| Some((one?, one?.fingerprint().ok()?))).collect();
    let earlier_copies = |at: usize| {
        let is_copy = |&other: &usize| {
            prints[at].zip(prints[other]).is_some_and(|((one, print), (other, other_print))| {
                print.distance(other_print) <= Fingerprint::REACH
                    && one.is_same_picture(other).unwrap_or(false)
            })
        };
        Vec::from_iter((0..at).filter(is_copy))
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
