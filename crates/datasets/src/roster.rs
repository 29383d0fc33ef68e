//! Gathering the sets of a protocol, and checking them on the way.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::{Error, Preflight, Sample};

/// Whether a protocol needs its samples' eyes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Framing {
    ByEyes,
    WholeImage,
}

/// The samples of a protocol so far, each once.
pub(crate) struct Roster {
    pub(crate) samples: Vec<Sample>,
    pub(crate) preflight: Preflight,
    indices: HashMap<String, usize>,
    /// The test images, which are checked once however many sets they are in.
    tested: HashSet<usize>,
    folder: PathBuf,
    framing: Framing,
}

impl Roster {
    pub(crate) fn new(folder: &Path, framing: Framing) -> Self {
        Self {
            samples: Vec::new(),
            preflight: Preflight::default(),
            indices: HashMap::new(),
            tested: HashSet::new(),
            folder: folder.to_owned(),
            framing,
        }
    }

    /// Adds a test set. Every sample keeps its place, whatever it lacks.
    pub(crate) fn test_set(
        &mut self,
        name: &str,
        expected: Option<usize>,
        samples: impl IntoIterator<Item = Sample>,
    ) -> Result<Vec<usize>, Error> {
        let set: Vec<_> = samples.into_iter().map(|sample| self.index(sample)).collect();
        for &index in &set {
            let sample = &self.samples[index];
            if self.tested.insert(index) {
                if !sample.path.is_file() {
                    self.preflight.missing_files.push(sample.id.clone());
                }
                if self.lacks_eyes(sample) {
                    self.preflight.missing_eyes.push(sample.id.clone());
                }
            }
        }
        self.preflight.count(name, set.len(), expected);
        self.non_empty(name, set)
    }

    /// Adds a training set, each image once, without the samples that cannot be used.
    pub(crate) fn training_set(
        &mut self,
        expected: Option<usize>,
        samples: impl IntoIterator<Item = Sample>,
    ) -> Result<Vec<usize>, Error> {
        let mut listed = HashSet::new();
        let mut set = Vec::new();
        for sample in samples.into_iter().filter(|sample| listed.insert(sample.id.clone())) {
            if sample.path.is_file() && !self.lacks_eyes(&sample) {
                set.push(self.index(sample));
            } else {
                self.preflight.skipped_training.push(sample.id);
            }
        }
        self.preflight.count("training", listed.len(), expected);
        self.non_empty("training", set)
    }

    /// Counts the people of `set`.
    pub(crate) fn count_people(&mut self, name: &str, set: &[usize], expected: Option<usize>) {
        let people: HashSet<_> = set.iter().map(|&index| &self.samples[index].label).collect();
        self.preflight.count(name, people.len(), expected);
    }

    fn index(&mut self, sample: Sample) -> usize {
        *self.indices.entry(sample.id.clone()).or_insert_with(|| {
            self.samples.push(sample);
            self.samples.len() - 1
        })
    }

    fn lacks_eyes(&self, sample: &Sample) -> bool {
        self.framing == Framing::ByEyes && sample.eyes.is_none()
    }

    fn non_empty(&self, name: &str, set: Vec<usize>) -> Result<Vec<usize>, Error> {
        let usable = |sample: &Sample| sample.path.is_file() && !self.lacks_eyes(sample);
        if set.iter().any(|&index| usable(&self.samples[index])) {
            return Ok(set);
        }
        Err(Error::EmptySet { folder: self.folder.clone(), set: name.to_owned() })
    }
}
