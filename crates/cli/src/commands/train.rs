use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use gaborface::{
    Error, FEWEST_PEOPLE_TO_CALIBRATE, Image, Labels, Method, Note, Recipe, Size, TrainOptions,
};
use gaborface_gallery::{SearchParams, normalised_name};
use gaborface_io::interrupt::uninterrupted;
use gaborface_io::{Entry, legible};

use super::info;
use crate::batch::{self, PHOTOS_HELP};
use crate::console::Console;
use crate::finder::{self, FinderArgs};
use crate::outputs::Output;

#[derive(clap::Args)]
#[command(after_help = "\
A model learns what sets faces apart, so its people need not be those whom you will enrol. It wants
many people with several photos each. For a few people, plain `gaborface enroll` is all you need.

Examples:
  gaborface train many-people/ --output faces.model
  gaborface train list.csv --aligned --recipe gabor-lbp --output faces.model")]
pub struct Args {
    #[arg(help = PHOTOS_HELP, required = true)]
    photos: Vec<PathBuf>,
    /// Where to write the model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// best, quick, gabor-lbp, curvature, or a TOML file
    #[arg(long, value_name = "NAME|FILE", default_value = "best")]
    recipe: PathBuf,
    #[command(flatten)]
    faces: FinderArgs,
}

/// One training face.
struct Sample {
    name: String,
    crop: Image<u8>,
    /// Its size, if it came cropped.
    given: Option<Size>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let recipe = Recipe::named_or_file(&self.recipe, |path| gaborface_io::read_text(path))?;
        Output::MODEL.check(&self.output)?;
        let mut entries = batch::gather_people(&self.photos, console);
        let remedy = "give a folder with one subfolder for each person, or a list with labels";
        batch::keep_labelled(&mut entries, remedy, console);
        let offered = Labels::new(entries.iter().map(|entry| &entry.label));
        require_people(&recipe, offered.classes())?;
        recipe.check_memory(&offered)?;

        let finder = self.faces.finder(&entries, console)?;
        let prepare = |entry: &Entry| {
            let name = normalised_name(entry.label.as_deref().unwrap_or_default())?;
            let face = finder::subject(&finder, entry)?;
            Ok(Sample { name, crop: face.portrait.crop(&recipe)?, given: face.crop_size() })
        };
        let faces: Vec<_> = batch::process(&entries, console, prepare).flatten().collect();
        batch::warn_of_odd_sizes(faces.iter().map(|(entry, face)| (*entry, face.given)), console);
        let labels = Labels::new(faces.iter().map(|(_, face)| &face.name));
        require_people(&recipe, labels.classes())?;

        let path = |face: usize| faces[face].0.path.as_path();
        let progress = |progress| {
            console.bar().show(progress);
            std::ops::ControlFlow::Continue(())
        };
        let options = TrainOptions { calibrate: true, progress: Some(&progress) };
        let crops = faces.iter().map(|(_, face)| &face.crop);
        let model = recipe.train_with(crops, &labels, options).map_err(|error| match error {
            Error::Face { index, problem } => anyhow!("{}: {problem}", legible(path(index))),
            other => other.into(),
        })?;
        for note in &model.summary().notes {
            if let Note::ConflictingDuplicates(copies) = note {
                let cause = "left out, as it appears under two names; keep it under one only";
                copies.iter().for_each(|&copy| console.fail(path(copy), cause));
            }
        }
        require_people(&recipe, model.summary().people)?;
        uninterrupted(|| model.save(&self.output))?;
        let face = model.templates([&faces[0].1.crop])?;
        let far = SearchParams::default().false_alarm_rate;
        if model.scores(&face, &face)?[(0, 0)] < model.threshold(far, 1)?.score {
            console.warn(
                "these people are too few for this recipe: at the usual false-alarm rate, not even \
                 a face and its copy would match; train on more people, or use `--recipe quick`",
            );
        }
        info::describe_model(&model, console)
    }
}

/// With too few people a model would have no threshold, and so could decide nothing.
fn require_people(recipe: &Recipe, people: usize) -> Result<()> {
    ensure!(people > 0, "there is no usable, labelled photo to learn from");
    ensure!(
        people >= FEWEST_PEOPLE_TO_CALIBRATE || matches!(recipe.method, Method::Whitened(_)),
        "the recipe `{}` needs at least {FEWEST_PEOPLE_TO_CALIBRATE} people to set its threshold, \
         but got {people}; use `--recipe quick`, or plain `gaborface enroll`, which learns by itself",
        recipe.name
    );
    Ok(())
}
