//! Listing, renaming and removing the people of a gallery.

use std::path::PathBuf;

use anyhow::Result;
use gaborface_gallery::Person;
use serde_json::json;

use crate::console::{Console, counted};
use crate::galleries;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gaborface list family.db")]
pub struct List {
    /// The gallery's file
    gallery: PathBuf,
}

impl List {
    pub fn run(self, console: &Console) -> Result<()> {
        let people = galleries::open(&self.gallery, console)?.people()?;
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

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gaborface rename family.db Ada 'Ada Lovelace'")]
pub struct Rename {
    /// The gallery's file
    gallery: PathBuf,
    /// The name that the person has
    old: String,
    /// A name that nobody has
    new: String,
}

impl Rename {
    pub fn run(self, console: &Console) -> Result<()> {
        let Self { gallery, old, new } = self;
        galleries::open(&gallery, console)?.rename(&old, &new)?;
        console.row(&[&format!("renamed {old} to {new}")], json!({"old": old, "new": new}))
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gaborface remove family.db Bo")]
pub struct Remove {
    /// The gallery's file
    gallery: PathBuf,
    /// The people. If one of them is not enrolled, nobody is removed
    #[arg(required = true)]
    names: Vec<String>,
}

impl Remove {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut gallery = galleries::open(&self.gallery, console)?;
        let photos = gallery.remove(&self.names)?;
        if !gallery.learns()? && !gallery.model()?.is_general() {
            console.warn(
                "this gallery holds a trained model; if they were among its training photos, \
                 train it again without them, and give it to `gaborface enroll --model`",
            );
        }
        let text = format!("removed {} of {}", counted(photos, "photo"), self.names.join(", "));
        console.row(&[&text], json!({"removed": self.names, "photos": photos}))
    }
}
