use std::fmt;

use gaborface_tensor::{Eyes, Landmarks};

use crate::network::Network;
use crate::{DetectError, Detection, Photo, RefinedDetection, Turn, refine, scan, turn};

/// The network hardly ever misses a face that it sees this many pixels across.
const SURE_WIDTH: f32 = 20.0;

/// Settings of a [`Detector`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DetectorParams {
    /// Less confident faces are left out. From 0.1 to 1.
    pub least_confidence: f32,
    /// A larger photo is shrunk to this many pixels, at which a face must still be about 18 across.
    /// Time and memory follow it. From 4,096 to 16 million.
    pub search_pixels: usize,
}

impl Default for DetectorParams {
    fn default() -> Self {
        Self { least_confidence: 0.7, search_pixels: 1_000_000 }
    }
}

impl DetectorParams {
    /// A detector with these settings, from the bytes of YuNet's ONNX file: OpenCV's
    /// `face_detection_yunet_2023mar.onnx`, or the authors' export with free sides.
    pub fn load(self, weights: &[u8]) -> Result<Detector, DetectError> {
        if !(0.1..=1.0).contains(&self.least_confidence) {
            return Err(DetectError::Setting {
                name: "least_confidence",
                allowed: "from 0.1 to 1",
            });
        }
        if !(4096..=16_000_000).contains(&self.search_pixels) {
            return Err(DetectError::Setting {
                name: "search_pixels",
                allowed: "from 4096 to 16000000",
            });
        }
        Ok(Detector { network: Network::load(weights)?, params: self })
    }
}

/// Finds faces and their eyes.
///
/// Threads can share one. Each call uses one core.
pub struct Detector {
    network: Network,
    params: DetectorParams,
}

impl Detector {
    /// A detector with the default settings: see [`DetectorParams::load`].
    pub fn new(weights: &[u8]) -> Result<Self, DetectError> {
        DetectorParams::default().load(weights)
    }

    /// Its settings.
    pub fn params(&self) -> DetectorParams {
        self.params
    }

    /// Every face with its refined eyes, largest first.
    pub fn faces(&self, photo: Photo<'_>) -> Result<Vec<RefinedDetection>, DetectError> {
        let face =
            |detection| Ok(RefinedDetection { eyes: self.refine(photo, &detection)?, detection });
        self.detect(photo)?.into_iter().map(face).collect()
    }

    /// Every face, largest first, not yet refined.
    pub fn detect(&self, photo: Photo<'_>) -> Result<Vec<Detection>, DetectError> {
        self.detect_down_to(photo, f32::INFINITY)
    }

    /// [`detect`](Self::detect), searching finely enough for faces `width` pixels across if the
    /// settings do not. The time grows with the photo's area over the square of `width`.
    pub fn detect_down_to(
        &self,
        photo: Photo<'_>,
        width: f32,
    ) -> Result<Vec<Detection>, DetectError> {
        let usual = scan::scale_within(photo.size(), self.params.search_pixels);
        let scale = usual.min(Self::reduction_for(width));
        Ok(scan::scan(&self.network, not_empty(photo)?, scale, self.params.least_confidence))
    }

    /// How many times smaller a photo may be made before faces `width` pixels across are missed.
    pub fn reduction_for(width: f32) -> f32 {
        (width / SURE_WIDTH).max(1.0)
    }

    /// How the photo must be turned, if this face of it lies on its side or upside down.
    pub fn turn(
        &self,
        photo: Photo<'_>,
        detection: &Detection,
    ) -> Result<Option<Turn>, DetectError> {
        if !<[f32; 4]>::from(detection.bounds).iter().all(|value| value.abs() < 1e9) {
            return Err(DetectError::Setting { name: "bounds", allowed: "a box in the photo" });
        }
        Ok(turn::needed(&self.network, not_empty(photo)?, detection))
    }

    /// The eyes to align a face of this photo by. The time taken hardly depends on the face's size.
    ///
    /// They are the pupils of an average face fitted to the eyes and the corners of the mouth. If
    /// the face is not seen again in close-up, that fit is to the detection's own points.
    pub fn refine(&self, photo: Photo<'_>, detection: &Detection) -> Result<Eyes, DetectError> {
        Ok(self.landmarks(photo, detection)?.eyes)
    }

    /// The [refined](Self::refine) eyes, with the five points that they were fitted to.
    pub fn landmarks(
        &self,
        photo: Photo<'_>,
        detection: &Detection,
    ) -> Result<Landmarks, DetectError> {
        if !detection.points.iter().all(|point| point.x.abs() < 1e9 && point.y.abs() < 1e9) {
            return Err(DetectError::Setting { name: "points", allowed: "positions in the photo" });
        }
        Ok(refine::refine(&self.network, not_empty(photo)?, detection.points))
    }
}

fn not_empty(photo: Photo<'_>) -> Result<Photo<'_>, DetectError> {
    if photo.size().is_empty() { Err(DetectError::EmptyPhoto) } else { Ok(photo) }
}

impl fmt::Debug for Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detector").field("params", &self.params).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_files_and_absurd_settings_are_refused() {
        for bytes in [&b""[..], b"<html>Not found</html>", &[8; 500]] {
            assert!(matches!(Detector::new(bytes), Err(DetectError::Weights { .. })));
        }
        for (least_confidence, search_pixels) in [(f32::NAN, 10_000), (0.5, 0), (0.5, usize::MAX)] {
            let refusal = DetectorParams { least_confidence, search_pixels }.load(&[]);
            assert!(matches!(refusal, Err(DetectError::Setting { .. })));
        }
    }
}
