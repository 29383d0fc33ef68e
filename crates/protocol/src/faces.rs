//! A protocol's faces, made ready for one recogniser.

use std::collections::{BTreeMap, BTreeSet};

use gaborface::{Eyes, Face, Geometry, Image, Rgb};
use gaborface_io::ImageFile;
use gaborface_photos::FoundFace;
use rayon::prelude::*;

use crate::portraits::{self, Located};
use crate::{Error, FaceError, Images, Protocol, Reporter, Result, Sample, crops};

enum Stored<'a> {
    Crop(Image<u8>),
    Portrait(Box<Located>),
    Found(&'a FoundFace),
}

/// The face of each sample that a trial uses, or the reason why there is none.
pub struct Faces<'a> {
    /// Whose samples they are.
    pub protocol: &'a Protocol,
    /// The crop that they are, or that they cover.
    pub geometry: Geometry,
    /// How many crops, or sets of landmarks, came from the cache.
    pub cached: usize,
    by_sample: BTreeMap<usize, Result<Stored<'a>, FaceError>>,
}

impl<'a> Faces<'a> {
    /// Finds or crops the faces of `protocol`.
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
        geometry.validate()?;
        let (faces, cached): (Vec<_>, _) = match &protocol.images {
            Images::Files { framing, cache } => {
                let crops = crops::load(&samples, *framing, &geometry, cache.as_deref(), progress)?;
                (
                    crops.images.into_iter().map(|crop| crop.map(Stored::Crop)).collect(),
                    crops.cached,
                )
            }
            Images::Photos { finder, cache } => {
                let (all, cached) =
                    portraits::load(&samples, finder, &geometry, cache.as_deref(), progress)?;
                (all.into_iter().map(|one| Ok(Stored::Portrait(one?.into()))).collect(), cached)
            }
            Images::Found(faces) => {
                let face =
                    |&at: &usize| faces[at].as_ref().map(Stored::Found).map_err(Clone::clone);
                (used.iter().map(face).collect(), 0)
            }
            Images::InMemory(images) => {
                let crop = |(&index, sample): (&usize, &Sample)| {
                    crops::of_image(images[index].view(), sample, sample.eyes, &geometry)
                        .map(Stored::Crop)
                };
                (used.par_iter().zip(&samples).map(crop).collect(), 0)
            }
        };
        Ok(Self { protocol, geometry, cached, by_sample: used.into_iter().zip(faces).collect() })
    }

    fn stored(&self, sample: usize) -> Result<&Stored<'a>> {
        let face =
            self.by_sample.get(&sample).ok_or(Error::Protocol("no trial uses this sample"))?;
        face.as_ref().map_err(|problem| problem.clone().into())
    }

    /// A sample's face, with all that is known of it.
    pub fn face(&self, sample: usize) -> Result<Face<'_>> {
        let face: Face<'_> = match self.stored(sample)? {
            Stored::Crop(crop) => crop.into(),
            Stored::Portrait(located) => (&located.0).into(),
            Stored::Found(found) => (&found.portrait).into(),
        };
        Ok(self.protocol.vectors.get(sample).map_or(face, |vectors| face.with_vectors(vectors)))
    }

    /// A sample's face as a grey crop, aligned by its eyes alone.
    pub fn crop(&self, sample: usize) -> Result<Image<u8>> {
        let portrait = match self.stored(sample)? {
            Stored::Crop(crop) => return Ok(crop.clone()),
            Stored::Portrait(located) => &located.0,
            Stored::Found(found) => &found.portrait,
        };
        Ok(self.geometry.crop(portrait.parts().grey.view(), portrait.eyes())?)
    }

    /// The whole image of a sample, and the eyes in it if they are known: for a recogniser that aligns
    /// faces in its own way.
    pub fn photo(&self, sample: usize) -> Result<(Image<Rgb>, Option<Eyes>)> {
        let (stored, Sample { path, eyes, .. }) =
            (self.stored(sample)?, &self.protocol.samples[sample]);
        Ok(match (stored, &self.protocol.images) {
            (Stored::Portrait(located), _) => {
                (ImageFile::open(path)?.rgb()?, located.1.map(|known| known.eyes))
            }
            (Stored::Found(found), _) => (ImageFile::open(path)?.rgb()?, found.eyes()),
            (_, Images::InMemory(images)) => (images[sample].view().map(|grey| [grey; 3]), *eyes),
            _ => (ImageFile::open(path)?.as_stored().rgb()?, *eyes),
        })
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
