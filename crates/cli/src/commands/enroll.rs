use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gaborface::Model;
use gaborface_gallery::{
    Counts, Enrolled, Gallery, ModelChoice, check_model_size, normalised_name,
};
use gaborface_io::legible;
use serde_json::json;

use crate::batch::{self, PHOTOS_HELP};
use crate::console::{Console, counted};
use crate::finder::{self, FinderArgs};
use crate::{galleries, scoring};

#[derive(clap::Args)]
#[command(after_help = "\
Each photo must be plainly of one person. A photo that is enrolled already changes nothing. A new
gallery uses the built-in model or, with --aligned, learns from whoever is enrolled.

Examples:
  gaborface enroll family.db people/                   (people/Ada/*.jpg, people/Bo/*.jpg, ...)
  gaborface enroll family.db --name Ada one.jpg two.jpg
  gaborface enroll family.db --model faces.model       (move everyone to a trained model)
  gaborface enroll family.db --model general           (or to the built-in one)")]
pub struct Args {
    /// The gallery's file
    gallery: PathBuf,
    #[arg(help = PHOTOS_HELP, required_unless_present_any = ["model", "learn"])]
    photos: Vec<PathBuf>,
    /// Whom all the photos show, whatever their folders or lists say
    #[arg(long, value_parser = normalised_name)]
    name: Option<String>,
    /// From now on use this trained model, or `general`, for those enrolled earlier too
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// From now on learn from whoever is enrolled, with nothing pretrained, and relearn now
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
        let exists = self.gallery.metadata().is_ok_and(|file| file.len() > 0);
        let before =
            exists.then(|| model_of(&galleries::open(&self.gallery, console)?)).transpose()?;
        let kept = before.as_ref().filter(|_| !self.learn).map(|(model, _)| model);
        let mut finder = self.faces.finder(&entries, console)?;
        if let Some(model) = model.as_ref().or(kept) {
            finder = finder.covering(model.recipe().crop);
        }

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
        if !exists || !matches!(choice, ModelChoice::Keep) {
            let (now, before) = (model_of(&gallery)?, before.as_ref());
            console.note(change_of_model(&legible(&self.gallery), before, &now));
        }
        let Counts { people, photos } = gallery.counts()?;
        if model.is_some()
            && photos > 0
            && !gallery.identifier(Default::default())?.names_its_own_photos()?
        {
            console.warn(scoring::NAMES_NOBODY);
        }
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

/// A gallery's model, and its name.
fn model_of(gallery: &Gallery) -> Result<(Model, String)> {
    let model = gallery.model()?;
    let name = scoring::name(&model, gallery.learns()?);
    Ok((model, name))
}

fn change_of_model(
    gallery: &str,
    before: Option<&(Model, String)>,
    now: &(Model, String),
) -> String {
    let (model, name) = now;
    match before {
        None => format!("{gallery} uses {name}"),
        Some((old, was)) if was == name && old.fingerprint() == model.fingerprint() => {
            format!("{gallery} still uses {name}")
        }
        Some((_, was)) => format!(
            "{gallery} now uses {name}, in place of {was}; every template was made again, so scores \
             and thresholds have changed"
        ),
    }
}

fn storable_model(path: &Path) -> Result<Model> {
    check_model_size(path.metadata().map_or(0, |file| file.len()))
        .with_context(|| legible(path))?;
    scoring::load(path)
}
