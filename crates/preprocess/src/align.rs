//! Crops with the eyes at fixed places.

use gaborface_tensor::{Eyes, Image, ImageView, Pixel, Point, Size};

use crate::error::{check_setting, check_size};
use crate::{PreprocessError, Similarity, resize, warp};

/// The size of a face crop, and where the eyes lie in it: level, and centred from side to side.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Geometry {
    /// The crop's size.
    pub size: Size,
    /// Pixels between the eyes.
    pub eye_distance: f32,
    /// The row on which the eyes lie.
    pub eye_row: f32,
}

gaborface_tensor::setters!(Geometry {
    with_size(size: Size),
    with_eye_distance(eye_distance: f32),
    with_eye_row(eye_row: f32),
});

impl Geometry {
    /// 128×128, with the eyes 64 pixels apart on row 38. This is the default.
    pub const SQUARE: Self = Self { size: Size::new(128, 128), eye_distance: 64.0, eye_row: 38.0 };

    /// 128×160, with the eyes 64 pixels apart on row 60.
    pub const TALL: Self = Self { size: Size::new(128, 160), eye_distance: 64.0, eye_row: 60.0 };

    /// A crop of `size`, with the eyes `eye_distance` apart on `eye_row`.
    pub const fn new(size: Size, eye_distance: f32, eye_row: f32) -> Self {
        Self { size, eye_distance, eye_row }
    }

    /// Where the eyes land in the crop.
    pub fn eyes(&self) -> Eyes {
        let middle = (self.size.width as f32 - 1.0) / 2.0;
        let eye = |side: f32| Point::new(middle + side * self.eye_distance / 2.0, self.eye_row);
        Eyes::new(eye(-1.0), eye(1.0))
    }

    /// The transform from an image with these `eyes` to the crop.
    pub fn transform(&self, eyes: Eyes) -> Result<Similarity, PreprocessError> {
        self.validate()?;
        // This also catches eyes given as fractions of the image's size.
        if eyes.distance() < 1.0 {
            return Err(PreprocessError::CoincidentPoints);
        }
        Similarity::from_eyes(eyes, self.eyes())
    }

    /// Cuts this crop from `image` by its `eyes`. Without eyes the image is taken to be a face crop
    /// already, and is resized whole.
    pub fn crop<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        eyes: Option<Eyes>,
    ) -> Result<Image<T>, PreprocessError> {
        match eyes {
            Some(eyes) => align(image, eyes, self),
            None => resize(image, self.size),
        }
    }

    /// Checks that the size is usable and that the eyes lie within it.
    pub fn validate(&self) -> Result<(), PreprocessError> {
        check_size(self.size, 2)?;
        check_setting("eye_distance", self.eye_distance, 1.0..=self.size.width as f32)?;
        check_setting("eye_row", self.eye_row, 0.0..=self.size.height as f32 - 1.0)
    }
}

impl Default for Geometry {
    fn default() -> Self {
        Self::SQUARE
    }
}

/// Cuts out the face whose `eyes` are given in the coordinates of `image`.
///
/// The crop may reach outside the image, whose edges are then repeated. Eyes that are less than a
/// pixel apart, are not finite, or put the whole crop outside the image are errors.
pub fn align<T: Pixel>(
    image: ImageView<'_, T>,
    eyes: Eyes,
    geometry: &Geometry,
) -> Result<Image<T>, PreprocessError> {
    warp(image, &geometry.transform(eyes)?, geometry.size)
}
