//! Listing, renaming and removing the people and the faces of a gallery.

use std::path::PathBuf;

use anyhow::{Result, bail};
use gaborface_gallery::{EnrolledFace, FaceId, Person};
use gaborface_io::legible;
use serde_json::json;

use crate::console::{Console, counted};
use crate::{finder, galleries};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gaborface list family.db
  gaborface list family.db Ada       (each of her faces: its id, its photo and its box there)")]
pub struct List {
    /// The gallery's file
    gallery: PathBuf,
    /// List this person's faces instead
    name: Option<String>,
}

impl List {
    pub fn run(self, console: &Console) -> Result<()> {
        let gallery = galleries::open(&self.gallery, console)?;
        if let Some(name) = &self.name {
            return gallery.faces(name)?.into_iter().try_for_each(|face| print_face(face, console));
        }
        let people = gallery.people()?;
        if people.is_empty() {
            console.note("nobody is enrolled");
        }
        for Person { name, photos } in people {
            let object = json!({"name": name, "photos": photos});
            console.row(&[&name, &counted(photos, "photo")], object)?;
        }
        Ok(())
    }
}

fn print_face(
    EnrolledFace { id, name, source, .. }: EnrolledFace,
    console: &Console,
) -> Result<()> {
    let (path, bounds) = source.map(|source| (legible(source.path), source.bounds)).unzip();
    let object =
        json!({"id": id, "name": name, "source": path, "box": bounds.map(finder::box_to_json)});
    let [path, place] = [path, bounds.map(finder::place)].map(|text| text.unwrap_or("-".into()));
    console.row(&[&id.to_string(), &path, &place], object)
}

#[derive(clap::Args)]
#[command(
    override_usage = "gaborface rename <GALLERY> <OLD> <NEW> [--merge]\n       \
        gaborface rename <GALLERY> --face <ID> <NEW>",
    after_help = "\
Examples:
  gaborface rename family.db Ada 'Ada Lovelace'
  gaborface rename family.db Mum Ada --merge      (two names for one person)
  gaborface rename family.db --face 17 Bo         (one face was enrolled as the wrong person)"
)]
pub struct Rename {
    /// The gallery's file
    gallery: PathBuf,
    /// The name that the person has, and the new one; with --face, the new one alone
    #[arg(value_name = "NAME", required = true, num_args = 1..=2)]
    names: Vec<String>,
    /// Give just this face to the person named, who may be new; `list GALLERY NAME` shows the ids
    #[arg(long, value_name = "ID", value_delimiter = ',', conflicts_with = "merge")]
    face: Vec<FaceId>,
    /// If somebody has the new name already, make the two one person
    #[arg(long)]
    merge: bool,
}

impl Rename {
    pub fn run(self, console: &Console) -> Result<()> {
        let open = || galleries::open(&self.gallery, console);
        let (text, object) = match (&self.names[..], &self.face[..]) {
            ([new], faces @ [_, ..]) => {
                let photos = open()?.relabel(faces.iter().copied(), new)?;
                (
                    format!("gave {} to {new}", counted(photos, "photo")),
                    json!({"faces": faces, "new": new}),
                )
            }
            ([old, new], []) if self.merge => {
                let photos = open()?.merge(old, new)?;
                let text = format!("gave {} of {old} to {new}", counted(photos, "photo"));
                (text, json!({"old": old, "new": new, "photos": photos}))
            }
            ([old, new], []) => {
                open()?.rename(old, new)?;
                (format!("renamed {old} to {new}"), json!({"old": old, "new": new}))
            }
            _ => bail!("give the old name and the new one, or --face ID and the new one alone"),
        };
        console.row(&[&text], object)
    }
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gaborface remove family.db Bo
  gaborface remove family.db --face 17 18")]
pub struct Remove {
    /// The gallery's file
    gallery: PathBuf,
    /// The people. If one of them is not enrolled, nobody is removed
    #[arg(required_unless_present = "face")]
    names: Vec<String>,
    /// Remove just these faces; `list GALLERY NAME` shows the ids
    #[arg(long, value_name = "ID", num_args = 1.., value_delimiter = ',', conflicts_with = "names")]
    face: Vec<FaceId>,
}

impl Remove {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut gallery = galleries::open(&self.gallery, console)?;
        let (text, object) = if self.face.is_empty() {
            let photos = gallery.remove(&self.names)?;
            let text = format!("removed {} of {}", counted(photos, "photo"), self.names.join(", "));
            (text, json!({"removed": self.names, "photos": photos}))
        } else {
            let photos = gallery.remove_faces(self.face.iter().copied())?;
            (
                format!("removed {}", counted(photos, "photo")),
                json!({"faces": self.face, "photos": photos}),
            )
        };
        if !gallery.learns()? && !gallery.model()?.is_general() {
            console.warn(
                "this gallery holds a trained model; if they were among its training photos, \
                 train it again without them, and give it to `gaborface enroll --model`",
            );
        }
        console.row(&[&text], object)
    }
}
