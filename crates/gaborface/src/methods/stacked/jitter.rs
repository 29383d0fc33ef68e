//! Jitter: augmenting the training faces with shifted copies, which teach a small training set how crops vary.
//!
//! They are displaced as much as one person's real crops are. More would blur the fine detail that
//! well-aligned faces have in common, and on which recognition under harsh lighting depends.

use gaborface_preprocess::{LightingParams, LightingPlan, Similarity, displacement, warp};
use gaborface_tensor::{Image, Point, Size};
use rayon::prelude::*;

use crate::error::Result;
use crate::face::Face;
use crate::methods::method::TrainingSet;

const MOST_COPIES: usize = 10;

/// Pairs of faces whose displacement is measured.
const MOST_PAIRS: usize = 64;

/// Below this deviation, in pixels, the crops count as aligned.
const ALIGNED: f32 = 0.5;

/// The median distance between two draws from a circular Gaussian of deviation 1: 2 √(ln 2).
const MEDIAN_DISTANCE: f32 = 1.665;

/// The copies of each of so many `faces` that make `wanted` faces in all.
pub(super) fn rounds(faces: usize, wanted: usize) -> usize {
    wanted.div_ceil(faces.max(1)).saturating_sub(1).min(MOST_COPIES)
}

/// [`rounds`] of one copy of each face, or none if the crops are aligned.
pub(super) fn copies(set: &TrainingSet<'_>, size: Size, wanted: usize) -> Result<Vec<Image<f32>>> {
    let rounds = rounds(set.faces.len(), wanted);
    let deviation = if rounds > 0 { misalignment(set, size)? } else { 0.0 };
    if deviation < ALIGNED {
        return Ok(Vec::new());
    }
    // Moving the middles of the left and right edges shifts, turns and scales the face. Each moves
    // evenly within ±√6 deviations, which gives their midpoint the deviation itself.
    let ends = [0, size.width - 1].map(|x| Point::new(x as f32, size.height as f32 / 2.0));
    let copy = |index: usize| {
        let mut random = fastrand::Rng::with_seed(index as u64);
        let mut noise = || 6f32.sqrt() * deviation * (2.0 * random.f32() - 1.0);
        let moved = ends.map(|end| Point::new(end.x + noise(), end.y + noise()));
        let face = set.faces[index % set.faces.len()].to_floats();
        Ok(warp(face.view(), &Similarity::from_points(&ends, &moved)?, size)?)
    };
    (0..rounds * set.faces.len()).into_par_iter().map(copy).collect()
}

/// The deviation of a face's position along each axis, from pairs of one person's faces.
fn misalignment(set: &TrainingSet<'_>, size: Size) -> Result<f32> {
    let people = set.labels.members();
    let pairs: Vec<&[usize]> = people.iter().flat_map(|faces| faces.windows(2)).collect();
    let lighting = LightingPlan::new(LightingParams::default(), size)?;
    let band_passed = |face: Face<'_>| lighting.normalise(face.to_floats().view()).ok();
    let distance = |pair: &&[usize]| {
        let (first, second) = (band_passed(set.faces[pair[0]])?, band_passed(set.faces[pair[1]])?);
        let shift = displacement(first.view(), second.view(), size.width.min(size.height) / 8);
        Some(shift.ok()?.distance(Point::default()))
    };
    let sample = pairs.par_iter().step_by(pairs.len().div_ceil(MOST_PAIRS).max(1));
    let mut distances: Vec<f32> = sample.filter_map(distance).collect();
    distances.sort_by(f32::total_cmp);
    Ok(distances.get(distances.len() / 2).map_or(0.0, |median| median / MEDIAN_DISTANCE))
}

#[cfg(test)]
mod tests {
    use gaborface_synth::{CROP_EYES, CROP_SIZE, Person, Shot};
    use gaborface_tensor::Labels;

    use super::*;

    /// The misalignment and the number of copies for three people, whose second crop is their
    /// first moved `shift` pixels to the right.
    fn outcome(shift: f32, wanted: usize) -> (f32, usize) {
        let render = |index: u64| {
            let moved = |eye: Point| Point::new(eye.x + shift * (index % 2) as f32, eye.y);
            Person::new(index / 2).render(&Shot::new(1, 0.2), CROP_SIZE, CROP_EYES.map(moved))
        };
        let images: Vec<Image<u8>> = (0..6).map(render).collect();
        let faces = images.iter().map(Face::from).collect();
        let labels = Labels::new([0, 0, 1, 1, 2, 2]);
        let set = TrainingSet { recipe: "best", faces, labels, watcher: None };
        (misalignment(&set, CROP_SIZE).unwrap(), copies(&set, CROP_SIZE, wanted).unwrap().len())
    }

    #[test]
    fn only_a_small_and_misaligned_set_gets_copies() {
        assert_eq!(outcome(5.0, 20), (5.0 / MEDIAN_DISTANCE, 18));
        assert_eq!(outcome(5.0, 6).1, 0);
        assert_eq!(outcome(0.0, 20), (0.0, 0));
    }
}
