//! A small identification test on rendered faces.

use gaborface::{Eyes, Point, Size};
use gaborface_datasets::Sample;
use gaborface_protocol::{Images, Protocol, Test, Trial};
use gaborface_synth::{Person, Shot};
use rayon::prelude::*;

/// What is compared unless the user names recipes.
pub const RECIPES: [&str; 5] = ["gabor-lbp", "gabor", "lbp", "fisherfaces", "eigenfaces"];

const TRAINING_PEOPLE: usize = 70;
const ENROLLED_PEOPLE: usize = 50;
const IMAGES_EACH: usize = 5;
const CANVAS: Size = Size::new(144, 176);
const EYES: Eyes = Eyes::new(Point::new(40.0, 68.0), Point::new(104.0, 68.0));

/// Renders the faces, the same on every call.
pub fn render() -> Protocol {
    let all = 0..(TRAINING_PEOPLE + ENROLLED_PEOPLE) * IMAGES_EACH;
    let image = |index: usize| {
        let shot = Shot::new(index as u64, Shot::DEFAULT_DIFFICULTY);
        Person::new((index / IMAGES_EACH) as u64).render(&shot, CANVAS, EYES)
    };
    let sample = |index: usize| {
        let person = format!("person-{}", index / IMAGES_EACH + 1);
        let id = format!("{person}/{}", index % IMAGES_EACH + 1);
        Sample { eyes: Some(EYES), ..Sample::new(id, person) }
    };
    let samples = all.clone().map(sample).collect();
    let training = 0..TRAINING_PEOPLE * IMAGES_EACH;
    let (gallery, probes) = (training.end..all.end).partition(|index| index % IMAGES_EACH == 0);
    let images = Images::InMemory(all.into_par_iter().map(image).collect());
    let title = "Demonstration on rendered faces";
    Protocol {
        summary: "Five images each of 70 people train. Another 50 people are enrolled with one \
                  image each, and identified from four more."
            .into(),
        trials: vec![Trial::new("all", training.collect(), probes, gallery)],
        tests: vec![Test::identification()],
        disclaimer: Some("These faces are rendered: the figures say nothing about real ones."),
        ..Protocol::new("demo", title, samples, images)
    }
}
