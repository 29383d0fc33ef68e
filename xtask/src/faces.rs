//! A protocol's crops for one recipe, and the usable ones of each trial.
//!
//! A test image that gives no usable crop keeps its row or column, in which every score is −∞.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, ensure};
use gaborface::{Image, Labels, Matrix, Recipe};
use gaborface_datasets::Sample;
use rayon::prelude::*;

use crate::crops;
use crate::protocol::{Images, Protocol, Trial};

/// The crop of each sample that a trial uses, or the reason why there is none.
pub struct Faces<'a> {
    samples: &'a [Sample],
    /// The samples that any trial uses, in ascending order.
    used: Vec<usize>,
    crops: Vec<Result<Image<u8>, String>>,
    /// How many crops came from the cache.
    pub cached: usize,
}

/// The usable faces of a set.
pub struct Side<'a> {
    /// The crops.
    pub faces: Vec<&'a Image<u8>>,
    /// The sample of each.
    pub samples: Vec<usize>,
    /// The place of each in the whole set.
    pub places: Vec<usize>,
    /// The size of the whole set.
    listed: usize,
}

/// The usable faces of a trial.
pub struct Cast<'a> {
    /// What is trained on.
    pub training: Side<'a>,
    /// Who the training faces are.
    pub labels: Labels,
    /// The rows.
    pub probes: Side<'a>,
    /// The columns.
    pub gallery: Side<'a>,
}

impl<'a> Faces<'a> {
    /// Crops the faces of `protocol` as `recipe` takes them.
    pub fn load(protocol: &'a Protocol, recipe: &Recipe) -> Result<Self> {
        let sets =
            protocol.trials.iter().flat_map(|one| [&one.training, &one.probes, &one.gallery]);
        let used = Vec::from_iter(sets.flatten().copied().collect::<BTreeSet<_>>());
        let samples: Vec<Sample> =
            used.iter().map(|&index| protocol.samples[index].clone()).collect();
        let (crops, cached): (Vec<_>, _) = match &protocol.images {
            Images::Files { framing, cache } => {
                let loaded = crops::load(&samples, *framing, &recipe.crop, cache.as_deref())?;
                let images = loaded.images.into_iter();
                (
                    images.map(|crop| crop.map_err(|error| error.to_string())).collect(),
                    loaded.cached,
                )
            }
            Images::Rendered(images) => {
                let crop = |(&index, sample): (&usize, &Sample)| {
                    let crop = recipe.crop_face(images[index].view(), sample.eyes);
                    crop.map_err(|error| error.to_string())
                };
                (used.par_iter().zip(&samples).map(crop).collect(), 0)
            }
        };
        let check = |(crop, sample): (Result<Image<u8>, String>, &Sample)| {
            let name = |problem| format!("{}: the crop {problem}", sample.path.display());
            let crop = crop?;
            recipe.check_face(&crop).map(|()| crop).map_err(name)
        };
        let crops = crops.into_iter().zip(&samples).map(check).collect();
        Ok(Self { samples: &protocol.samples, used, crops, cached })
    }

    fn get(&self, sample: usize) -> Option<&Result<Image<u8>, String>> {
        self.used.binary_search(&sample).ok().map(|place| &self.crops[place])
    }

    /// The crop of a sample, if it has one.
    pub fn crop(&self, sample: usize) -> Option<&Image<u8>> {
        self.get(sample)?.as_ref().ok()
    }

    /// Why each of `samples` that has no crop has none, once each.
    pub fn problems<'s>(&self, samples: impl Iterator<Item = &'s usize>) -> Vec<String> {
        let distinct: BTreeSet<_> = samples.collect();
        distinct
            .into_iter()
            .filter_map(|&sample| self.get(sample)?.as_ref().err())
            .cloned()
            .collect()
    }

    /// The usable faces of all trials.
    pub fn all(&self) -> Side<'_> {
        self.side(&self.used)
    }

    fn side(&self, set: &[usize]) -> Side<'_> {
        let usable = |(place, &sample)| Some((self.crop(sample)?, sample, place));
        let (faces, samples, places) = set.iter().enumerate().filter_map(usable).collect();
        Side { faces, samples, places, listed: set.len() }
    }

    /// The usable faces of `trial`.
    pub fn cast(&self, trial: &Trial) -> Result<Cast<'_>> {
        let usable = |name, set: &[usize]| {
            let side = self.side(set);
            let first_problem = || self.problems(set.iter()).into_iter().next().unwrap_or_default();
            ensure!(!side.faces.is_empty(), "no {name} image is usable. {}", first_problem());
            Ok(side)
        };
        let training = usable("training", &trial.training)?;
        let labels = Labels::new(training.samples.iter().map(|&face| &self.samples[face].person));
        let (probes, gallery) =
            (usable("probe", &trial.probes)?, usable("gallery", &trial.gallery)?);
        Ok(Cast { training, labels, probes, gallery })
    }

    /// Names the file in an `error` about one of the faces of `samples`.
    pub fn blame(&self, samples: &[usize], error: gaborface::Error) -> anyhow::Error {
        match error {
            gaborface::Error::Face { index, problem } => {
                anyhow!("{}: the crop {problem}", self.samples[samples[index]].path.display())
            }
            other => other.into(),
        }
    }
}

impl Cast<'_> {
    /// Whether the probes are the gallery, so that their templates are needed only once.
    pub fn is_one_set(&self) -> bool {
        self.probes.samples == self.gallery.samples
    }

    /// The trial's whole matrix, from the `scores` of its usable faces.
    pub fn with_failures(&self, scores: Matrix) -> Matrix {
        let (rows, columns) = (self.probes.listed, self.gallery.listed);
        if (scores.rows(), scores.cols()) == (rows, columns) {
            return scores;
        }
        let mut whole = Matrix::from_fn(rows, columns, |_, _| f32::NEG_INFINITY);
        for (&row, scores) in self.probes.places.iter().zip(scores.iter_rows()) {
            for (&column, &score) in self.gallery.places.iter().zip(scores) {
                whole[(row, column)] = score;
            }
        }
        whole
    }
}
