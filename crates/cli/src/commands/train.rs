use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use gaborface::{Error, Labels, Note, Progress, Recipe, SearchParams, Verdict, normalised_name};
use gaborface_general::Training;
use gaborface_io::interrupt::uninterrupted;
use gaborface_io::{Entry, legible};

use super::info;
use crate::batch::{self, PHOTOS_HELP};
use crate::console::Console;
use crate::finder::{self, FinderArgs};
use crate::outputs::Output;
use crate::scoring;

#[derive(clap::Args)]
#[command(after_help = "\
A model learns what sets faces apart, so its people need not be those whom you will enrol. With no
--recipe, the built-in model is adapted to your photos, which takes 8 people; --aligned crops train
`quick`, or `best` from 200 people. A recipe starts from nothing, and wants hundreds of people.

Examples:
  gaborface train many-people/ --output faces.model
  gaborface train list.csv --aligned --recipe gabor-lbp --output faces.model")]
pub struct Args {
    #[arg(help = PHOTOS_HELP, required = true)]
    photos: Vec<PathBuf>,
    /// Where to write the model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Train afresh: best, quick, gabor-lbp, curvature, a baseline such as fisherfaces, or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    recipe: Option<PathBuf>,
    #[command(flatten)]
    faces: FinderArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let named = |given| Recipe::named_or_file(given, |path| gaborface_io::read_text(path));
        let recipe = self.recipe.as_deref().map(named).transpose()?;
        Output::MODEL.check(&self.output)?;
        let mut entries = batch::gather_people(&self.photos, console);
        let remedy = "give a folder with one subfolder for each person, or a list with labels";
        batch::keep_labelled(&mut entries, remedy, console);
        let first = entries.first().context("there is no usable, labelled photo to learn from")?;
        let offered = Labels::new(entries.iter().map(|entry| &entry.label));
        let training = match recipe {
            Some(recipe) => Training::Afresh(recipe.into()),
            None => Training::suited_to(self.faces.route(first), offered.classes())?,
        };
        training.check(&offered).map_err(advised)?;

        let finder = self.faces.finder(&entries, console)?.covering(training.recipe().crop);
        let prepare = |entry: &Entry| {
            let name = normalised_name(entry.label.as_deref().unwrap_or_default())?;
            let face = finder::subject(&finder, entry)?;
            face.portrait.crop(training.recipe())?;
            Ok((name, face))
        };
        let (entries, (names, faces)): (Vec<_>, (Vec<_>, Vec<_>)) =
            batch::process(&entries, console, prepare).flatten().unzip();
        let sizes = faces.iter().map(|face| face.crop_size());
        batch::warn_of_odd_sizes(entries.iter().copied().zip(sizes), console);

        let progress = |Progress { stage, done, total }| {
            console.bar().show(stage, done, total);
            ControlFlow::Continue(())
        };
        let portraits = faces.iter().map(|face| &face.portrait);
        let model = training.run(portraits, &Labels::new(names), Some(&progress));
        let model = model.map_err(|error| match error {
            Error::Face { index, problem } => {
                anyhow!("{}: {problem}", legible(&entries[index].path))
            }
            other => advised(other),
        })?;
        for note in &model.summary().notes {
            if let Note::ConflictingDuplicates(copies) = note {
                let cause = "left out, as it appears under two names; keep it under one only";
                copies.iter().for_each(|&copy| console.fail(&entries[copy].path, cause));
            }
        }
        uninterrupted(|| model.save(&self.output))?;
        let (face, far) = (&faces[0].portrait, SearchParams::default().false_alarm_rate);
        if model.verify(face, face, far)?.verdict != Verdict::Same {
            console.warn(scoring::NAMES_NOBODY);
        }
        info::describe_model(&model, console)
    }
}

fn advised(error: Error) -> anyhow::Error {
    match error {
        Error::TooFewPeople { found: 0, .. } => anyhow!("there is no usable photo to learn from"),
        Error::TooFewPeople { needed, found, .. } => anyhow!(
            "this model needs at least {needed} people to set its threshold, but got {found}; use \
             `--recipe quick`, or plain `gaborface enroll`, which needs no training"
        ),
        other => other.into(),
    }
}
