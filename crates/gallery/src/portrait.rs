use gaborface::{Eyes, FaceProblem, Geometry, Image, ImageView, Point, Recipe, Size};
use gaborface_preprocess::{Similarity, align, resize, warp};

use crate::Refusal;

/// A frame that holds every built-in recipe's crop with room to spare, at the finest of their
/// scales.
const FRAME: Geometry = Geometry { size: Size::new(180, 220), eye_distance: 64.0, eye_row: 96.0 };

/// A ready-made crop is kept as it is, up to this size.
const LARGEST_CROP: Size = Size::new(192, 240);

/// A ready-made crop with a shorter side is refused.
pub(crate) const SMALLEST_SIDE: usize = 16;

/// The view in which pictures are compared for being copies, whatever the model.
const STANDARD_VIEW: Geometry =
    Geometry { size: Size::new(96, 120), eye_distance: 38.0, eye_row: 52.0 };

/// The part of a photo that shows one face: all that is kept of it, and enough for any built-in
/// recipe.
///
/// It is not turned, and is shrunk only if the eyes are more than 64 pixels apart, so a recipe's
/// crop of it is as sharp as one of the photo.
#[derive(Debug, Clone, PartialEq)]
pub struct Portrait {
    pub(crate) image: Image<u8>,
    pub(crate) eyes: Option<Eyes>,
}

impl Portrait {
    /// Cuts out the face with these `eyes`. Without eyes, `photo` is taken to be a face crop
    /// already, and is used whole. A blank face is refused, and so is a crop under 16 pixels a
    /// side.
    pub fn new(photo: ImageView<'_, u8>, eyes: Option<Eyes>) -> Result<Self, Refusal> {
        let portrait = match eyes {
            Some(eyes) => Self::around(photo, eyes)?,
            None if photo.size().width.min(photo.size().height) < SMALLEST_SIDE => {
                return Err(Refusal::TooSmall(photo.size()));
            }
            None => {
                let width = photo.size().width.min(LARGEST_CROP.width);
                let height = photo.size().height.min(LARGEST_CROP.height);
                Self { image: resize(photo, Size::new(width, height))?, eyes: None }
            }
        };
        if portrait.standard_view()?.view().is_flat() {
            return Err(Refusal::Face(FaceProblem::Flat));
        }
        Ok(portrait)
    }

    /// The upright box around `FRAME`, on whole pixels so that nothing is interpolated at scale 1.
    fn around(photo: ImageView<'_, u8>, eyes: Eyes) -> Result<Self, Refusal> {
        let scale = (FRAME.eye_distance / eyes.distance()).min(1.0);
        let shrunk = eyes.map(|eye| Point::new(eye.x * scale, eye.y * scale));
        let from_frame = Similarity::from_eyes(FRAME.eyes(), shrunk)?;
        let (width, height) = (FRAME.size.width as f32, FRAME.size.height as f32);
        let corners = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)]
            .map(|(x, y)| from_frame.apply(Point::new(x, y)));
        let span = |values: [f32; 4]| {
            let start = values.into_iter().fold(f32::INFINITY, f32::min).floor();
            (start, (values.into_iter().fold(start, f32::max) - start).ceil() as usize + 1)
        };
        let ((left, width), (top, height)) =
            (span(corners.map(|corner| corner.x)), span(corners.map(|corner| corner.y)));
        let window = Similarity::new(scale, 0.0, Point::new(-left, -top))?;
        let image = warp(photo, &window, Size::new(width, height))?;
        Ok(Self { image, eyes: Some(eyes.map(|eye| window.apply(eye))) })
    }

    /// The face as `recipe` takes it.
    pub fn crop(&self, recipe: &Recipe) -> Result<Image<u8>, Refusal> {
        let crop = recipe.crop_face(self.image.view(), self.eyes)?;
        recipe.check_face(&crop).map_err(Refusal::Face)?;
        Ok(crop)
    }

    pub(crate) fn standard_view(&self) -> Result<Image<u8>, Refusal> {
        Ok(match self.eyes {
            Some(eyes) => align(self.image.view(), eyes, &STANDARD_VIEW)?,
            None => resize(self.image.view(), STANDARD_VIEW.size)?,
        })
    }
}
