use std::path::PathBuf;

use anyhow::Result;
use gaborface_io::legible;

use crate::batch::{self, PHOTOS_HELP};
use crate::console::Console;
use crate::finder::{self, DetectorArgs, Faceless, FinderArgs, SizeArgs};

#[derive(clap::Args)]
#[command(after_help = "\
Prints a line for each face: the photo, the box as WIDTHxHEIGHT+X+Y, and the eyes, image-left first.
In JSON the box is [x, y, width, height]. Positions are pixels of the upright image, after any EXIF
orientation.

Example:
  gaborface detect holiday/ --json")]
pub struct Args {
    #[arg(help = PHOTOS_HELP, required = true)]
    photos: Vec<PathBuf>,
    #[command(flatten)]
    weights: DetectorArgs,
    #[command(flatten)]
    size: SizeArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut entries = batch::gather(&self.photos, console);
        entries.iter_mut().for_each(|entry| entry.eyes = None);
        let args = FinderArgs { aligned: false, weights: self.weights };
        let finder = self.size.applied_to(args.finder(&entries, console)?);
        let mut faceless = Faceless::default();
        let found = batch::process(&entries, console, |entry| finder::all_faces(&finder, entry));
        for (entry, faces) in found.flatten() {
            faceless.count(entry, &faces);
            for face in faces {
                let Some(eyes) = face.eyes() else { continue };
                let [left, right] =
                    [eyes.left(), eyes.right()].map(|eye| format!("{:.1},{:.1}", eye.x, eye.y));
                let fields: [&str; _] =
                    [&legible(&entry.path), &finder::place(face.bounds), &left, &right];
                console.row(&fields, finder::to_json(&face, &entry.path))?;
            }
        }
        faceless.report(console);
        Ok(())
    }
}
