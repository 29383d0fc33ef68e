use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::locate::{at_most_one, files_below, name, search, stem_and_extensions, subfolders};
use crate::roster::{Framing, Roster};
use crate::{Database, Error, Preflight, Sample};

const PEOPLE: usize = 38;
const SUBSET_SIZES: [usize; 5] = [263, 456, 455, 526, 714];
/// The widest angle, in degrees, between light and camera in subsets 1 to 4. The third is 52, not
/// 50, which gives the customary 7, 12, 12, 14 and 19 lights.
const SUBSET_LIMITS: [f64; 4] = [12.01, 25.01, 52.0, 77.0];

/// The cropped Extended Yale Face Database B, used whole and divided by the angle of the light.
#[derive(Debug, Clone)]
pub struct YaleB {
    /// The images, without the ambient ones and those that the archive marks `.bad`.
    pub samples: Vec<Sample>,
    /// Subsets 1 to 5. The first trains and is the gallery; the others are probes.
    pub subsets: [Vec<usize>; 5],
    /// What the copy holds.
    pub preflight: Preflight,
}

impl YaleB {
    /// Reads the copy at, below or above `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let database = Database::YaleB;
        let has_people = |folder: &Path| (!people(folder).is_empty()).then(|| folder.to_owned());
        let (uncropped, cropped): (Vec<_>, _) =
            search(folder, has_people).into_iter().partition(|root| has_other_poses(root));
        let Some(root) = at_most_one(cropped, database)? else {
            let reason = "these are the uncropped images, and the protocol needs CroppedYale";
            return Err(match uncropped.into_iter().next() {
                Some(folder) => Error::WrongEdition { database, folder, reason },
                None => database.lacks("the folders yaleB01 to yaleB39", folder),
            });
        };

        let mut roster = Roster::new(&root, Framing::WholeImage);
        let listed = list(&root);
        let mut subsets: [Vec<usize>; 5] = Default::default();
        for (index, set) in subsets.iter_mut().enumerate() {
            let members = listed.iter().filter(|(subset, _)| *subset == index);
            let members = members.map(|(_, sample)| sample.clone());
            *set = roster.test_set(
                &format!("subset {}", index + 1),
                Some(SUBSET_SIZES[index]),
                members,
            )?;
        }
        roster.count_people("people", &subsets.concat(), Some(PEOPLE));
        Ok(Self { samples: roster.samples, subsets, preflight: roster.preflight })
    }
}

fn people(root: &Path) -> Vec<PathBuf> {
    let number = |folder: &PathBuf| name(folder).strip_prefix("yaleB")?.parse::<u8>().ok();
    subfolders(root).into_iter().filter(|folder| number(folder).is_some()).collect()
}

fn has_other_poses(root: &Path) -> bool {
    let files = people(root).first().map(|person| files_below(person)).unwrap_or_default();
    files.iter().any(|file| name(file).contains("_P01A"))
}

/// Every person under every light, with its subset, but for the images known to be damaged.
fn list(root: &Path) -> Vec<(usize, Sample)> {
    let people = people(root);
    let (mut files, mut damaged, mut lights) = (BTreeMap::new(), BTreeSet::new(), BTreeMap::new());
    for file in people.iter().flat_map(|person| files_below(person)) {
        let (stem, extensions) = stem_and_extensions(&file);
        let Some((_, light)) = stem.split_once("_P00") else { continue };
        let Some(subset) = subset(light) else { continue };
        lights.insert(light.to_owned(), subset);
        if extensions.ends_with("bad") {
            damaged.insert(stem.to_owned());
        } else if extensions == "pgm" || !files.contains_key(stem) {
            files.insert(stem.to_owned(), file.clone());
        }
    }

    // Some copies come without the damaged files, and have all the others.
    let is_whole = files.len() == SUBSET_SIZES.iter().sum();
    let mut listed = Vec::new();
    for folder in &people {
        for (light, &subset) in &lights {
            let person = name(folder).to_owned();
            let id = format!("{person}_P00{light}");
            let path = match files.remove(&id) {
                Some(path) => path,
                None if is_whole || damaged.contains(&id) => continue,
                None => folder.join(format!("{id}.pgm")),
            };
            listed.push((subset, Sample { id, path, label: person, eyes: None }));
        }
    }
    listed
}

/// The subset, from 0, of a light written like `A-035E+15`.
fn subset(light: &str) -> Option<usize> {
    let (azimuth, elevation) = light.strip_prefix('A')?.split_once('E')?;
    let cosine = |degrees: &str| Some(f64::from(degrees.parse::<i16>().ok()?).to_radians().cos());
    let angle = (cosine(azimuth)? * cosine(elevation)?).acos().to_degrees();
    Some(SUBSET_LIMITS.partition_point(|&limit| limit < angle))
}
