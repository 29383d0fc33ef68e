//! The gallery's promises, on rendered faces.

mod enrolling;
mod faces;
mod files;
mod fixtures;
mod models;
mod portraits;
mod removing;
mod searching;

use std::path::PathBuf;

use gaborface::{Labels, Recipe, TrainOptions};
use gaborface_gallery::{Gallery, Image, Model, Portrait, SearchParams};
use gaborface_synth::{Person, Shot};
use tempfile::TempDir;

fn picture(person: u64, shot: u64) -> Image<u8> {
    Person::new(person).crop(&Shot::new(100 * person + shot, 0.3))
}

fn face(person: u64, shot: u64) -> Portrait {
    Portrait::new(picture(person, shot).view(), None).unwrap()
}

/// `each` faces of each of `people`, who are named `person 0` and so on.
fn faces(people: u64, each: u64) -> impl Iterator<Item = (String, Portrait)> {
    (0..people * each).map(move |i| (format!("person {}", i / each), face(i / each, i % each)))
}

fn trained_model(calibrate: bool) -> Model {
    let pictures: Vec<_> = (0..32).map(|i| picture(50 + i / 2, i % 2)).collect();
    let (labels, recipe) = (Labels::new((0..32).map(|i| i / 2)), Recipe::builtin("gabor-lbp"));
    let options = TrainOptions { calibrate, progress: None };
    recipe.unwrap().train_with(&pictures, &labels, options).unwrap()
}

struct Fixture {
    gallery: Gallery,
    path: PathBuf,
    folder: TempDir,
}

impl Fixture {
    fn new(people: u64, each: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("family.db");
        let mut gallery = Gallery::open_or_create(&path).unwrap();
        assert!(gallery.enroll(faces(people, each)).unwrap().iter().all(Result::is_ok));
        Self { gallery, path, folder }
    }

    fn bytes(&self) -> Vec<u8> {
        std::fs::read(&self.path).unwrap()
    }

    fn names(&self) -> Vec<String> {
        self.gallery.people().unwrap().into_iter().map(|person| person.name).collect()
    }

    /// The best candidate and their score.
    fn best(&self, probe: &Portrait) -> (String, f32) {
        let identifier = self.gallery.identifier(SearchParams::default()).unwrap();
        let best = identifier.identify(probe).unwrap().candidates[0];
        (best.name.to_owned(), best.score)
    }
}
