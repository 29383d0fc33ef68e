//! From a face anywhere in an image to a recipe's crop of it.

use gaborface_preprocess::{
    Frontal, Geometry, PoseParams, PosePlan, PreprocessError, sample_colour,
};
use gaborface_tensor::{Image, ImageView, Pixel, Point, Size};
use rayon::prelude::*;

use crate::error::{Error, FaceProblem, Result};
use crate::face::{Face, Framing, Grey, Rgb, rescaling};

/// A crop's colour has one pixel for each square of this many of its grey pixels a side.
pub(crate) const COLOUR_PIXEL: usize = 4;

/// Colour counts as absent if its channels differ by less than this many levels, on average.
const LEAST_CHROMA: usize = 2;

/// Alignment, pose normalisation or resizing, made ready for one recipe.
#[derive(Debug, Clone)]
pub(crate) struct Cropper {
    geometry: Geometry,
    pose: Option<PosePlan>,
}

/// A face as a recipe's features see it. It borrows the pixels of one that was a crop already.
#[derive(Debug, Clone)]
pub struct Crop<'a> {
    given: Face<'a>,
    grey: Option<GreyImage>,
    colour: Option<Image<Rgb>>,
    yaw: f32,
}

#[derive(Debug, Clone)]
enum GreyImage {
    Bytes(Image<u8>),
    Floats(Image<f32>),
}

impl Crop<'_> {
    /// The crop, to be given to a model or an extractor of its recipe.
    pub fn face(&self) -> Face<'_> {
        let grey = match &self.grey {
            None => self.given.grey,
            Some(GreyImage::Bytes(image)) => Grey::Bytes(image.view()),
            Some(GreyImage::Floats(image)) => Grey::Floats(image.view()),
        };
        let (colour, vectors) = (self.colour.as_ref().map(Image::view), self.given.vectors);
        Face { grey, colour, framing: Framing::Crop { yaw: self.yaw }, vectors }
    }

    /// The grey pixels, as bytes.
    pub fn to_image(&self) -> Image<u8> {
        match self.face().grey {
            Grey::Bytes(view) => view.to_image(),
            Grey::Floats(view) => view.map(u8::from_f32),
        }
    }
}

impl<'a> From<&'a Crop<'_>> for Face<'a> {
    fn from(crop: &'a Crop<'_>) -> Self {
        crop.face()
    }
}

impl Cropper {
    pub fn new(geometry: Geometry, pose: Option<PoseParams>) -> Result<Self> {
        let pose = pose.map(|params| PosePlan::new(params, geometry));
        Ok(Self { geometry, pose: pose.transpose().map_err(Error::in_key("pose"))? })
    }

    pub fn crop<'a>(&self, face: Face<'a>) -> Result<Crop<'a>, FaceProblem> {
        let crop = self.cut(face).map_err(FaceProblem::Crop)?;
        crop.face().check(self.geometry.size)?;
        Ok(crop)
    }

    /// Crops on all cores. The error names the first face that is unusable.
    pub fn crop_all<'a>(&self, faces: &[Face<'a>]) -> Result<Vec<Crop<'a>>> {
        let crops: Vec<_> = faces.par_iter().map(|&face| self.crop(face)).collect();
        let named = |(index, crop): (usize, Result<_, _>)| {
            crop.map_err(|problem| Error::Face { index, problem })
        };
        crops.into_iter().enumerate().map(named).collect()
    }

    fn cut<'a>(&self, face: Face<'a>) -> Result<Crop<'a>, PreprocessError> {
        let (size, landmarks) = (self.geometry.size, face.landmarks());
        let frontal = self.pose.as_ref().zip(landmarks).map(|(pose, known)| pose.fit(known));
        let frontal = frontal.transpose()?;
        let grey = match (face.framing, face.grey) {
            (Framing::Crop { .. }, _) => None,
            (_, Grey::Bytes(view)) => Some(GreyImage::Bytes(self.grey(view, face, frontal)?)),
            (_, Grey::Floats(view)) => Some(GreyImage::Floats(self.grey(view, face, frontal)?)),
        };
        let colour = match (frontal, landmarks) {
            (Some(frontal), _) => colour(face, size, frontal.to_photo()),
            (None, Some(landmarks)) => {
                let to_photo = self.geometry.transform(landmarks.eyes)?.inverse();
                colour(face, size, |point| to_photo.apply(point))
            }
            (None, None) => colour(face, size, rescaling(size, face.size())),
        }?;
        let yaw = frontal.map_or(face.yaw(), |frontal| frontal.yaw());
        Ok(Crop { given: face, grey, colour, yaw })
    }

    fn grey<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        face: Face<'_>,
        frontal: Option<Frontal<'_>>,
    ) -> Result<Image<T>, PreprocessError> {
        match frontal {
            Some(frontal) => frontal.crop(image),
            None => self.geometry.crop(image, face.landmarks().map(|landmarks| landmarks.eyes)),
        }
    }
}

/// The colour of a crop of `size`, whose points `to_photo` takes to the face's grey image.
fn colour(
    face: Face<'_>,
    size: Size,
    to_photo: impl Fn(Point) -> Point,
) -> Result<Option<Image<Rgb>>, PreprocessError> {
    let small = Size::new(size.width.div_ceil(COLOUR_PIXEL), size.height.div_ceil(COLOUR_PIXEL));
    let to_crop = rescaling(small, size);
    reduced_colour(face, small, |point| to_photo(to_crop(point)))
}

/// The face's colour at the points to which `to_grey` takes those of an image of `size`. There is
/// none if the photo is grey, whichever way it was stored.
pub(crate) fn reduced_colour(
    face: Face<'_>,
    size: Size,
    to_grey: impl Fn(Point) -> Point,
) -> Result<Option<Image<Rgb>>, PreprocessError> {
    let Some(colour) = face.colour else { return Ok(None) };
    let to_colour = rescaling(face.size(), colour.size());
    let sampled = sample_colour(
        colour,
        size,
        #[inline(always)]
        |point| to_colour(to_grey(point)),
    )?;
    let chroma = |&[r, g, b]: &Rgb| usize::from(r.max(g).max(b) - r.min(g).min(b));
    let is_coloured =
        sampled.as_slice().iter().map(chroma).sum::<usize>() >= LEAST_CHROMA * size.area();
    Ok(is_coloured.then_some(sampled))
}
