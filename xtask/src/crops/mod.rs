//! From a protocol's samples to face crops: in parallel, and through a cache if there is one.

mod cache;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;
use gaborface_datasets::Sample;
use gaborface_io::Photo;
use gaborface_preprocess::{Geometry, PreprocessError, align, resize};
use gaborface_tensor::{Eyes, Image, ImageView};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use self::cache::{Cache, Key};

/// How an image becomes a crop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// The sample's eyes go where the geometry puts them.
    Eyes,
    /// The whole image is stretched to the geometry's size.
    WholeImage,
}

/// Why a sample has no crop.
#[derive(Debug, thiserror::Error)]
pub enum CropError {
    /// The file is missing or cannot be decoded.
    #[error(transparent)]
    File(#[from] gaborface_io::Error),
    /// The face is to be aligned, but its eyes are unknown.
    #[error("{}: there are no eye coordinates for this image; add them", .0.display())]
    NoEyes(PathBuf),
    /// The eyes do not fit the image.
    #[error("{}: {}", .0.display(), .1)]
    Alignment(PathBuf, PreprocessError),
}

/// The crops of some samples.
#[derive(Debug)]
pub struct Crops {
    /// One for each sample, in order.
    pub images: Vec<Result<Image<u8>, CropError>>,
    /// How many came from the cache.
    pub cached: usize,
}

/// Crops every sample, showing progress if standard error is a terminal. Pixels are taken as
/// stored, without EXIF rotation.
///
/// With a `cache` folder, each crop is kept as soon as it is made, so an interrupted run resumes.
/// The call as a whole fails only if the geometry is invalid or the cache cannot be used.
pub fn load(
    samples: &[Sample],
    framing: Framing,
    geometry: &Geometry,
    cache: Option<&Path>,
) -> Result<Crops> {
    geometry.validate()?;
    let cache = cache.map(|folder| Cache::open(folder, framing, geometry)).transpose()?;
    let keys: Vec<_> =
        samples.par_iter().map(|sample| cache.as_ref().and_then(|_| Key::of(sample))).collect();
    let known = match &cache {
        Some(cache) => cache.fetch(&keys)?,
        None => vec![None; samples.len()],
    };
    let cached = known.iter().flatten().count();

    let style = ProgressStyle::with_template("cropping {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new((samples.len() - cached) as u64).with_style(style);
    let obtain = |(sample, key, known): (&Sample, Option<Key>, Option<Image<u8>>)| {
        if let Some(image) = known {
            return Ok(Ok(image));
        }
        let image = crop(sample, framing, geometry);
        if let (Some(cache), Some(key), Ok(image)) = (&cache, key, &image) {
            cache.store(key, image)?;
        }
        progress.inc(1);
        Ok(image)
    };
    // After an interruption the work is bunched, so it is shared out in small pieces.
    let images =
        (samples, keys, known).into_par_iter().with_max_len(16).map(obtain).collect::<Result<_>>();
    progress.finish_and_clear();
    Ok(Crops { images: images?, cached })
}

fn crop(sample: &Sample, framing: Framing, geometry: &Geometry) -> Result<Image<u8>, CropError> {
    let photo = Photo::open(&sample.path)?.as_stored();
    let eyes = match framing {
        Framing::Eyes => Some(sample.eyes.ok_or_else(|| CropError::NoEyes(sample.path.clone()))?),
        Framing::WholeImage => None,
    };
    cut(photo.grey()?.view(), eyes, geometry)
        .map_err(|error| CropError::Alignment(sample.path.clone(), error))
}

fn cut(
    image: ImageView<'_, u8>,
    eyes: Option<Eyes>,
    geometry: &Geometry,
) -> Result<Image<u8>, PreprocessError> {
    match eyes {
        Some(eyes) => align(image, eyes, geometry),
        None => resize(image, geometry.size),
    }
}
