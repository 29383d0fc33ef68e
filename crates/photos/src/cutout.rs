//! Faces as files of their own, which a user can sort by hand and then enrol.
//!
//! A cutout's JPEG comment has five lines: the mark, its size, its landmarks, and the box and the
//! path in the album. So it is enrolled without a second detection, which could miss the face or
//! take a neighbour's, and a gallery remembers the photo that it came from.

use std::path::{Path, PathBuf};

use gaborface::Refusal;
use gaborface_detect::Bounds;
use gaborface_io::{Entry, ImageFile, Reduced, Rgb};
use gaborface_io::{encode_rgb, encode_with_comment, legible, read_comment};
use gaborface_preprocess::resize;
use gaborface_tensor::{Eyes, Image, ImageView, Landmarks, Point, Size};
use rayon::prelude::*;

use crate::{Cause, Error};

const MARK: &str = "face cut out by gaborface";

/// A cutout is a square of this many times the box's longer side, which holds a whole portrait.
const MARGIN: f32 = 1.5;

/// Its most pixels a side. The eyes are then about as far apart as a portrait keeps them.
const LONGEST_SIDE: usize = 288;

/// One face and its surroundings, in colour.
#[derive(Debug, Clone, PartialEq)]
pub struct Cutout {
    image: Image<Rgb>,
    note: Note,
}

/// What a cutout's file says of itself.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Note {
    pub size: Size,
    /// In the cutout. A ready-made crop has none, and is kept whole.
    pub landmarks: Option<Landmarks>,
    pub bounds: Bounds,
    pub photo: PathBuf,
}

impl Cutout {
    /// Cuts out `faces`, each given by the box and the landmarks that a [`Finder`](crate::Finder)
    /// found in `photo`.
    pub fn of_photo(
        photo: &Path,
        faces: &[(Bounds, Option<Landmarks>)],
    ) -> Result<Vec<Self>, Error> {
        let cut = || {
            let smallest =
                faces.iter().map(|(bounds, _)| longer_side(*bounds)).fold(f32::MAX, f32::min);
            let pixels = ImageFile::open(photo)?.rgb_reduced(smallest / LONGEST_SIDE as f32)?;
            let photo = std::path::absolute(photo).unwrap_or_else(|_| photo.to_owned());
            faces.iter().map(|&face| Self::new(&pixels, face, &photo)).collect::<Result<_, Cause>>()
        };
        cut().map_err(|cause| Error { path: Some(photo.to_owned()), cause })
    }

    fn new(
        pixels: &Reduced<Rgb>,
        (bounds, landmarks): (Bounds, Option<Landmarks>),
        photo: &Path,
    ) -> Result<Self, Cause> {
        let (whole, centre) = (pixels.image.size(), pixels.to_reduced(bounds.centre()));
        let side =
            landmarks.map_or(f32::MAX, |_| MARGIN * longer_side(bounds) / pixels.factor as f32);
        let span = |centre: f32, limit: usize| {
            let length = (side as usize).max(1).min(limit);
            (((centre - side / 2.0) as usize).min(limit - length), length)
        };
        let ((x, width), (y, height)) = (span(centre.x, whole.width), span(centre.y, whole.height));
        let part = pixels.image.view().crop(x, y, Size::new(width, height));
        let image = shrunk(part.expect("the spans lie in the photo"), LONGEST_SIDE)?;
        let size = image.size();
        let along = |at: f32, start: usize, from: usize, to: usize| {
            (at - start as f32 + 0.5) * to as f32 / from as f32 - 0.5
        };
        let moved = |point| {
            let point = pixels.to_reduced(point);
            Point::new(along(point.x, x, width, size.width), along(point.y, y, height, size.height))
        };
        let landmarks = landmarks.map(|landmarks| landmarks.map(moved));
        Ok(Self { image, note: Note { size, landmarks, bounds, photo: photo.to_owned() } })
    }

    /// Its file, which [`Finder::subject_and_origin`](crate::Finder::subject_and_origin) reads back.
    pub fn to_jpeg(&self) -> Result<Vec<u8>, Cause> {
        Ok(encode_with_comment(Path::new("face.jpg"), self.image.view(), &self.note.to_text())?)
    }

    /// A plain JPEG of at most so many pixels a `side`.
    pub fn thumbnail(&self, side: usize) -> Result<Vec<u8>, Cause> {
        Ok(encode_rgb("face.jpg", shrunk(self.image.view(), side)?.view())?)
    }

    /// Drops the cutouts among `entries`, unless there is nothing else, and returns their number.
    /// In an album they would count a face twice.
    pub fn leave_out(entries: &mut Vec<Entry>) -> usize {
        let is_cutout: Vec<bool> =
            entries.par_iter().map(|one| Note::read(&one.path).is_some()).collect();
        if !is_cutout.contains(&false) {
            return 0;
        }
        let mut is_cutout = is_cutout.into_iter();
        entries.extract_if(.., |_| is_cutout.next() == Some(true)).count()
    }
}

impl Note {
    fn to_text(&self) -> String {
        let line = |numbers: &[f32]| Vec::from_iter(numbers.iter().map(f32::to_string)).join(" ");
        let points = self.landmarks.iter().flat_map(|Landmarks { eyes, points }| {
            [eyes.left(), eyes.right()].into_iter().chain(points.iter().flatten().copied())
        });
        let size = line(&[self.size.width as f32, self.size.height as f32]);
        let points = line(&Vec::from_iter(points.flat_map(|point| [point.x, point.y])));
        let bounds = line(&<[f32; 4]>::from(self.bounds));
        format!("{MARK}\n{size}\n{points}\n{bounds}\n{}", legible(&self.photo))
    }

    pub fn read(path: &Path) -> Option<Self> {
        let comment = read_comment(path)?;
        let [MARK, size, points, bounds, photo] = Vec::from_iter(comment.splitn(5, '\n'))[..]
        else {
            return None;
        };
        let numbers = |line: &str| -> Option<Vec<f32>> {
            line.split_whitespace()
                .map(|word| word.parse().ok().filter(|one: &f32| one.is_finite()))
                .collect()
        };
        let points = numbers(points)?;
        let points = Vec::from_iter(points.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)));
        let landmarks = points.split_first_chunk().map(|(&[left, right], five)| Landmarks {
            eyes: Eyes::new(left, right),
            points: five.try_into().ok(),
        });
        let [width, height] = numbers(size)?[..] else { return None };
        let size = Size::new(width as usize, height as usize);
        let bounds = <[f32; 4]>::try_from(numbers(bounds)?).ok()?.into();
        Some(Self { size, landmarks, bounds, photo: photo.into() })
    }
}

fn longer_side(bounds: Bounds) -> f32 {
    bounds.width.max(bounds.height)
}

/// `image` in its own proportions, with no side above `longest`.
fn shrunk(image: ImageView<'_, Rgb>, longest: usize) -> Result<Image<Rgb>, Refusal> {
    let Size { width, height } = image.size();
    let longer = width.max(height);
    if longer <= longest {
        return Ok(image.to_image());
    }
    let [width, height] = [width, height].map(|side| (side * longest).div_ceil(longer));
    let size = Size::new(width, height);
    let channel = |which: usize| resize(image.map(|pixel| pixel[which]).view(), size);
    let channels = [channel(0)?, channel(1)?, channel(2)?];
    Ok(Image::from_fn(size, |x, y| channels.each_ref().map(|one| one.view().at(x, y))))
}
