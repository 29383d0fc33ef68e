//! From one photo to its faces.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use gaborface::{Eyes, Image, Point, Size};
use gaborface_detect::{Bounds, Detection, Detector, DetectorParams, Photo as Frame};
use gaborface_gallery::Portrait;
use gaborface_io::{Entry, Photo, Reduced, Rgb, legible, to_grey};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::console::Console;
use crate::weights;

/// A face with this share of the largest one's area could as well be the subject.
const SIMILAR_AREA: f32 = 0.5;

/// Eyes closer than this in a reduced copy are refined in the full-size photo.
const SHARP_EYE_DISTANCE: f32 = 40.0;

#[derive(clap::Args)]
pub struct DetectorArgs {
    /// YuNet's weights, in place of the copy that is downloaded on first use
    #[arg(long, value_name = "FILE", env = "GABORFACE_DETECTOR", hide_env_values = true)]
    detector: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct FinderArgs {
    /// The images are face crops already: use them whole, with no detector
    #[arg(long)]
    pub aligned: bool,
    #[command(flatten)]
    pub weights: DetectorArgs,
}

impl FinderArgs {
    pub fn weights_file(&self) -> Option<&Path> {
        self.weights.detector.as_deref()
    }

    /// Loads the detector only if one of `entries` needs it.
    pub fn finder(&self, entries: &[Entry], console: &Console) -> Result<Finder> {
        let is_needed = !self.aligned && entries.iter().any(|entry| entry.eyes.is_none());
        let detector = is_needed.then(|| weights::detector(self.weights_file(), console));
        Ok(Finder { detector: detector.transpose()? })
    }
}

/// A face in a photo. Positions are in the upright image.
pub struct Found {
    pub portrait: Portrait,
    pub bounds: Bounds,
    pub eyes: Option<Eyes>,
}

impl Found {
    /// The keys that say where the face is.
    pub fn to_json(&self, path: &Path) -> Value {
        let round = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
        let Bounds { x, y, width, height } = self.bounds;
        let point = |eye: Point| [eye.x, eye.y].map(round);
        json!({
            "path": legible(path),
            "box": ([x, y, width, height].map(round)),
            "eyes": self.eyes.map(|eyes| [eyes.left(), eyes.right()].map(point)),
        })
    }

    /// The size of the image, if it was given as a face crop.
    pub fn crop_size(&self) -> Option<Size> {
        let Bounds { width, height, .. } = self.bounds;
        self.eyes.is_none().then(|| Size::new(width as usize, height as usize))
    }

    /// The box as ImageMagick writes it.
    pub fn place(&self) -> String {
        let Bounds { x, y, width, height } = self.bounds;
        format!("{width:.0}x{height:.0}{:+}{:+}", x.round() as i64, y.round() as i64)
    }
}

pub struct Finder {
    detector: Option<Detector>,
}

/// Picks the faces that are wanted from those in a photo of the given size.
type Choice = fn(Vec<Detection>, Size) -> Result<Vec<Detection>>;

impl Finder {
    /// Every face, largest first. There is at least one.
    pub fn all_faces(&self, entry: &Entry) -> Result<Vec<Found>> {
        self.faces(entry, |faces, _| Ok(faces))
    }

    /// The one face that the photo is plainly of.
    pub fn subject(&self, entry: &Entry) -> Result<Found> {
        Ok(self.faces(entry, subject)?.remove(0))
    }

