//! A picture of each stage.

use std::f64::consts::PI;

use anyhow::Result;
use gaborface::{Extractor, Features, Image, ImageView, Matrix, Model, Point, Recipe, Size};
use gaborface_gabor::{Blocks, Wavelet};
use gaborface_lbp::{LbpParams, LbpPlan};
use gaborface_photos::Bounds;
use gaborface_preprocess::resize;
use gaborface_report::Picture;
use gaborface_tensor::simd::dot;

use super::Subject;
use crate::draw::{Canvas, WHITE};

/// The longest side of a photo on the page.
const PREVIEW: f32 = 320.0;

/// Crops are compared at this size, in tiles of 16 pixels.
const COMPARED: Size = Size::new(128, 160);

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

/// `features` of the crop, after the recipe's lighting chain or else the usual one.
fn after_lighting(features: &Features, crop: &Image<u8>, recipe: &Recipe) -> Result<Vec<f32>> {
    let lighting = Some(recipe.lighting.unwrap_or_default());
    Ok(Extractor::new(features, lighting, crop.size())?.extract([crop])?.into_vec())
}

pub fn lit(Subject { name, crop, .. }: &Subject, recipe: &Recipe) -> Result<Picture> {
    let pixels = after_lighting(&Features::Grey {}, crop, recipe)?;
    Ok(Picture::scaled(name, ImageView::new(&pixels, crop.size())?)?)
}

pub fn textures(Subject { crop, .. }: &Subject, recipe: &Recipe) -> Result<Vec<Picture>> {
    let wavelet = Wavelet { scales: 2, orientations: 4, ..Wavelet::new(PI, 0.0) };
    let moduli = after_lighting(&Features::Gabor { wavelet, stride: 1 }, crop, recipe)?;
    let coarser = moduli.chunks(crop.size().area()).skip(wavelet.orientations);
    let mut pictures = Vec::new();
    for (degrees, map) in (0..).step_by(180 / wavelet.orientations).zip(coarser) {
        let map = ImageView::new(map, crop.size())?;
        pictures.push(Picture::scaled(format!("Gabor, {degrees}°"), map)?);
    }
    let codes = LbpPlan::new(LbpParams::default(), crop.size())?.codes(crop.view())?;
    pictures.push(Picture::scaled("Binary patterns", codes.view().map(|code| code as f32).view())?);
    Ok(pictures)
}

/// The template's values, row by row in a square.
pub fn template(Subject { name, crop, .. }: &Subject, model: &Model) -> Result<Picture> {
    let mut values = model.templates([crop])?.values(0);
    let side = (values.len() as f64).sqrt().ceil() as usize;
    values.resize(side * side, 0.0);
    Ok(Picture::scaled(name, ImageView::new(&values, Size::new(side, side))?)?)
}

pub fn agreement(pair: [&Subject; 2]) -> Result<Vec<Picture>> {
    // With one scale, tiles cannot agree merely because coarse filters respond more than fine ones.
    let wavelet = Wavelet { scales: 1, max_frequency: PI / 4.0, ..Wavelet::new(PI, 0.0) };
    let blocks = Blocks { block: 16, cell: 4, ..Blocks::default() };
    let (features, lighting) = (Features::GaborBlocks { wavelet, blocks }, Default::default());
    let extractor = Extractor::new(&features, Some(lighting), COMPARED)?;
    let [first, second] = pair.map(|subject| resize(subject.crop.view(), COMPARED));
    let (features, grid) = (extractor.extract([&first?, &second?])?, extractor.regions());

    // Each block has mean 0 and variance 1, so the mean product is the correlation.
    let length = features.cols() / grid.area();
    let tiles = features.row(0).chunks(length).zip(features.row(1).chunks(length));
    let correlations = tiles.map(|(first, second)| dot(first, second) / length as f32).collect();
    let heat = Matrix::new(correlations, grid.height, grid.width)?;
    let tinted = |subject: &Subject| {
        Ok(Picture::overlay(&subject.name, subject.crop.view(), heat.view(), 0.0..=1.0)?)
    };
    pair.into_iter().map(tinted).collect()
}
