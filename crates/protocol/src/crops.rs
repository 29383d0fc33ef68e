//! From a protocol's samples to face crops: in parallel, and through a cache if there is one.

use std::path::Path;

use gaborface::FaceProblem;
use gaborface_datasets::Sample;
use gaborface_io::ImageFile;
use gaborface_preprocess::Geometry;
use gaborface_tensor::{Eyes, Image, ImageView, Point, Size};

use crate::cache::{self, Cache};
use crate::{FaceError, Reporter, Result};

/// The name of this stage.
pub(crate) const STAGE: &str = "crops";

/// How an image becomes a crop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// The sample's eyes go where the geometry puts them.
    Eyes,
    /// The whole image is stretched to the geometry's size.
    WholeImage,
}

/// The crops of some samples.
#[derive(Debug)]
pub struct Crops {
    /// One for each sample, in order.
    pub images: Vec<Result<Image<u8>, FaceError>>,
    /// How many came from the cache.
    pub cached: usize,
}

/// Crops every sample. Pixels are taken as stored, without EXIF rotation.
///
/// With a `cache` folder, each crop is kept as soon as it is made, so an interrupted run resumes.
/// The call as a whole fails only if the geometry is invalid or the cache cannot be used.
pub fn load(
    samples: &[Sample],
    framing: Framing,
    geometry: &Geometry,
    cache: Option<&Path>,
    progress: Reporter<'_>,
) -> Result<Crops> {
    geometry.validate()?;
    let open = |folder| {
        Cache::open(folder, "crops", &fingerprint(framing, geometry)?, geometry.size.area())
    };
    let cache = cache.map(open).transpose()?;
    let (pixels, cached) = cache::obtain(cache.as_ref(), samples, (STAGE, progress), |sample| {
        let photo = ImageFile::open(&sample.path)?.as_stored();
        let eyes = match framing {
            Framing::Eyes => Some(sample.eyes.ok_or(FaceError::NoEyes(sample.path.clone()))?),
            Framing::WholeImage => None,
        };
        Ok(of_image(photo.grey()?.view(), sample, eyes, geometry)?.into_vec())
    })?;
    let image = |pixels| Image::new(pixels, geometry.size).expect("a crop has the geometry's size");
    Ok(Crops { images: pixels.into_iter().map(|pixels| pixels.map(image)).collect(), cached })
}

/// The crop of a sample's `image`, unless it would show nothing.
pub(crate) fn of_image(
    image: ImageView<'_, u8>,
    sample: &Sample,
    eyes: Option<Eyes>,
    geometry: &Geometry,
) -> Result<Image<u8>, FaceError> {
    match geometry.crop(image, eyes) {
        Err(error) => Err(FaceError::Alignment(sample.path.clone(), error)),
        Ok(crop) if crop.view().is_flat() => {
            Err(FaceError::Crop(sample.path.clone(), FaceProblem::Flat))
        }
        Ok(crop) => Ok(crop),
    }
}

/// Tells ways of cropping apart. It includes the crop of a test card, so that a change to the
/// alignment code does not leave stale crops in use.
fn fingerprint(framing: Framing, geometry: &Geometry) -> Result<Vec<u8>> {
    let card = Image::from_fn(Size::new(320, 320), |x, y| (x * y % 251) as u8);
    let eyes = Eyes::new(Point::new(90.0, 110.0), Point::new(230.0, 120.0));
    let crop = geometry.crop(card.view(), (framing == Framing::Eyes).then_some(eyes))?;
    Ok([format!("{framing:?} {geometry:?}").as_bytes(), crop.as_slice()].concat())
}
