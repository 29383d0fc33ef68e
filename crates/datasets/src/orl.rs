use std::path::Path;

use crate::locate::{at_most_one, files_below, name, search, stem_and_extensions, subfolders};
use crate::roster::{Framing, Roster};
use crate::{Database, Error, Preflight, Sample};

const PEOPLE: usize = 40;
const IMAGES_EACH: usize = 10;
const TRAINING_EACH: usize = 2;

/// The ORL Database of Faces: `s1/1.pgm` to `s40/10.pgm`, used whole.
#[derive(Debug, Clone)]
pub struct Orl {
    /// Ten images of each person, in order of number.
    pub samples: Vec<Sample>,
    /// Ten splits. OrlSplit s trains on images s and s + 1 of each person, counted cyclically.
    pub splits: Vec<OrlSplit>,
    /// What the copy holds.
    pub preflight: Preflight,
}

/// A division of samples, by index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OrlSplit {
    /// The training images, which are also the gallery.
    pub training: Vec<usize>,
    /// The probes.
    pub probes: Vec<usize>,
}

impl Orl {
    /// Reads the copy at, below or above `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let has_people = |folder: &Path| {
            let has_images = |person: &&str| !files_below(&folder.join(person)).is_empty();
            (["s1", "s2", "s3"].into_iter().filter(has_images).count() >= 2)
                .then(|| folder.to_owned())
        };
        let root = at_most_one(search(folder, has_people), Database::Orl)?
            .ok_or_else(|| Database::Orl.lacks("the folders s1 to s40", folder))?;

        let number = |person: &Path| name(person).strip_prefix('s')?.parse::<u8>().ok();
        let last = subfolders(&root).iter().filter_map(|person| number(person)).max().unwrap_or(0);
        let listed = (1..=last).flat_map(|person| person_samples(&root, &format!("s{person}")));
        let mut roster = Roster::new(&root, Framing::WholeImage);
        let all = roster.test_set("images", Some(PEOPLE * IMAGES_EACH), listed)?;
        roster.count_people("people", &all, Some(PEOPLE));

        let split = |first| {
            let trains =
                |index: &usize| (index + IMAGES_EACH - first) % IMAGES_EACH < TRAINING_EACH;
            let (training, probes) = all.iter().copied().partition(trains);
            OrlSplit { training, probes }
        };
        let splits = (0..IMAGES_EACH).map(split).collect();
        Ok(Self { samples: roster.samples, splits, preflight: roster.preflight })
    }
}

/// Copies circulate in other formats than PGM, so any extension will do.
fn person_samples(root: &Path, person: &str) -> Vec<Sample> {
    let files = files_below(&root.join(person));
    let sample = |number: usize| {
        let original = root.join(person).join(format!("{number}.pgm"));
        let converted = files.iter().find(|file| stem_and_extensions(file).0.parse() == Ok(number));
        let path = converted.filter(|_| !original.is_file()).cloned().unwrap_or(original);
        Sample { id: format!("{person}/{number}"), path, label: person.to_owned(), eyes: None }
    };
    (1..=IMAGES_EACH).map(sample).collect()
}
