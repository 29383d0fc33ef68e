//! Cutting faces out of a decoded photo.

use gaborface::{Face, Geometry, Portrait};
use gaborface_detect::{Bounds, Detection, Detector, Photo as Frame};
use gaborface_io::{Reduced, Rgb};
use gaborface_tensor::{Eyes, ImageView, Landmarks, Point, Size};

use crate::{Cause, FoundFace};

/// Eyes closer than this in a reduced copy are refined in the full-size photo.
const SHARP_EYE_DISTANCE: f32 = 40.0;

pub(crate) struct Pixels<'a> {
    /// At full size.
    grey: ImageView<'a, u8>,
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
        let is_inside = |Point { x, y }| (0.0..=width).contains(&x) && (0.0..=height).contains(&y);
        if !(is_inside(eyes.left()) && is_inside(eyes.right())) {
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
        let full = enlarged(detection, reduced);
        let [left, right, ..] = detection.points;
        let landmarks = if left.distance(right) >= SHARP_EYE_DISTANCE {
            detector.landmarks(self.searched, &detection)?.map(|point| reduced.to_full(point))
        } else {
            detector.landmarks(Frame::grey(self.grey), &full)?
        };
        self.cut(full.bounds, Some(landmarks))
    }

    fn cut(&self, bounds: Bounds, landmarks: Option<Landmarks>) -> Result<FoundFace, Cause> {
        let face = Face::from(self.grey).with_landmarks(landmarks);
        let face = self.colour.map_or(face, |colour| face.with_colour(colour));
        let portrait = match self.crop {
            Some(crop) => Portrait::covering(face, &crop)?,
            None => Portrait::of(face)?,
        };
        Ok(FoundFace { portrait, bounds, landmarks })
    }
}

fn enlarged(detection: Detection, small: &Reduced<Rgb>) -> Detection {
    let (Bounds { x, y, width, height }, factor) = (detection.bounds, small.factor as f32);
    let Point { x, y } = small.to_full(Point::new(x, y));
    let bounds = Bounds { x, y, width: width * factor, height: height * factor };
    Detection { bounds, points: detection.points.map(|point| small.to_full(point)), ..detection }
}

/// About the box that the detector would give.
fn around(eyes: Eyes) -> Bounds {
    let (left, right, unit) = (eyes.left(), eyes.right(), eyes.distance());
    let (x, y) = (left.x.midpoint(right.x), left.y.midpoint(right.y));
    Bounds { x: x - 1.1 * unit, y: y - 1.1 * unit, width: 2.2 * unit, height: 2.9 * unit }
}