    fn faces(&self, entry: &Entry, choose: Choice) -> Result<Vec<Found>> {
        let photo = Photo::open(&entry.path).map_err(|error| error.cause)?;
        ensure!(
            !photo.is_annotated(),
            "this is a copy that --draw wrote, or is named like one; use the original photo"
        );
        if let (Some(detector), None) = (&self.detector, entry.eyes) {
            return detect(detector, &photo, choose);
        }
        let size = photo.size();
        let is_inside = |Point { x, y }| {
            (0.0..=size.width as f32).contains(&x) && (0.0..=size.height as f32).contains(&y)
        };
        ensure!(
            entry.eyes.is_none_or(|eyes| is_inside(eyes.left()) && is_inside(eyes.right())),
            "an eye in the list lies outside this {size} photo; give pixels of the upright image"
        );
        let grey = photo.grey().map_err(|error| error.cause)?;
        let portrait = Portrait::new(grey.view(), entry.eyes)?;
        let bounds = entry.eyes.map_or(whole(size), around);
        Ok(vec![Found { portrait, bounds, eyes: entry.eyes }])
    }
}

/// Searches a reduced colour copy, while another thread decodes a JPEG's grey, from which faces
/// are cut.
fn detect(detector: &Detector, photo: &Photo, choose: Choice) -> Result<Vec<Found>> {
    let search = || -> Result<_> {
        let excess = photo.size().area() as f32 / DetectorParams::default().search_pixels as f32;
        let small = photo.rgb_reduced(excess.sqrt()).map_err(|error| error.cause)?;
        Ok((detector.detect(frame(&small.image)?)?, small))
    };
    let mut luma = None;
    let (detections, small) = rayon::in_place_scope(|scope| {
        if photo.is_jpeg() {
            scope.spawn(|_| luma = Some(photo.grey()));
        }
        search()
    })?;
    let grey = luma.unwrap_or_else(|| Ok(to_grey(small.image.view())));
    let grey = grey.map_err(|error| error.cause)?;
    ensure!(
        !detections.is_empty(),
        "no face was found; use a photo in which one is upright and clear"
    );
    let found = |detection: Detection| {
        let full = enlarged(detection, &small);
        let [left, right, ..] = detection.points;
        let eyes = if small.factor == 1 || left.distance(right) >= SHARP_EYE_DISTANCE {
            detector.refine(frame(&small.image)?, &detection)?.map(|eye| small.to_full(eye))
        } else {
            detector.refine(Frame::grey(grey.view()), &full)?
        };
        let portrait = Portrait::new(grey.view(), Some(eyes))?;
        Ok(Found { portrait, bounds: full.bounds, eyes: Some(eyes) })
    };
    choose(detections, small.image.size())?.into_par_iter().map(found).collect()
}

fn frame(image: &Image<Rgb>) -> Result<Frame<'_>> {
    Ok(Frame::rgb(image.as_slice().as_flattened(), image.size())?)
}

fn enlarged(detection: Detection, small: &Reduced<Rgb>) -> Detection {
    let (Bounds { x, y, width, height }, factor) = (detection.bounds, small.factor as f32);
    let Point { x, y } = small.to_full(Point::new(x, y));
    let bounds = Bounds { x, y, width: width * factor, height: height * factor };
    Detection { bounds, points: detection.points.map(|point| small.to_full(point)), ..detection }
}

/// The face that shows far larger than any other.
fn subject(mut faces: Vec<Detection>, photo: Size) -> Result<Vec<Detection>> {
    let shown = |face: &Detection| {
        let Bounds { x, y, width, height } = face.bounds;
        let inside =
            |start: f32, length: f32, end: usize| (start + length).min(end as f32) - start.max(0.0);
        inside(x, width, photo.width).max(0.0) * inside(y, height, photo.height).max(0.0)
    };
    let largest = faces.iter().map(shown).fold(0.0, f32::max);
    faces.retain(|face| shown(face) >= SIMILAR_AREA * largest);
    if faces.len() > 1 {
        bail!(
            "shows {} faces of similar size, so it is not clear who is meant; crop it to one, or \
             give that one's eyes in a list",
            faces.len()
        );
    }
    Ok(faces)
}

fn whole(image: Size) -> Bounds {
    Bounds { x: 0.0, y: 0.0, width: image.width as f32, height: image.height as f32 }
}

/// About the box that the detector would give.
fn around(eyes: Eyes) -> Bounds {
    let (left, right, unit) = (eyes.left(), eyes.right(), eyes.distance());
    let (x, y) = (left.x.midpoint(right.x), left.y.midpoint(right.y));
    Bounds { x: x - 1.1 * unit, y: y - 1.1 * unit, width: 2.2 * unit, height: 2.9 * unit }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The left edge of the subject among squares, each given by its left edge and its side.
    fn chosen(squares: &[(f32, f32)]) -> Option<f32> {
        let face = |&(x, side): &(f32, f32)| Detection {
            bounds: Bounds { x, y: 0.0, width: side, height: side },
            confidence: 0.9,
            points: Default::default(),
        };
        let faces = subject(squares.iter().map(face).collect(), Size::new(500, 500)).ok()?;
        Some(faces[0].bounds.x)
    }

    #[test]
    fn a_subject_is_chosen_only_when_it_is_plain() {
        assert_eq!(chosen(&[(10.0, 100.0), (200.0, 60.0)]), Some(10.0));
        assert_eq!(chosen(&[(10.0, 100.0), (200.0, 80.0)]), None);
        // A passer-by, near the camera but mostly outside the photo.
        assert_eq!(chosen(&[(-120.0, 150.0), (200.0, 100.0)]), Some(200.0));
    }
}
