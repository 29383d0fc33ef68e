//! Seeded inputs, made of rendered faces.

use anyhow::Result;
use fastrand::Rng;
use gaborface::{Eyes, Image, Labels, LightingParams, Point, Size};
use gaborface_preprocess::{LightingPlan, resize};
use gaborface_synth::{CROP_SIZE, Person, Shot};
use rayon::prelude::*;

/// Rendering is slow, so larger photos are enlarged from this.
const LARGEST_RENDERED: Size = Size::new(640, 480);

const DONORS: usize = 32;
const SHOTS: usize = 5;
const BANDS: u32 = 3;

/// A portrait that fills a photo of `size`, with the grain of a camera.
pub fn photo(size: Size, person: u64, shot: u64) -> Result<Image<u8>> {
    let rendered = if size.area() > LARGEST_RENDERED.area() { LARGEST_RENDERED } else { size };
    let (width, height) = (rendered.width as f32, rendered.height as f32);
    let eye = |side: f32| Point::new(width / 2.0 + side * width.min(height) / 9.0, 0.42 * height);
    let eyes = Eyes::new(eye(-1.0), eye(1.0));
    let portrait = Person::new(person).render(&Shot::new(shot, 0.3), rendered, eyes);
    let mut random = Rng::with_seed(shot);
    Ok(resize(portrait.view(), size)?.view().map(|pixel| grain(pixel, &mut random)))
}

/// A photo after the lighting chain.
pub fn normalised_photo(size: Size) -> Result<Image<f32>> {
    let plan = LightingPlan::new(LightingParams::default(), size)?;
    Ok(plan.normalise(photo(size, 1, 1)?.view())?)
}

fn grain(pixel: u8, random: &mut Rng) -> u8 {
    pixel.saturating_add_signed(random.i8(-4..=4))
}

/// Roughly normal values.
pub fn bell(count: usize, mean: f32, deviation: f32, seed: u64) -> Vec<f32> {
    let mut random = Rng::with_seed(seed);
    let mut unit = move || 2.0 * (random.f32() + random.f32() + random.f32() - 1.5);
    (0..count).map(|_| mean + deviation * unit()).collect()
}

/// Thousands of people from a few rendered ones: each is three bands, from three donors.
pub struct Crowd(Vec<Image<u8>>);

impl Crowd {
    pub fn render() -> Self {
        let shot = |at: usize| Person::new((at / SHOTS) as u64).crop(&Shot::new(at as u64, 0.4));
        Self((0..DONORS * SHOTS).into_par_iter().map(shot).collect())
    }

    /// A 128×128 crop. A person's shots repeat after five, but with other grain.
    pub fn face(&self, person: usize, shot: usize) -> Image<u8> {
        // An odd factor permutes the mixtures, so that neighbours differ in every band.
        let mixture = person * 7_919 % DONORS.pow(BANDS);
        let mut random = Rng::with_seed((person as u64) << 32 | shot as u64);
        let mut face = Image::filled(CROP_SIZE, 0);
        for y in 0..CROP_SIZE.height {
            let donor = mixture / DONORS.pow(BANDS * y as u32 / CROP_SIZE.height as u32) % DONORS;
            let source = self.0[donor * SHOTS + (person + shot) % SHOTS].view().row(y);
            for (pixel, &clean) in face.row_mut(y).iter_mut().zip(source) {
                *pixel = grain(clean, &mut random);
            }
        }
        face
    }

    /// `count` faces of people from number `first` on, 4.4 each as in `lfw-open`'s training set.
    pub fn faces(&self, first: usize, count: usize) -> (Vec<Image<u8>>, Labels) {
        let person = |face: usize| first + face * 5 / 22;
        let faces = (0..count).into_par_iter().map(|face| self.face(person(face), face));
        (faces.collect(), Labels::new((0..count).map(person)))
    }
}
