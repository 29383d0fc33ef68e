//! Labeled Faces in the Wild, on the original photos or the aligned images of LFW-a.
//!
//! The lists (`peopleDevTrain.txt` and `peopleDevTest.txt`, or `people.txt` and `pairs.txt`) are
//! published apart from the images, and may lie in, beside or above the images' folder.

mod images;
mod lists;

use std::collections::HashMap;
use std::path::Path;

use self::images::Images;
pub use self::images::{ALIGNED_EYES, Edition};
use self::lists::Person;
use crate::{Error, Preflight, Sample};

/// The most images of one person in [`LfwOpen`].
const MOST_IMAGES: usize = 20;

/// Our open-set split of LFW's development view. No person is on both sides.
#[derive(Debug, Clone)]
pub struct LfwOpen {
    /// The training images, then the test images.
    pub samples: Vec<Sample>,
    /// The first 20 images at most of the development view's training people who have two or more.
    pub training: Vec<usize>,
    /// The first 20 images at most of its test people. Verification uses all pairs of them.
    pub test: Vec<usize>,
    /// The first image of each test person, for identification.
    pub gallery: Vec<usize>,
    /// The other test images.
    pub probes: Vec<usize>,
    /// Which images they are.
    pub edition: Edition,
    /// What the copy holds.
    pub preflight: Preflight,
}

impl LfwOpen {
    /// Reads the copy at, below or above `folder`. Unless an `edition` is asked for, LFW-a is taken
    /// if it is there.
    pub fn open(folder: impl AsRef<Path>, edition: Option<Edition>) -> Result<Self, Error> {
        let images = Images::find(folder.as_ref(), edition)?;
        let trained = lists::people(&images.list("peopleDevTrain.txt")?, &[])?;
        let tested = lists::people(&images.list("peopleDevTest.txt")?, &trained)?;
        let samples = |people: &[Person], fewest| -> Vec<Sample> {
            let people = people.iter().filter(|person| person.images >= fewest);
            people.flat_map(|person| images.first(person, MOST_IMAGES)).collect()
        };
        let mut roster = images.roster();
        let training = roster.training_set(Some(5_221), samples(&trained, 2))?;
        roster.count_people("training people", &training, Some(1_184));
        let test = roster.test_set("test", Some(3_375), samples(&tested, 1))?;
        roster.count_people("test people", &test, Some(1_711));

        let is_first = |&index: &usize| roster.samples[index].id.ends_with("_0001");
        let (gallery, probes) = test.iter().copied().partition(is_first);
        Ok(Self {
            samples: roster.samples,
            training,
            test,
            gallery,
            probes,
            edition: images.edition,
            preflight: roster.preflight,
        })
    }
}

/// The official ten folds, for the unrestricted protocol.
#[derive(Debug, Clone)]
pub struct LfwFolds {
    /// The images of all folds.
    pub samples: Vec<Sample>,
    /// The folds. No person is in two.
    pub folds: Vec<Fold>,
    /// Which images they are.
    pub edition: Edition,
    /// What the copy holds.
    pub preflight: Preflight,
}

/// A tenth of LFW.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fold {
    /// The images of its people, for training while another fold is tested.
    pub images: Vec<usize>,
    /// The pairs to decide when it is tested.
    pub pairs: Vec<Pair>,
}

/// Two samples to compare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pair {
    /// The index of one.
    pub first: usize,
    /// The index of the other.
    pub second: usize,
    /// Whether they show the same person.
    pub same: bool,
}

impl LfwFolds {
    /// Reads the copy at, below or above `folder`. Unless an `edition` is asked for, LFW-a is taken
    /// if it is there.
    pub fn open(folder: impl AsRef<Path>, edition: Option<Edition>) -> Result<Self, Error> {
        let images = Images::find(folder.as_ref(), edition)?;
        let people = lists::people(&images.list("people.txt")?, &[])?;
        let fold_of: HashMap<_, _> =
            people.iter().map(|person| (&*person.name, person.fold)).collect();
        let pairs = lists::pairs(&images.list("pairs.txt")?, &fold_of)?;

        let mut roster = images.roster();
        let all = people.iter().flat_map(|person| images.first(person, usize::MAX));
        let training = roster.training_set(Some(13_233), all)?;
        let sides = pairs.iter().flatten().map(|(name, number)| images.sample(name, *number));
        let sides = roster.test_set("images in pairs", Some(12_000), sides)?;

        let count = people.last().map_or(0, |person| person.fold + 1);
        roster.preflight.count("folds", count, Some(10));
        let mut folds = vec![Fold { images: Vec::new(), pairs: Vec::new() }; count];
        let person = |index: usize| &*roster.samples[index].label;
        for index in training {
            folds[fold_of[person(index)]].images.push(index);
        }
        for &[first, second] in sides.as_chunks().0 {
            let same = person(first) == person(second);
            folds[fold_of[person(first)]].pairs.push(Pair { first, second, same });
        }
        Ok(Self {
            samples: roster.samples,
            folds,
            edition: images.edition,
            preflight: roster.preflight,
        })
    }
}
