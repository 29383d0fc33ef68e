//! A protocol's faces, cropped for one recogniser.

use std::collections::{BTreeMap, BTreeSet};

use gaborface::{Eyes, Geometry, Image};
use gaborface_io::{Photo, Rgb};
use rayon::prelude::*;

use crate::{Error, FaceError, Images, Protocol, Reporter, Result, Sample, crops};

/// The face of each sample that a trial uses, or the reason why there is none.
pub struct Faces<'a> {
    /// Whose samples they are.
    pub protocol: &'a Protocol,
    /// How they are cropped.
    pub geometry: Geometry,
    /// How many came from the cache.
    pub cached: usize,
    by_sample: BTreeMap<usize, Result<Image<u8>, FaceError>>,
}

impl<'a> Faces<'a> {
    /// Crops the faces of `protocol`.
    pub fn load(
        protocol: &'a Protocol,
        geometry: Geometry,
        progress: Reporter<'_>,
    ) -> Result<Self> {
        protocol.check()?;
        let sets =
            protocol.trials.iter().flat_map(|one| [&one.training, &one.probes, &one.gallery]);
        let used = Vec::from_iter(sets.flatten().copied().collect::<BTreeSet<_>>());
        let samples: Vec<Sample> =
            used.iter().map(|&index| protocol.samples[index].clone()).collect();
        let crops::Crops { images, cached } = match &protocol.images {
            Images::Files { framing, cache } => {
                crops::load(&samples, *framing, &geometry, cache.as_deref(), progress)?
            }
            Images::InMemory(images) => {
                geometry.validate()?;
                let crop = |(&index, sample): (&usize, &Sample)| {
                    crops::of_image(images[index].view(), sample, sample.eyes, &geometry)
                };
                crops::Crops {
                    images: used.par_iter().zip(&samples).map(crop).collect(),
                    cached: 0,
                }
            }
        };
        Ok(Self { protocol, geometry, cached, by_sample: used.into_iter().zip(images).collect() })
    }

    /// The face of a sample, if it has one.
    pub fn get(&self, sample: usize) -> Option<&Image<u8>> {
        self.by_sample.get(&sample)?.as_ref().ok()
    }

    /// The whole image of a sample, for a recogniser that aligns faces in its own way.
    pub fn photo(&self, sample: usize) -> Result<Image<Rgb>> {
        Ok(match &self.protocol.images {
            Images::InMemory(images) => images[sample].view().map(|grey| [grey; 3]),
            _ => Photo::open(&self.protocol.samples[sample].path)?.as_stored().rgb()?,
        })
    }

    /// The eyes in a sample's [`photo`](Self::photo), if they are known.
    pub fn eyes(&self, sample: usize) -> Option<Eyes> {
        self.protocol.samples[sample].eyes
    }

    /// The samples that have a face, in ascending order.
    pub fn usable(&self) -> Vec<usize> {
        self.by_sample.iter().filter(|(_, face)| face.is_ok()).map(|(&sample, _)| sample).collect()
    }

    /// Why each of `samples` that has no face has none, once each.
    pub(crate) fn problems<'s>(&self, samples: impl Iterator<Item = &'s usize>) -> Vec<FaceError> {
        let distinct = samples.collect::<BTreeSet<_>>().into_iter();
        distinct.filter_map(|sample| self.by_sample.get(sample)?.as_ref().err()).cloned().collect()
    }

    /// Names the file in an `error` about one of the faces of `samples`.
    pub fn blame(&self, samples: &[usize], error: gaborface::Error) -> Error {
        match error {
            gaborface::Error::Face { index, problem } => {
                FaceError::Crop(self.protocol.samples[samples[index]].path.clone(), problem).into()
            }
            other => other.into(),
        }
    }
}
