//! The part of a photo that shows one face.

use gaborface_preprocess::{Geometry, Similarity, resize, warp};
use gaborface_tensor::{Eyes, Image, ImageView, Landmarks, Pixel, Point, Size};

use crate::crop::reduced_colour;
use crate::error::{FaceProblem, Refusal};
use crate::face::{Face, Grey, NamedVector, Rgb, rescaling};
use crate::limits::SHORTEST_SIDE;
use crate::recipe::Recipe;

/// A frame that holds every built-in recipe's crop with room to spare, at the finest of their
/// scales.
const FRAME: Geometry = Geometry::new(Size::new(180, 220), 64.0, 96.0);

/// A ready-made crop is kept as it is, up to this size.
const LARGEST_CROP: Size = Size::new(192, 240);

/// Faces are taller than wide, so a landscape image any wider than this is a whole photo. Used whole,
/// it would be matched by its backdrop.
const WIDEST_LANDSCAPE: usize = 128;

/// Colour is kept with this many pixels along the shorter side.
const COLOUR_SIDE: usize = 48;

/// The view in which pictures are compared for being copies, whatever the model.
pub(crate) const STANDARD_VIEW: Geometry = Geometry::new(Size::new(96, 120), 38.0, 52.0);

/// The part of a photo that shows one face: all that is kept of it, and enough for any built-in
/// recipe. A reference to it converts into a [`Face`].
///
/// It is not turned, and is shrunk only if the eyes are more than 64 pixels apart, so a recipe's
/// crop of it is as sharp as one of the photo.
#[derive(Debug, Clone, PartialEq)]
pub struct Portrait(PortraitParts);

/// What a [`Portrait`] holds, for storage.
#[derive(Debug, Clone, PartialEq)]
pub struct PortraitParts {
    /// The cut-out.
    pub grey: Image<u8>,
    /// The same in fewer pixels, unless the photo was grey.
    pub colour: Option<Image<Rgb>>,
    /// In the pixels of `grey`. A ready-made crop has none.
    pub landmarks: Option<Landmarks>,
    /// Features from outside.
    pub vectors: Vec<NamedVector>,
}

impl Portrait {
    /// Cuts out the face with these `eyes` from a grey photo. Without eyes, `photo` is taken to be a
    /// face crop already, and is used whole.
    pub fn new(photo: ImageView<'_, u8>, eyes: Option<Eyes>) -> Result<Self, Refusal> {
        Self::of(Face::from(photo).with_landmarks(eyes.map(Landmarks::from)))
    }

    /// Cuts out `face` with its colour, landmarks and vectors. A blank face is refused, and so is a
    /// crop that is under 16 pixels a side or has the shape of a landscape photo.
    pub fn of(face: Face<'_>) -> Result<Self, Refusal> {
        Self::covering(face, &FRAME)
    }

    /// [`of`](Self::of), but large and sharp enough for `crop` too.
    pub fn covering(face: Face<'_>, crop: &Geometry) -> Result<Self, Refusal> {
        let (grey, window) = match face.grey {
            Grey::Bytes(photo) => cut_out(photo, face.landmarks(), crop)?,
            Grey::Floats(photo) => {
                let (grey, window) = cut_out(photo, face.landmarks(), crop)?;
                (grey.view().map(u8::from_f32), window)
            }
        };
        let Size { width, height } = grey.size();
        let shorter = width.min(height).max(COLOUR_SIDE);
        let shrink = |side: usize| (side * COLOUR_SIDE).div_ceil(shorter);
        let small = Size::new(shrink(width), shrink(height));
        let colour = match window {
            Some(window) => {
                let (to_grey, to_photo) = (rescaling(small, grey.size()), window.inverse());
                reduced_colour(face, small, |point| to_photo.apply(to_grey(point)))
            }
            None => reduced_colour(face, small, rescaling(small, face.size())),
        }?;
        let landmarks = face.landmarks().zip(window);
        let landmarks = landmarks.map(|(known, window)| known.map(|point| window.apply(point)));
        let portrait =
            Self(PortraitParts { grey, colour, landmarks, vectors: face.vectors.into() });
        if portrait.standard_view()?.view().is_flat() {
            return Err(FaceProblem::Flat.into());
        }
        Ok(portrait)
    }

