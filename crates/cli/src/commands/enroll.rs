use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gaborface::Model;
use gaborface_gallery::{Counts, Enrolled, ModelChoice, check_model_size, normalised_name};
use gaborface_io::legible;
use serde_json::json;

use crate::batch::{self, PHOTOS_HELP};
use crate::console::{Console, counted};
use crate::finder::{self, FinderArgs};
use crate::galleries;

#[derive(clap::Args)]
#[command(after_help = "\
Each photo must be plainly of one person. A photo that is enrolled already changes nothing.

Examples:
  gaborface enroll family.db people/                   (people/Ada/*.jpg, people/Bo/*.jpg, ...)
  gaborface enroll family.db --name Ada one.jpg two.jpg
  gaborface enroll family.db --model faces.model       (move everyone to a trained model)")]
pub struct Args {
    /// The gallery's file
    gallery: PathBuf,
    #[arg(help = PHOTOS_HELP, required_unless_present_any = ["model", "learn"])]
    photos: Vec<PathBuf>,
    /// Whom all the photos show, whatever their folders or lists say
    #[arg(long, value_parser = normalised_name)]
    name: Option<String>,
    /// From now on use this trained model as it is, for those enrolled earlier too
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// From now on learn from whoever is enrolled, as a new gallery does, and relearn now
    #[arg(long, conflicts_with = "model")]
    learn: bool,
    #[command(flatten)]
    faces: FinderArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let model = self.model.as_deref().map(storable_model).transpose()?;
        let choice = match &model {
            Some(model) => ModelChoice::Trained(model),
            None if self.learn => ModelChoice::Learn,
            None => ModelChoice::Keep,
        };
        let gather = if self.name.is_some() { batch::gather } else { batch::gather_people };
        let mut entries = gather(&self.photos, console);
        if self.name.is_some() {
            entries.iter_mut().for_each(|entry| entry.label.clone_from(&self.name));
        }
        let remedy =
            "give --name, a folder with one subfolder for each person, or a list with labels";
        batch::keep_labelled(&mut entries, remedy, console);
        let finder = self.faces.finder(&entries, console)?;

        let found = batch::process(&entries, console, |entry| finder::subject(&finder, entry));
        let mut found = found.flatten().peekable();
        ensure!(found.peek().is_some() || self.photos.is_empty(), "no photo could be enrolled");
        let mut gallery = galleries::open_or_create(&self.gallery, console)?;
        let mut offered = Vec::new();
        let faces = found.map(|(entry, face)| {
            offered.push((entry, face.crop_size()));
            (entry.label.as_deref().unwrap_or_default(), face.portrait)
        });
        let outcomes = gallery.enroll_with(faces, choice)?;
        batch::warn_of_odd_sizes(offered.iter().copied(), console);

        let (mut added, mut already) = (0, 0);
        for ((entry, _), outcome) in offered.into_iter().zip(outcomes) {
            match outcome {
                Ok(Enrolled::Added) => added += 1,
                Ok(Enrolled::Already) => already += 1,
                Err(refusal) => console.fail(&entry.path, refusal),
            }
        }
        let Counts { people, photos } = gallery.counts()?;
        let text = format!(
            "added {}{}; {} now has {} of {}",
            counted(added, "photo"),
            if already > 0 { format!(" ({already} enrolled already)") } else { String::new() },
            legible(&self.gallery),
            counted(photos, "photo"),
            counted(people, "person"),
        );
        let object =
            json!({"added": added, "already": already, "photos": photos, "people": people});
        console.row(&[&text], object)
    }
}

fn storable_model(path: &Path) -> Result<Model> {
    check_model_size(path.metadata().map_or(0, |file| file.len()))
        .with_context(|| legible(path))?;
    Ok(Model::load(path)?)
}
