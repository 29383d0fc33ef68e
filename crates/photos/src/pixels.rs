//! Cutting faces out of a decoded photo.

use gaborface::{Face, Geometry, Portrait};
use gaborface_detect::{Bounds, Detection, Detector, Photo as Frame};
use gaborface_io::{Reduced, Rgb};
use gaborface_tensor::{Eyes, ImageView, Landmarks, Point, Size};

use crate::turned::upright;
use crate::{Cause, FoundFace};

/// Eyes closer than this in a reduced copy are refined in the full-size photo.
const SHARP_EYE_DISTANCE: f32 = 40.0;

pub(crate) struct Pixels<'a> {
    /// At full size.
    pub grey: ImageView<'a, u8>,
    /// Perhaps reduced. A portrait leaves it out if the face is grey.
    colour: Option<ImageView<'a, Rgb>>,
    /// What the detector searches.
    pub searched: Frame<'a>,
    /// Where that lies in the photo, if it is smaller.
    reduced: Option<&'a Reduced<Rgb>>,
    /// A crop that portraits must cover.
    crop: Option<Geometry>,
}

pub(crate) fn frame(colour: ImageView<'_, Rgb>) -> Frame<'_> {
    let (pixels, stride) = colour.raw_parts().expect("only grey rows are lent one by one");
    Frame::rgb_with_stride(pixels.as_flattened(), colour.size(), 3 * stride)
        .expect("a view's pixels fill it")
}

impl<'a> Pixels<'a> {
    pub fn grey(grey: ImageView<'a, u8>) -> Self {
        Self { grey, colour: None, searched: Frame::grey(grey), reduced: None, crop: None }
    }

    pub fn colour(grey: ImageView<'a, u8>, colour: ImageView<'a, Rgb>) -> Self {
        Self { colour: Some(colour), searched: frame(colour), ..Self::grey(grey) }
    }

    pub fn reduced(grey: ImageView<'a, u8>, colour: &'a Reduced<Rgb>) -> Self {
        let reduced = Some(colour).filter(|colour| colour.factor > 1);
        Self { reduced, ..Self::colour(grey, colour.image.view()) }
    }

    pub fn covering(self, crop: Option<Geometry>) -> Self {
        Self { crop, ..self }
    }

    /// The face with these `eyes` or, without any, the whole image as a ready-made crop.
    pub fn given(&self, eyes: Option<Eyes>) -> Result<FoundFace, Cause> {
        let size @ Size { width, height } = self.grey.size();
        let (width, height) = (width as f32, height as f32);
        let Some(eyes) = eyes else {
            return self.cut(Bounds { x: 0.0, y: 0.0, width, height }, None);
        };
        // The detector places the eyes of a face that the frame cuts, too.
        let margin = eyes.distance().min(width.max(height) / 2.0);
        let reach = Bounds::from([-margin, -margin, width + 2.0 * margin, height + 2.0 * margin]);
        if !(reach.contains(eyes.left()) && reach.contains(eyes.right())) {
            return Err(Cause::EyeOutside(size));
        }
        self.cut(around(eyes), Some(eyes.into()))
    }

    /// The face of a `detection` in the searched image.
    pub fn detected(&self, detector: &Detector, detection: Detection) -> Result<FoundFace, Cause> {
        let Some(reduced) = self.reduced else {
            return self
                .cut(detection.bounds, Some(detector.landmarks(self.searched, &detection)?));
        };
        let full = self.in_photo(detection);
        let [left, right, ..] = detection.points;
        if left.distance(right) < SHARP_EYE_DISTANCE {
            return self.detected_at_full_size(detector, full);
        }
        let landmarks = detector.landmarks(self.searched, &detection)?;
        self.cut(full.bounds, Some(landmarks.map(|point| reduced.to_full(point))))
    }

    /// The face of a `detection` in the photo itself.
    pub fn detected_at_full_size(
        &self,
        detector: &Detector,
        detection: Detection,
    ) -> Result<FoundFace, Cause> {
        self.cut(detection.bounds, Some(detector.landmarks(Frame::grey(self.grey), &detection)?))
    }

    /// Where a `detection` in the searched image lies in the photo.
    pub fn in_photo(&self, detection: Detection) -> Detection {
        self.reduced.map_or(detection, |small| {
            moved(detection, small.factor as f32, |point| small.to_full(point))
        })
    }

    /// The faces in and around `bounds`, which may be too small for a search of the whole photo.
    pub fn detect_around(
        &self,
        detector: &Detector,
        bounds: Bounds,
    ) -> Result<Vec<Detection>, Cause> {
        let span = |start: f32, length: f32, limit: usize| {
            let clamped = |at: f32| (at as usize).min(limit);
            clamped(start - length / 2.0)..clamped(start + 1.5 * length)
        };
        let across = span(bounds.x, bounds.width, self.grey.size().width);
        let down = span(bounds.y, bounds.height, self.grey.size().height);
        let part = self.grey.crop(across.start, down.start, Size::new(across.len(), down.len()));
        let Some(part) = part.ok().filter(|part| !part.size().is_empty()) else {
            return Ok(Vec::new());
        };
        let shift = |Point { x, y }| Point::new(x + across.start as f32, y + down.start as f32);
        let part = Frame::grey(part);
        let found = upright(detector.detect(part)?, detector, part)?;
        Ok(found.into_iter().map(|detection| moved(detection, 1.0, shift)).collect())
    }

    pub fn cut(&self, bounds: Bounds, landmarks: Option<Landmarks>) -> Result<FoundFace, Cause> {
        let face = Face::from(self.grey).with_landmarks(landmarks);
        let face = self.colour.map_or(face, |colour| face.with_colour(colour));
        let portrait = match self.crop {
            Some(crop) => Portrait::covering(face, &crop)?,
            None => Portrait::of(face)?,
        };
        Ok(FoundFace { portrait, bounds, landmarks })
    }
}

/// A `detection` after a `map` that shifts it and enlarges it by `factor`.
fn moved(detection: Detection, factor: f32, map: impl Fn(Point) -> Point) -> Detection {
    let Bounds { x, y, width, height } = detection.bounds;
    let Point { x, y } = map(Point::new(x, y));
    let bounds = Bounds { x, y, width: width * factor, height: height * factor };
    Detection { bounds, points: detection.points.map(map), ..detection }
}

/// About the box that the detector would give.
pub(crate) fn around(eyes: Eyes) -> Bounds {
    let (left, right, unit) = (eyes.left(), eyes.right(), eyes.distance());
    let (x, y) = (left.x.midpoint(right.x), left.y.midpoint(right.y));
    Bounds { x: x - 1.1 * unit, y: y - 1.1 * unit, width: 2.2 * unit, height: 2.9 * unit }
}
