//! A face that has been found.

use std::path::PathBuf;
use std::sync::Arc;

use gaborface::{Eyes, Image, Landmarks, Point, PortraitParts, Rgb, Size};
use gaborface_photos::{Bounds, FoundFace};
use pyo3::prelude::*;

use crate::errors::Result;
use crate::stored;

pub type Position = (f32, f32);

pub fn eyes_at((first, second): (Position, Position)) -> Eyes {
    Eyes::new(Point::new(first.0, first.1), Point::new(second.0, second.1))
}

pub fn positions(eyes: Eyes) -> (Position, Position) {
    ((eyes.left().x, eyes.left().y), (eyes.right().x, eyes.right().y))
}

#[pyclass(frozen, from_py_object, module = "gaborface._core")]
#[derive(Clone)]
pub struct Face {
    pub found: Arc<FoundFace>,
    /// Where it was cut from, if its file is one that `cluster` wrote.
    pub origin: Option<(PathBuf, Bounds)>,
}

impl From<FoundFace> for Face {
    fn from(found: FoundFace) -> Self {
        Self { found: found.into(), origin: None }
    }
}

type PickledLandmarks = Option<((Position, Position), Option<[Point; 5]>)>;
type PickledImage<T> = (Vec<T>, Size);
/// The box; the landmarks in the photo and in the portrait; the grey and the colour portrait.
type Pickled = ([f32; 4], [PickledLandmarks; 2], PickledImage<u8>, Option<PickledImage<Rgb>>);

fn pickled<T: Copy>(image: &Image<T>) -> PickledImage<T> {
    (image.as_slice().to_vec(), image.size())
}

#[pymethods]
impl Face {
    #[new]
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let ([x, y, width, height], landmarks, grey, colour): Pickled = stored::from_bytes(bytes)?;
        let [landmarks, in_portrait] = landmarks
            .map(|known| known.map(|(eyes, points)| Landmarks { eyes: eyes_at(eyes), points }));
        let parts = PortraitParts {
            grey: Image::new(grey.0, grey.1)?,
            colour: colour.map(|(pixels, size)| Image::new(pixels, size)).transpose()?,
            landmarks: in_portrait,
            vectors: Vec::new(),
        };
        let bounds = Bounds { x, y, width, height };
        Ok(FoundFace { portrait: parts.into(), bounds, landmarks }.into())
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        let parts = self.found.portrait.parts();
        let landmarks = [self.found.landmarks, parts.landmarks]
            .map(|known| known.map(|Landmarks { eyes, points }| (positions(eyes), points)));
        let (grey, colour) = (pickled(&parts.grey), parts.colour.as_ref().map(pickled));
        let all: Pickled = (self.bounds().into(), landmarks, grey, colour);
        (stored::to_bytes(&all),)
    }

    fn bounds(&self) -> (f32, f32, f32, f32) {
        let Bounds { x, y, width, height } = self.found.bounds;
        (x, y, width, height)
    }

    fn eyes(&self) -> Option<(Position, Position)> {
        self.found.eyes().map(positions)
    }

    fn points(&self) -> Option<[Position; 5]> {
        Some(self.found.landmarks?.points?.map(|Point { x, y }| (x, y)))
    }

    /// Whether all of a recipe's `crop` was cut out of the photo.
    fn covers(&self, crop: &str) -> Result<bool> {
        Ok(self.found.portrait.covers(&stored::settings(crop)?))
    }

    /// The portrait as a JPEG file.
    fn jpeg(&self) -> Result<Vec<u8>> {
        let PortraitParts { grey, colour, .. } = self.found.portrait.parts();
        let image = colour.clone().unwrap_or_else(|| grey.view().map(|level| [level; 3]));
        Ok(gaborface_io::encode_rgb("face.jpg", image.view())?)
    }
}
