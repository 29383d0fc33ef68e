//! Decoding a photo at no more than the size that the detector needs, and searching it.

use gaborface_detect::{Detection, Detector, DetectorParams, Photo as Frame};
use gaborface_io::{ImageFile, to_grey};

use crate::Cause;
use crate::pixels::{Pixels, frame};
use crate::turned::upright;

pub(crate) struct Search<'a> {
    pub detector: Option<&'a Detector>,
    /// In pixels of the photo.
    pub smallest_face: Option<f32>,
}

impl Search<'_> {
    pub fn pixels<T>(
        &self,
        pixels: Pixels<'_>,
        finish: impl FnOnce(Pixels<'_>, Vec<Detection>) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let detections = self.detect(pixels.searched, 1)?;
        finish(pixels, detections)
    }

    /// Searches a reduced colour copy, while another thread decodes a JPEG's grey.
    pub fn file<T>(
        &self,
        file: &ImageFile,
        finish: impl FnOnce(Pixels<'_>, Vec<Detection>) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        if file.is_annotated() {
            return Err(Cause::Annotated);
        }
        let params = self.detector.map_or_else(DetectorParams::default, Detector::params);
        let excess = file.size().area() as f32 / params.search_pixels as f32;
        let reduction = self.smallest_face.map_or(f32::INFINITY, Detector::reduction_for);
        let mut luma = None;
        let (detections, colour) = rayon::in_place_scope(|scope| {
            if file.is_jpeg() {
                scope.spawn(|_| luma = Some(file.grey()));
            }
            let colour = file.rgb_reduced(excess.sqrt().min(reduction))?;
            Ok::<_, Cause>((self.detect(frame(colour.image.view()), colour.factor)?, colour))
        })?;
        let grey = luma.unwrap_or_else(|| Ok(to_grey(colour.image.view())))?;
        finish(Pixels::reduced(grey.view(), &colour), detections)
    }

    /// The faces in a `frame` that is `factor` times smaller than the photo.
    fn detect(&self, frame: Frame<'_>, factor: usize) -> Result<Vec<Detection>, Cause> {
        let Some(detector) = self.detector else { return Ok(Vec::new()) };
        let smallest = self.smallest_face.map(|width| width / factor as f32);
        let mut faces = detector.detect_down_to(frame, smallest.unwrap_or(f32::INFINITY))?;
        faces.retain(|face| face.bounds.width.max(face.bounds.height) >= smallest.unwrap_or(0.0));
        upright(faces, detector, frame)
    }
}
