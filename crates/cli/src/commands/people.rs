//! Listing, renaming and removing the people of a gallery.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use gaborface_gallery::{Gallery, Person};
use serde_json::json;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::console::{Console, counted};

/// Shows the progress of the gallery's changes. During one, the first Ctrl-C has it undone, so that
/// no journal is left beside the file; a second, or one before the change, stops at once.
pub fn watched(mut gallery: Gallery, console: &Console) -> Result<Gallery> {
    let (stop_at_once, bar) = (Arc::new(AtomicBool::new(true)), console.bar().clone());
    flag::register_conditional_default(SIGINT, Arc::clone(&stop_at_once))?;
    flag::register(SIGINT, Arc::clone(&stop_at_once))?;
    let started = AtomicBool::new(false);
    gallery.watch(move |progress| {
        if !started.swap(true, Ordering::Relaxed) {
            stop_at_once.store(false, Ordering::SeqCst);
        }
        bar.show(progress);
        match stop_at_once.load(Ordering::SeqCst) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    Ok(gallery)
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gaborface list family.db")]
pub struct List {
    /// The gallery's file
    gallery: PathBuf,
}

impl List {
    pub fn run(self, console: &Console) -> Result<()> {
        for Person { name, photos } in Gallery::open(self.gallery)?.people()? {
            let text = format!("{name}\t{}", counted(photos, "photo"));
            console.result(text, json!({"name": name, "photos": photos}))?;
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
        watched(Gallery::open(gallery)?, console)?.rename(&old, &new)?;
        console.result(format_args!("renamed {old} to {new}"), json!({"old": old, "new": new}))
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
        let mut gallery = watched(Gallery::open(self.gallery)?, console)?;
        let photos = gallery.remove(&self.names)?;
        if !gallery.learns()? {
            console.warn(
                "this gallery holds a trained model; if they were among its training photos, \
                 train it again without them, and give it to `gaborface enroll --model`",
            );
        }
        let text = format!("removed {} of {}", counted(photos, "photo"), self.names.join(", "));
        console.result(text, json!({"removed": self.names, "photos": photos}))
    }
}
