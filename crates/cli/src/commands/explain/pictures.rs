//! The pictures of a photo, a template and two faces' agreement.

use anyhow::Result;
use gaborface::{ImageView, Matrix, Model, Point, Size};
use gaborface_photos::Bounds;
use gaborface_preprocess::resize;
use gaborface_report::Picture;

use super::Subject;
use crate::draw::{Canvas, WHITE};

/// The longest side of a photo on the page.
const PREVIEW: f32 = 320.0;

pub fn located(Subject { name, photo, face, .. }: &Subject) -> Result<Picture> {
    let Size { width, height } = photo.size();
    let scale = PREVIEW / width.max(height) as f32;
    let scaled = |length: usize| (length as f32 * scale).ceil() as usize;
    let preview = resize(photo.view(), Size::new(scaled(width), scaled(height)))?;
    // Dimmed, so that white marks stand out.
    let mut canvas = Canvas(preview.view().map(|grey| [grey - grey / 4; 3]));
    let Bounds { x, y, width, height } = face.bounds;
    let [x, y, width, height] = [x, y, width, height].map(|value| value * scale);
    canvas.outline(Bounds { x, y, width, height }, WHITE);
    for eye in face.eyes().iter().flat_map(|eyes| [eyes.left(), eyes.right()]) {
        canvas.dot(Point::new((eye.x + 0.5) * scale - 0.5, (eye.y + 0.5) * scale - 0.5), WHITE);
    }
    Ok(Picture::grey(name, canvas.0.view().map(|[grey, ..]| grey).view())?)
}

/// The template's values, row by row in a square.
pub fn template(Subject { name, face, .. }: &Subject, model: &Model) -> Result<Picture> {
    let mut values = model.templates([&face.portrait])?.values(0);
    let side = (values.len() as f64).sqrt().ceil() as usize;
    values.resize(side * side, 0.0);
    Ok(Picture::scaled(name, ImageView::new(&values, Size::new(side, side))?)?)
}

pub fn agreement(pair: [&Subject; 2], losses: &Matrix) -> Result<Vec<Picture>> {
    let largest = losses.as_slice().iter().fold(1e-6, |largest, loss| loss.abs().max(largest));
    let tinted = |Subject { name, crop, .. }: &Subject| {
        Ok(Picture::overlay(name, crop.view(), losses.view(), -largest..=largest)?)
    };
    pair.into_iter().map(tinted).collect()
}
