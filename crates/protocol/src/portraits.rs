//! From a protocol's photos to portraits, with colour and landmarks. Finding the landmarks is the
//! slow part, so they are what the cache keeps.

use std::path::Path;

use gaborface::{Eyes, Face, Geometry, Landmarks, Point, Portrait, Size};
use gaborface_datasets::Sample;
use gaborface_io::ImageFile;
use gaborface_photos::Finder;
use gaborface_synth::{Person, Shot};
use rayon::prelude::*;

use crate::cache::{self, Cache};
use crate::{FaceError, Reporter, Result};

/// The two eyes and the five points, as little-endian `f32`. NaN stands for those that are unknown.
const RECORD_BYTES: usize = 7 * 2 * 4;

/// A portrait, and its landmarks in the upright photo.
pub type Located = (Portrait, Option<Landmarks>);

/// The central face of each sample's photo, or the one at its eyes; and how many had cached landmarks.
pub fn load(
    samples: &[Sample],
    finder: &Finder,
    geometry: &Geometry,
    cache: Option<&Path>,
    progress: Reporter<'_>,
) -> Result<(Vec<Result<Located, FaceError>>, usize)> {
    let open =
        |folder| Cache::open(folder, "landmarks", fingerprint(finder).as_bytes(), RECORD_BYTES);
    let cache = cache.map(open).transpose()?;
    let (records, cached) =
        cache::obtain(cache.as_ref(), samples, ("landmarks", progress), |sample| {
            Ok(to_record(match sample.eyes {
                Some(eyes) => Some(eyes.into()),
                None => finder.central(&sample.path)?.landmarks,
            }))
        })?;
    progress.stage("portraits")?;
    let cut_out = |(sample, record): (&Sample, Result<Vec<u8>, FaceError>)| {
        let (landmarks, file) = (from_record(&record?), ImageFile::open(&sample.path)?);
        let (grey, colour) = (file.grey()?, file.rgb()?);
        let face = Face::from(&grey).with_colour(colour.view()).with_landmarks(landmarks);
        let portrait = Portrait::covering(face, geometry).map_err(|refusal| {
            gaborface_photos::Error { path: Some(sample.path.clone()), cause: refusal.into() }
        })?;
        Ok((portrait, landmarks))
    };
    Ok((samples.par_iter().zip(records).map(cut_out).collect(), cached))
}

/// Tells finders apart by what they find on a rendered face, so that neither other weights nor a
/// change to the detector's code leaves stale landmarks in use.
fn fingerprint(finder: &Finder) -> String {
    let eyes = Eyes::new(Point::new(110.0, 80.0), Point::new(150.0, 84.0));
    let card = Person::new(1).render(&Shot::new(0, 0.0), Size::new(256, 192), eyes);
    format!("{finder:?} {:.2?}", finder.central(&card).ok().map(|face| face.landmarks))
}

fn to_record(landmarks: Option<Landmarks>) -> Vec<u8> {
    let known = landmarks.into_iter().flat_map(|Landmarks { eyes, points }| {
        [eyes.left(), eyes.right()].into_iter().chain(points.into_iter().flatten())
    });
    let values = known.flat_map(|point| [point.x, point.y]).chain(std::iter::repeat(f32::NAN));
    values.flat_map(f32::to_le_bytes).take(RECORD_BYTES).collect()
}

fn from_record(record: &[u8]) -> Option<Landmarks> {
    let values =
        Vec::from_iter(record.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
    let known = values.as_chunks().0.iter().take_while(|[x, _]| !x.is_nan());
    let known = Vec::from_iter(known.map(|&[x, y]| Point::new(x, y)));
    let (&[left, right], points) = known.split_first_chunk()?;
    Some(Landmarks { eyes: Eyes::new(left, right), points: points.try_into().ok() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_keeps_five_points_or_the_eyes_or_nothing() {
        let eyes = Eyes::new(Point::new(1.5, 2.0), Point::new(9.0, 3.25));
        let points = Some(std::array::from_fn(|at| Point::new(at as f32, -0.1)));
        for landmarks in [None, Some(eyes.into()), Some(Landmarks { eyes, points })] {
            let record = to_record(landmarks);
            assert_eq!((record.len(), from_record(&record)), (RECORD_BYTES, landmarks));
        }
    }
}
