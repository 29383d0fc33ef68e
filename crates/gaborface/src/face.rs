//! What a recogniser is given: an image, with whatever else is known of the face in it.

use gaborface_tensor::{Image, ImageView, Landmarks, Pixel, Point, Size};

use crate::error::FaceProblem;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A borrowed face: grey pixels, and perhaps colour, landmarks and vectors from outside.
///
/// Any image or view of `u8` or `f32` converts into one, and must then be a crop of the recipe's
/// size. With [landmarks](Self::with_landmarks), it may be a whole photo.
#[derive(Debug, Clone, Copy)]
pub struct Face<'a> {
    pub(crate) grey: Grey<'a>,
    pub(crate) colour: Option<ImageView<'a, Rgb>>,
    pub(crate) framing: Framing,
    pub(crate) vectors: &'a [NamedVector],
}

/// Features from another system, which a recipe can name as a feature set.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedVector {
    /// What the recipe calls them.
    pub name: String,
    /// The values.
    pub values: Vec<f32>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Grey<'a> {
    /// Grey levels from 0 to 255.
    Bytes(ImageView<'a, u8>),
    /// Grey levels from 0 upward, on any scale.
    Floats(ImageView<'a, f32>),
}

/// Where in its image the face is.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Framing {
    /// The image is the recipe's crop. The head was turned by `yaw` before any pose normalisation.
    Crop {
        yaw: f32,
    },
    /// The image is a crop of any size.
    Whole,
    Landmarks(Landmarks),
}

impl<'a> Face<'a> {
    /// The face that has these `landmarks` in the image. Without any, the image is a face crop of
    /// any size, to be resized whole.
    pub fn with_landmarks(self, landmarks: Option<Landmarks>) -> Self {
        Self { framing: landmarks.map_or(Framing::Whole, Framing::Landmarks), ..self }
    }

    /// Adds a colour image of the same scene. It may have fewer pixels than the grey one.
    pub fn with_colour(self, colour: ImageView<'a, Rgb>) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// Adds features from outside.
    pub fn with_vectors(self, vectors: &'a [NamedVector]) -> Self {
        Self { vectors, ..self }
    }

    /// The size of the grey image.
    pub fn size(self) -> Size {
        match self.grey {
            Grey::Bytes(view) => view.size(),
            Grey::Floats(view) => view.size(),
        }
    }

    /// The landmarks, if any are known.
    pub fn landmarks(self) -> Option<Landmarks> {
        if let Framing::Landmarks(landmarks) = self.framing { Some(landmarks) } else { None }
    }

    /// A copy of the grey image.
    pub fn to_floats(self) -> Image<f32> {
        match self.grey {
            Grey::Bytes(view) => view.map(f32::from),
            Grey::Floats(view) => view.to_image(),
        }
    }

    /// The same face with other grey pixels.
    pub(crate) fn showing(self, image: impl Into<Face<'a>>) -> Self {
        Self { grey: image.into().grey, ..self }
    }

    /// See [`Frontal::yaw`](gaborface_preprocess::Frontal::yaw).
    pub(crate) fn yaw(self) -> f32 {
        if let Framing::Crop { yaw } = self.framing { yaw } else { 0.0 }
    }

    /// The CRC-32 of the pixels and the vectors.
    pub(crate) fn checksum(self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        let bytes = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|v| v.to_le_bytes()));
        match self.grey {
            Grey::Bytes(view) => view.runs().for_each(|run| sum.update(run)),
            Grey::Floats(view) => view.runs().for_each(|run| sum.update(&bytes(run))),
        }
        self.colour
            .iter()
            .flat_map(|view| view.runs())
            .for_each(|run| sum.update(run.as_flattened()));
        self.vectors.iter().for_each(|vector| sum.update(&bytes(&vector.values)));
        sum.finalize()
    }

    /// Checks that the face has this size and shows something.
    pub(crate) fn check(self, size: Size) -> Result<(), FaceProblem> {
        match self.grey {
            Grey::Bytes(view) => check(view, size),
            Grey::Floats(view) => check(view, size),
        }
    }

    fn of(grey: Grey<'a>) -> Self {
        Self { grey, colour: None, framing: Framing::Crop { yaw: 0.0 }, vectors: &[] }
    }
}

/// The map between the points of two images that show one scene.
pub(crate) fn rescaling(from: Size, to: Size) -> impl Fn(Point) -> Point {
    let across = to.width as f32 / from.width as f32;
    let down = to.height as f32 / from.height as f32;
    move |Point { x, y }| Point::new((x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5)
}

fn check<T: Pixel>(view: ImageView<'_, T>, size: Size) -> Result<(), FaceProblem> {
    if view.size() != size {
        Err(FaceProblem::Size { expected: size, found: view.size() })
    } else if !view.is_finite() {
        Err(FaceProblem::NotFinite)
    } else if view.is_flat() {
        Err(FaceProblem::Flat)
    } else {
        Ok(())
    }
}

impl<'a> From<ImageView<'a, u8>> for Face<'a> {
    fn from(view: ImageView<'a, u8>) -> Self {
        Self::of(Grey::Bytes(view))
    }
}

impl<'a> From<ImageView<'a, f32>> for Face<'a> {
    fn from(view: ImageView<'a, f32>) -> Self {
        Self::of(Grey::Floats(view))
    }
}

impl<'a, T: Pixel> From<&'a Image<T>> for Face<'a>
where
    Self: From<ImageView<'a, T>>,
{
    fn from(image: &'a Image<T>) -> Self {
        image.view().into()
    }
}

impl<'a> From<&Face<'a>> for Face<'a> {
    fn from(face: &Face<'a>) -> Self {
        *face
    }
}
