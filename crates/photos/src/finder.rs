use std::fs;
use std::path::{Path, PathBuf};

use gaborface::Geometry;
use gaborface_detect::{Bounds, Detection, Detector};
use gaborface_io::{ImageFile, to_grey};
use rayon::prelude::*;

use crate::choice::{self, Choice};
use crate::cutout::Note;
use crate::pixels::{Pixels, around};
use crate::search::Search;
use crate::source::Content;
use crate::{Cause, Error, FoundFace, Source, WeightsError, boxes, turned};

/// Finds the faces in photos.
#[derive(Debug)]
pub struct Finder {
    detector: Option<Detector>,
    crop: Option<Geometry>,
    smallest_face: Option<f32>,
}

impl Finder {
    /// A finder that searches with `detector`.
    pub fn new(detector: Detector) -> Self {
        Self { detector: Some(detector), ..Self::for_crops() }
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
        Self { detector: None, crop: None, smallest_face: None }
    }

    /// Makes portraits large and sharp enough for `crop` too. The built-in recipes do not need this.
    #[must_use]
    pub fn covering(self, crop: Geometry) -> Self {
        Self { crop: Some(crop), ..self }
    }

    /// Looks for faces down to about `pixels` wide, and leaves out those that are smaller both ways.
    ///
    /// Without this, a face must be about 18 pixels wide once the photo is shrunk to one megapixel,
    /// so 60 in a 12-megapixel photo. Below that, the time grows as 1 / `pixels`², until at 20 every
    /// pixel is searched.
    #[must_use]
    pub fn smallest_face(self, pixels: u32) -> Self {
        Self { smallest_face: Some(pixels as f32), ..self }
    }

    /// Every face, largest first. There may be none.
    ///
    /// A face that lies on its side or upside down is left out. If most do, by area, the photo is
    /// refused as [`Cause::Turned`], here and by the other searches.
    pub fn faces<'a>(&self, photo: impl Into<Source<'a>>) -> Result<Vec<FoundFace>, Error> {
        self.find(photo.into(), |faces, _| Ok(faces))
    }

    /// The one face that the photo is plainly of: it shows at over twice the area of any other.
    pub fn subject<'a>(&self, photo: impl Into<Source<'a>>) -> Result<FoundFace, Error> {
        Ok(self.find(photo.into(), choice::subject)?.remove(0))
    }

    /// [`subject`](Self::subject) and, if the file is a [`Cutout`](crate::Cutout), the photo and the
    /// box that it was cut from. A cutout's face is not detected again.
    pub fn subject_and_origin<'a>(
        &self,
        photo: impl Into<Source<'a>>,
    ) -> Result<(FoundFace, Option<(PathBuf, Bounds)>), Error> {
        let source = photo.into();
        let Some(note) = source.path().and_then(|path| Note::read(&path)) else {
            return Ok((self.subject(source)?, None));
        };
        let mut face = None;
        if let (Some(landmarks), Some(_), None) = (note.landmarks, &self.detector, source.eyes) {
            face = self.search(source, None, |pixels, _| {
                // An editor may have resized it, and kept the comment.
                let is_unchanged = pixels.searched.size() == note.size;
                is_unchanged
                    .then(|| pixels.cut(around(landmarks.eyes), Some(landmarks)))
                    .transpose()
            })?;
        }
        Ok((face.map_or_else(|| self.subject(source), Ok)?, Some((note.photo, note.bounds))))
    }

    /// The face nearest to the middle, which is the one that LFW labels.
    pub fn central<'a>(&self, photo: impl Into<Source<'a>>) -> Result<FoundFace, Error> {
        Ok(self.find(photo.into(), choice::central)?.remove(0))
    }

    /// The face that `bounds` frames, in pixels of the upright photo.
    ///
    /// The box may be one that [`faces`](Self::faces) gave, which gives that face again, or a looser
    /// one from a user or a photo manager. The face may be of any size. Given eyes are ignored.
    pub fn face_in<'a>(
        &self,
        photo: impl Into<Source<'a>>,
        bounds: Bounds,
    ) -> Result<FoundFace, Error> {
        self.faces_in(photo, &[bounds])?.remove(0)
    }

    /// [`face_in`](Self::face_in) for each of `boxes`, in their order, with one search of the photo.
    ///
    /// The outer error is the photo's, and an inner one is that box's. A face goes to at most one box.
    pub fn faces_in<'a>(
        &self,
        photo: impl Into<Source<'a>>,
        boxes: &[Bounds],
    ) -> Result<Vec<Result<FoundFace, Error>>, Error> {
        let source = photo.into();
        let error = |cause| Error { path: source.path(), cause };
        let detector = self.detector.as_ref().ok_or_else(|| error(Cause::BoxWithoutDetector))?;
        let faces = self.search(source, Some(detector), |pixels, detections| {
            Ok(boxes::faces_in(boxes, pixels, detector, &detections))
        })?;
        Ok(faces.into_iter().map(|face| face.map_err(error)).collect())
    }

    fn find(&self, source: Source<'_>, choose: Choice) -> Result<Vec<FoundFace>, Error> {
        let detector = self.detector.as_ref().filter(|_| source.eyes.is_none());
        self.search(source, detector, |pixels, detections| {
            let Some(detector) = detector else { return Ok(vec![pixels.given(source.eyes)?]) };
            let chosen =
                choose(detections, pixels.searched.size()).map_err(|cause| match cause {
                    Cause::NoFace => turned::why_no_face(pixels.grey, detector),
                    other => other,
                })?;
            chosen.into_par_iter().map(|detection| pixels.detected(detector, detection)).collect()
        })
    }

    /// What `finish` makes of the decoded photo, and of any `detector`'s faces in its searched image.
    fn search<T>(
        &self,
        source: Source<'_>,
        detector: Option<&Detector>,
        finish: impl FnOnce(&Pixels<'_>, Vec<Detection>) -> Result<T, Cause>,
    ) -> Result<T, Error> {
        let search = Search { detector, smallest_face: self.smallest_face };
        let finish =
            |pixels: Pixels<'_>, detections| finish(&pixels.covering(self.crop), detections);
        let found = match source.content {
            Content::File(path) => ImageFile::open(path)
                .map_err(Cause::from)
                .and_then(|file| search.file(&file, finish)),
            Content::Encoded(file) => search.file(file, finish),
            Content::Grey(grey) => search.pixels(Pixels::grey(grey), finish),
            Content::Rgb(rgb) => search.pixels(Pixels::colour(to_grey(rgb).view(), rgb), finish),
        };
        found.map_err(|cause| Error { path: source.path(), cause })
    }
}
