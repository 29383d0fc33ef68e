//! Draws `docs/pipeline.png`: one rendered face in two lights, at each stage of `gabor-lbp`.
//!
//! `cargo run --release -p xtask --example pipeline_picture -- docs/pipeline.png`

use ab_glyph::{Font, FontRef, ScaleFont, point};
use anyhow::{Context, Result};
use gaborface::{Eyes, Features, Image, ImageView, Point, Recipe, Size};
use gaborface_gabor::Wavelet;
use gaborface_lbp::{LbpParams, LbpPlan};
use gaborface_synth::{Person, Shot};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

const TITLES: [&str; 5] =
    ["Rendered face", "Crop by the eyes", "Lighting normalised", "Gabor magnitudes", "LBP codes"];

/// The side of a tile: twice that of a crop.
const TILE: usize = 256;
const PHOTO: Size = Size::new(176, TILE);
const GAP: usize = 10;
const HEADER: usize = 42;
const TEXT_HEIGHT: f32 = 24.0;

/// The scale and the orientation of the Gabor filters that are shown.
const FILTERS: [(usize, usize); 4] = [(0, 0), (0, 4), (2, 2), (2, 4)];

/// Grey levels are rounded to this step, which halves the file.
const GREY_STEP: u8 = 8;

fn main() -> Result<()> {
    let file = std::env::args_os().nth(1).context("name the PNG file to write")?;
    let width = PHOTO.width + 4 * TILE + 6 * GAP;
    let mut sheet = Image::filled(Size::new(width, HEADER + 2 * (TILE + GAP)), u8::MAX);
    let shots = [Shot::new(1, 0.0), Shot::new(1, 0.0).relit(2.2, -0.4, 0.12)];
    for (row, shot) in shots.iter().enumerate() {
        let (mut left, top) = (GAP, HEADER + row * (TILE + GAP));
        for (tile, title) in stages(shot)?.iter().zip(TITLES) {
            for (y, greys) in (top..).zip(tile.view().rows()) {
                let pixels = sheet.row_mut(y)[left..].iter_mut().zip(greys);
                pixels.for_each(|(pixel, grey)| *pixel = grey / GREY_STEP * GREY_STEP);
            }
            if row == 0 {
                write_title(&mut sheet, title, left + tile.size().width / 2)?;
            }
            left += tile.size().width + GAP;
        }
    }
    let (mut png, height) = (Vec::new(), sheet.size().height as u32);
    PngEncoder::new_with_quality(&mut png, CompressionType::Best, FilterType::Adaptive)
        .write_image(sheet.as_slice(), width as u32, height, ExtendedColorType::L8)?;
    Ok(std::fs::write(file, png)?)
}

fn stages(shot: &Shot) -> Result<[Image<u8>; 5]> {
    let (recipe, person) = (Recipe::builtin("gabor-lbp")?, Person::new(2));
    let eyes = Eyes::new(Point::new(58.0, 110.0), Point::new(114.0, 105.0));
    let photo = person.render(shot, PHOTO, eyes);
    let (crop, size) = (recipe.crop_face(photo.view(), Some(eyes))?, recipe.crop.size);
    let normalised = recipe.extractor(&Features::Grey {})?.channel_images(&crop)?.remove(0);
    let wavelet = Wavelet::default();
    let moduli =
        recipe.extractor(&Features::Gabor { wavelet, stride: 1 })?.channel_images(&crop)?;
    let maps =
        FILTERS.map(|(scale, turn)| stretched(moduli[scale * wavelet.orientations + turn].view()));
    let mosaic = Image::from_fn(Size::new(TILE, TILE), |x, y| {
        maps[y / size.height * 2 + x / size.width].view().at(x % size.width, y % size.height)
    });
    let codes = LbpPlan::new(LbpParams::default(), size)?.codes(normalised.view())?;
    let [crop, normalised, codes] =
        [crop, stretched(normalised.view()), codes.view().map(|code| code as u8)].map(doubled);
    Ok([photo, crop, normalised, mosaic, codes])
}

/// From black at the least value to white at the greatest.
fn stretched(image: ImageView<'_, f32>) -> Image<u8> {
    let values = || image.rows().flatten().copied();
    let (least, most) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
    image.map(|value| (255.0 * (value - least) / (most - least)) as u8)
}

fn doubled(image: Image<u8>) -> Image<u8> {
    Image::from_fn(Size::new(TILE, TILE), |x, y| image.view().at(x / 2, y / 2))
}

fn write_title(sheet: &mut Image<u8>, title: &str, centre: usize) -> Result<()> {
    let font = FontRef::try_from_slice(dejavu::sans::regular())?.into_scaled(TEXT_HEIGHT);
    let advance = |letter| font.h_advance(font.glyph_id(letter));
    let length: f32 = title.chars().map(advance).sum();
    let mut pen = point(centre as f32 - length / 2.0, (HEADER - GAP - 2) as f32);
    for letter in title.chars() {
        let glyph = font.glyph_id(letter).with_scale_and_position(TEXT_HEIGHT, pen);
        if let Some(outline) = font.outline_glyph(glyph) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let row = sheet.row_mut(corner.y as usize + y as usize);
                let pixel = &mut row[corner.x as usize + x as usize];
                *pixel = pixel.saturating_sub((230.0 * cover) as u8);
            });
        }
        pen.x += advance(letter);
    }
    Ok(())
}
