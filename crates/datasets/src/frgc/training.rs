//! Choosing the training images.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gaborface_tensor::{Eyes, Labels};

use super::xml::read_declared;
use super::{Version, parse_signature_set};
use crate::locate::name;
use crate::roster::Roster;
use crate::{Error, Sample, names};

/// FRGC's training images were taken in sittings of two controlled and two uncontrolled ones.
const SITTING: usize = 4;

/// Which images of the experiment's training set to use.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Training {
    /// For 1.0.4, the people with two or more images, as Tan and Triggs chose.
    ///
    /// For 2.0.4, a half of our own choice, since the 6,388 images that they took from Liu are not
    /// known. Each person's images are taken four at a time, in listed order. Of the two with the
    /// larger eye distance the first is kept, and so it is of the other two.
    #[default]
    Standard,
    /// All of them.
    All,
    /// Those in this file: a signature set, or a list of recording ids or of file names.
    List(PathBuf),
}

impl Training {
    pub(super) fn add_to(
        &self,
        roster: &mut Roster,
        candidates: Vec<Sample>,
        version: Version,
    ) -> Result<Vec<usize>, Error> {
        let published = |one, two| if version == Version::One { one } else { two };
        let (mut chosen, images, people) = match (self, version) {
            (Self::Standard, Version::One) => {
                (with_several_images(&candidates), Some(886), Some(198))
            }
            (Self::Standard, Version::Two) => (half(&candidates), Some(6_388), Some(222)),
            (Self::All, _) => (
                (0..candidates.len()).collect(),
                published(None, Some(12_776)),
                published(None, Some(222)),
            ),
            (Self::List(path), _) => {
                (parse_training_list(path, &read_declared(path)?, &candidates)?, None, None)
            }
        };
        if (self, version) == (&Self::Standard, Version::Two) {
            let note =
                "the training images are a half of our own choice, not Liu's unpublished half";
            roster.preflight.notes.push(note.to_owned());
        }
        chosen.sort_unstable();
        let training =
            roster.training_set(images, chosen.iter().map(|&index| candidates[index].clone()))?;
        roster.count_people("training people", &training, people);
        Ok(training)
    }
}

fn by_person(samples: &[Sample]) -> Vec<Vec<usize>> {
    Labels::new(samples.iter().map(|sample| &sample.label)).members()
}

fn with_several_images(samples: &[Sample]) -> Vec<usize> {
    by_person(samples).into_iter().filter(|images| images.len() >= 2).flatten().collect()
}

fn half(samples: &[Sample]) -> Vec<usize> {
    let distance = |index: &usize| samples[*index].eyes.map_or(0.0, Eyes::distance);
    let mut chosen = Vec::new();
    for mut images in by_person(samples) {
        for sitting in images.chunks_mut(SITTING) {
            sitting.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
            chosen.extend(sitting.chunks(2).filter_map(|pair| pair.iter().min()));
        }
    }
    chosen
}

/// Parses `text`, the content of the [`Training::List`] at `path`, into positions in `samples`.
///
/// Any other image is an error, so that a list cannot train on test images.
pub fn parse_training_list(
    path: &Path,
    text: &str,
    samples: &[Sample],
) -> Result<Vec<usize>, Error> {
    let mut text = text.to_owned();
    if text.trim_start().starts_with('<') {
        text = parse_signature_set(path, &text)?
            .into_iter()
            .map(|entry| entry.recording + "\n")
            .collect();
    }
    let mut indices = HashMap::new();
    for (index, sample) in samples.iter().enumerate() {
        indices.extend([&sample.id, name(&sample.path)].map(|name| (names::bare(name), index)));
    }
    let expected = "the recording id or file name of an image in the experiment's training set";
    names::parse(path, &text, expected, |name| indices.get(name).copied())
}
