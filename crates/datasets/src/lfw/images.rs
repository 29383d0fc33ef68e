//! Finding LFW's images, and telling its editions apart.

use std::path::{Path, PathBuf};

use gaborface_tensor::{Eyes, Point};

use super::lists::Person;
use crate::locate::{at_most_one, name, nearest_file, search, subfolders};
use crate::roster::{Framing, Roster};
use crate::{Database, Error, Sample};

/// Where LFW-a puts the eyes.
pub const ALIGNED_EYES: Eyes = Eyes::new(Point::new(103.0, 110.0), Point::new(147.0, 110.0));

/// The editions of LFW's images that protocols run on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    /// LFW-a: grey, with the eyes at [`ALIGNED_EYES`].
    Aligned,
    /// The original colour photos. Their samples have no eyes: the subject is the central face.
    Original,
}

/// The names under which LFW-a is shipped and kept.
const ALIGNED_NAMES: [&str; 4] = ["lfw2", "lfw-a", "lfwa", "lfw_a"];
/// How many people are looked at to recognise a folder.
const PEOPLE_INSPECTED: usize = 12;

pub(super) struct Images {
    pub(super) edition: Edition,
    root: PathBuf,
    /// The folder that the user named.
    start: PathBuf,
}

impl Images {
    /// Finds the edition that is `wanted`; with no wish, LFW-a and failing that the original.
    pub(super) fn find(start: &Path, wanted: Option<Edition>) -> Result<Self, Error> {
        let database = Database::Lfw;
        let has_people = |folder: &Path| first_images(folder).next().map(|_| folder.to_owned());
        let (mut grey, colour): (Vec<_>, Vec<_>) =
            search(start, has_people).into_iter().partition(|root| is_grey(root));
        if grey.iter().any(|root| has_aligned_name(root)) {
            grey.retain(|root| has_aligned_name(root));
        }
        // Only its name tells a colour edition that has been aligned.
        let (realigned, original): (Vec<_>, Vec<_>) = colour.into_iter().partition(|root| {
            has_aligned_name(root) || names(root).iter().any(|name| name.contains("funnel"))
        });
        let edition =
            wanted.unwrap_or(if grey.is_empty() { Edition::Original } else { Edition::Aligned });
        let (roots, others) =
            if edition == Edition::Aligned { (grey, original) } else { (original, grey) };
        let (needed, reason) = match wanted {
            Some(Edition::Aligned) => ("the images of LFW-a (lfw2)", "these images are not LFW-a"),
            Some(Edition::Original) => {
                ("the original photos (lfw)", "these images are not the original colour photos")
            }
            None => (
                "the original photos (lfw) or LFW-a (lfw2)",
                "these images are neither the original photos nor LFW-a, which is grey",
            ),
        };
        match (at_most_one(roots, database)?, others.into_iter().chain(realigned).next()) {
            (Some(root), _) => Ok(Self { edition, root, start: start.to_owned() }),
            (None, Some(folder)) => Err(Error::WrongEdition { database, folder, reason }),
            (None, None) => Err(database.lacks(needed, start)),
        }
    }

    /// The list called `file`.
    pub(super) fn list(&self, file: &str) -> Result<PathBuf, Error> {
        let found =
            nearest_file(&self.start, &[file]).or_else(|| nearest_file(&self.root, &[file]));
        found.ok_or_else(|| Database::Lfw.lacks(format!("{file} beside the images"), &self.root))
    }

    pub(super) fn roster(&self) -> Roster {
        if self.edition == Edition::Original {
            return Roster::new(&self.root, Framing::WholeImage);
        }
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
        let eyes = (self.edition == Edition::Aligned).then_some(ALIGNED_EYES);
        Sample { id, path, label: person.to_owned(), eyes }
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
    names(root).iter().any(|name| ALIGNED_NAMES.contains(&name.as_str()))
}

/// The folder's name and, if it is a link, its target's; in lower case.
fn names(root: &Path) -> [String; 2] {
    [root, &root.canonicalize().unwrap_or_default()].map(|path| name(path).to_lowercase())
}