    /// What it holds.
    pub fn parts(&self) -> &PortraitParts {
        &self.0
    }

    /// The eyes in the cut-out, unless it is a ready-made crop.
    pub fn eyes(&self) -> Option<Eyes> {
        self.0.landmarks.map(|landmarks| landmarks.eyes)
    }

    /// Whether all of `crop` lies within the cut-out.
    pub fn covers(&self, crop: &Geometry) -> bool {
        let Size { width, height } = self.0.grey.size();
        let is_inside = |Point { x, y }| {
            (-1.0..=width as f32).contains(&x) && (-1.0..=height as f32).contains(&y)
        };
        let covers = |eyes| corners(crop, eyes).is_ok_and(|all| all.into_iter().all(is_inside));
        self.eyes().is_none_or(covers)
    }

    /// The grey pixels that `recipe` takes. A model also uses the colour, so give it the portrait.
    pub fn crop(&self, recipe: &Recipe) -> Result<Image<u8>, Refusal> {
        Ok(recipe.crop(self)?.to_image())
    }

    pub(crate) fn standard_view(&self) -> Result<Image<u8>, Refusal> {
        Ok(STANDARD_VIEW.crop(self.0.grey.view(), self.eyes())?)
    }
}

impl From<PortraitParts> for Portrait {
    fn from(parts: PortraitParts) -> Self {
        Self(parts)
    }
}

impl<'a> From<&'a Portrait> for Face<'a> {
    fn from(Portrait(parts): &'a Portrait) -> Self {
        let colour = parts.colour.as_ref().map(Image::view);
        let face = Face { colour, ..Face::from(&parts.grey) };
        face.with_landmarks(parts.landmarks).with_vectors(&parts.vectors)
    }
}

/// The upright box around `FRAME` and `crop`, on whole pixels so that nothing is interpolated at
/// scale 1, and the transform into it. Without landmarks, the whole photo.
fn cut_out<T: Pixel>(
    photo: ImageView<'_, T>,
    landmarks: Option<Landmarks>,
    crop: &Geometry,
) -> Result<(Image<T>, Option<Similarity>), Refusal> {
    let Some(Landmarks { eyes, .. }) = landmarks else {
        let Size { width, height } = photo.size();
        if width.min(height) < SHORTEST_SIDE {
            return Err(Refusal::TooSmall(photo.size()));
        }
        if width > WIDEST_LANDSCAPE && is_landscape(photo.size()) && !is_landscape(crop.size) {
            return Err(Refusal::NotACrop(photo.size()));
        }
        let width = width.min(LARGEST_CROP.width.max(crop.size.width));
        let height = height.min(LARGEST_CROP.height.max(crop.size.height));
        return Ok((resize(photo, Size::new(width, height))?, None));
    };
    let scale = (FRAME.eye_distance.max(crop.eye_distance) / eyes.distance()).min(1.0);
    let shrunk = eyes.map(|eye| Point::new(eye.x * scale, eye.y * scale));
    let corners = [corners(&FRAME, shrunk)?, corners(crop, shrunk)?];
    let span = |along: fn(&Point) -> f32| {
        let values = || corners.as_flattened().iter().map(along);
        let start = values().fold(f32::INFINITY, f32::min).floor();
        (start, (values().fold(start, f32::max) - start).ceil() as usize + 1)
    };
    let ((left, width), (top, height)) = (span(|corner| corner.x), span(|corner| corner.y));
    let window = Similarity::new(scale, 0.0, Point::new(-left, -top))?;
    Ok((warp(photo, &window, Size::new(width, height))?, Some(window)))
}

fn is_landscape(size: Size) -> bool {
    4 * size.width >= 5 * size.height
}

/// Where the corners of `crop` lie in an image with these `eyes`.
fn corners(crop: &Geometry, eyes: Eyes) -> Result<[Point; 4], Refusal> {
    let from_crop = crop.transform(eyes)?.inverse();
    let (width, height) = (crop.size.width as f32, crop.size.height as f32);
    let corners = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)];
    Ok(corners.map(|(x, y)| from_crop.apply(Point::new(x, y))))
}
