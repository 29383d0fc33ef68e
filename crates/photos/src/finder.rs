use std::fs;
use std::path::Path;

use gaborface::Geometry;
use gaborface_detect::{Detection, Detector, DetectorParams, Photo as Frame};
use gaborface_io::{ImageFile, to_grey};
use gaborface_tensor::Eyes;
use rayon::prelude::*;

use crate::choice::{self, Choice};
use crate::pixels::{Pixels, frame};
use crate::source::Content;
use crate::{Cause, Error, FoundFace, Source, WeightsError};

/// Finds the faces in photos.
#[derive(Debug)]
pub struct Finder {
    detector: Option<Detector>,
    crop: Option<Geometry>,
}

impl Finder {
    /// A finder that searches with `detector`.
    pub fn new(detector: Detector) -> Self {
        Self { detector: Some(detector), crop: None }
    }

    /// A finder with the usual settings, from YuNet's ONNX file.
    pub fn from_weights(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        let path = path.as_ref().to_owned();
        match fs::read(&path).map(|weights| Detector::new(&weights)) {
            Ok(Ok(detector)) => Ok(Self::new(detector)),
            Ok(Err(cause)) => Err(WeightsError::Invalid { path, cause }),
            Err(error) => {
                Err(gaborface_io::Error { path, cause: gaborface_io::Cause::Read(error) }.into())
            }
        }
    }

    /// A finder with no detector. An image without given eyes is taken to be a face crop already.
    pub fn for_crops() -> Self {
        Self { detector: None, crop: None }
    }

    /// Makes portraits large and sharp enough for `crop` too. The built-in recipes do not need this.
    #[must_use]
    pub fn covering(self, crop: Geometry) -> Self {
        Self { crop: Some(crop), ..self }
    }

    /// Every face, largest first. There may be none.
    pub fn faces<'a>(&self, photo: impl Into<Source<'a>>) -> Result<Vec<FoundFace>, Error> {
        self.find(photo.into(), |faces, _| Ok(faces))
    }

    /// The one face that the photo is plainly of: it shows at over twice the area of any other.
    pub fn subject<'a>(&self, photo: impl Into<Source<'a>>) -> Result<FoundFace, Error> {
        Ok(self.find(photo.into(), choice::subject)?.remove(0))
    }

    /// The face nearest to the middle, which is the one that LFW labels.
    pub fn central<'a>(&self, photo: impl Into<Source<'a>>) -> Result<FoundFace, Error> {
        Ok(self.find(photo.into(), choice::central)?.remove(0))
    }

    fn find(&self, source: Source<'_>, choose: Choice) -> Result<Vec<FoundFace>, Error> {
        let detector = self.detector.as_ref().filter(|_| source.eyes.is_none());
        let search = Search { detector, eyes: source.eyes, choose, crop: self.crop };
        let faces = match source.content {
            Content::File(path) => {
                ImageFile::open(path).map_err(Cause::from).and_then(|file| search.file(&file))
            }
            Content::Encoded(file) => search.file(file),
            Content::Grey(grey) => search.pixels(Pixels::grey(grey)),
            Content::Rgb(rgb) => search.pixels(Pixels::colour(to_grey(rgb).view(), rgb)),
        };
        faces.map_err(|cause| Error { path: source.path(), cause })
    }
}

/// What is wanted of one photo.
struct Search<'a> {
    detector: Option<&'a Detector>,
    eyes: Option<Eyes>,
    choose: Choice,
    crop: Option<Geometry>,
}

impl Search<'_> {
    fn pixels(&self, pixels: Pixels<'_>) -> Result<Vec<FoundFace>, Cause> {
        let chosen = self.detect(pixels.searched)?;
        self.cut(pixels, chosen)
    }

    /// Searches a reduced colour copy, while another thread decodes a JPEG's grey.
    fn file(&self, file: &ImageFile) -> Result<Vec<FoundFace>, Cause> {
        if file.is_annotated() {
            return Err(Cause::Annotated);
        }
        let params = self.detector.map_or_else(DetectorParams::default, Detector::params);
        let excess = file.size().area() as f32 / params.search_pixels as f32;
        let mut luma = None;
        let (detections, colour) = rayon::in_place_scope(|scope| {
            if file.is_jpeg() {
                scope.spawn(|_| luma = Some(file.grey()));
            }
            let colour = file.rgb_reduced(excess.sqrt())?;
            Ok::<_, Cause>((self.detect(frame(colour.image.view()))?, colour))
        })?;
        let grey = luma.unwrap_or_else(|| Ok(to_grey(colour.image.view())))?;
        self.cut(Pixels::reduced(grey.view(), &colour), detections)
    }

    fn detect(&self, frame: Frame<'_>) -> Result<Vec<Detection>, Cause> {
        let Some(detector) = self.detector else { return Ok(Vec::new()) };
        (self.choose)(detector.detect(frame)?, frame.size())
    }

    fn cut(&self, pixels: Pixels<'_>, chosen: Vec<Detection>) -> Result<Vec<FoundFace>, Cause> {
        let pixels = pixels.covering(self.crop);
        let Some(detector) = self.detector else { return Ok(vec![pixels.given(self.eyes)?]) };
        chosen.into_par_iter().map(|detection| pixels.detected(detector, detection)).collect()
    }
}
