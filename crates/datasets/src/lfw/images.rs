//! Finding LFW-a, and telling it from the editions whose eyes are elsewhere.

use std::path::{Path, PathBuf};

use super::ALIGNED_EYES;
use super::lists::Person;
use crate::locate::{at_most_one, name, nearest_file, search, subfolders};
use crate::roster::{Framing, Roster};
use crate::{Database, Error, Sample};

/// The names under which LFW-a is shipped and kept.
const ALIGNED_NAMES: [&str; 4] = ["lfw2", "lfw-a", "lfwa", "lfw_a"];
/// How many people are looked at to recognise a folder.
const PEOPLE_INSPECTED: usize = 12;

pub(super) struct Images {
    root: PathBuf,
    /// The folder that the user named.
    start: PathBuf,
}

impl Images {
    pub(super) fn find(start: &Path) -> Result<Self, Error> {
        let database = Database::Lfw;
        let has_people = |folder: &Path| first_images(folder).next().map(|_| folder.to_owned());
        let (mut grey, colour): (Vec<_>, Vec<_>) =
            search(start, has_people).into_iter().partition(|root| is_grey(root));
        if grey.iter().any(|root| has_aligned_name(root)) {
            grey.retain(|root| has_aligned_name(root));
        }
        let reason = "these colour images are the original or funnelled LFW, and the protocol needs \
                      LFW-a, which is grey and has the eyes at fixed places";
        match (at_most_one(grey, database)?, colour.into_iter().next()) {
            (Some(root), _) => Ok(Self { root, start: start.to_owned() }),
            (None, Some(folder)) => Err(Error::WrongEdition { database, folder, reason }),
            (None, None) => Err(database.lacks("the images of LFW-a (lfw2)", start)),
        }
    }

    /// The list called `file`.
    pub(super) fn list(&self, file: &str) -> Result<PathBuf, Error> {
        let found =
            nearest_file(&self.start, &[file]).or_else(|| nearest_file(&self.root, &[file]));
        found.ok_or_else(|| Database::Lfw.lacks(format!("{file} beside the images"), &self.root))
    }

    pub(super) fn roster(&self) -> Roster {
        let mut roster = Roster::new(&self.root, Framing::ByEyes);
        if !has_aligned_name(&self.root) {
            roster.preflight.notes.push(format!(
                "{} is taken for LFW-a only because its images are grey; if they are not aligned \
                 like LFW-a, the results mean nothing",
                self.root.display()
            ));
        }
        roster
    }

    pub(super) fn sample(&self, person: &str, number: usize) -> Sample {
        let id = format!("{person}_{number:04}");
        let path = self.root.join(person).join(format!("{id}.jpg"));
        Sample { id, path, person: person.to_owned(), eyes: Some(ALIGNED_EYES) }
    }

    /// The first `most` images of `person`.
    pub(super) fn first(&self, person: &Person, most: usize) -> Vec<Sample> {
        (1..=person.images.min(most)).map(|number| self.sample(&person.name, number)).collect()
    }
}

fn first_images(root: &Path) -> impl Iterator<Item = PathBuf> {
    let first = |person: PathBuf| person.join(format!("{}_0001.jpg", name(&person)));
    subfolders(root).into_iter().take(PEOPLE_INSPECTED).map(first).filter(|image| image.is_file())
}

fn is_grey(root: &Path) -> bool {
    let mut images = first_images(root).filter_map(|path| gaborface_io::read_rgb(path).ok());
    images.all(|image| {
        image.as_slice().iter().all(|&[red, green, blue]| red == green && green == blue)
    })
}

fn has_aligned_name(root: &Path) -> bool {
    let real = root.canonicalize().unwrap_or_default();
    [root, &real].iter().any(|path| ALIGNED_NAMES.contains(&&*name(path).to_lowercase()))
}
