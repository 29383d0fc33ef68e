mod folders;
mod sheet;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gaborface::{Album, Clustering, Index, Model, Progress, Route, SearchParams};
use gaborface_gallery::Cause;
use gaborface_io::legible;
use serde_json::json;

pub use self::folders::is_unnamed;
use self::folders::{Folders, Place};
use crate::batch::{self, PHOTOS_HELP};
use crate::console::{Console, counted};
use crate::finder::{self, Faceless, FinderArgs, SizeArgs};
use crate::{galleries, scoring};

#[derive(clap::Args)]
#[command(after_help = "\
Prints a line for each face, with tabs between the photo, the group's number and the face's box. The
largest group comes first, and the faces that stand alone come last, with `-`. Groups err towards
purity, so one person may have several. Two faces of one photo never share a group.

Examples:
  gaborface cluster album/ --output groups/      (then rename the folders, and enroll groups/)
  gaborface cluster album/ --gallery family.db   (who else is there?)")]
pub struct Args {
    #[arg(help = PHOTOS_HELP, required = true)]
    photos: Vec<PathBuf>,
    /// Leave out the faces that this gallery names, and use its model
    #[arg(long)]
    gallery: Option<PathBuf>,
    /// Write a folder of faces for each group, and index.html, into this new or empty folder
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// A trained model, or `general` [default: the built-in one; with --aligned, `quick` untrained]
    #[arg(long, value_name = "FILE", conflicts_with = "gallery")]
    model: Option<PathBuf>,
    /// How often a stranger may pass for a group's person; more gives larger, less pure groups
    #[arg(long, value_name = "RATE", default_value_t = Album::USUAL_RATE, value_parser = scoring::rate)]
    far: f64,
    #[command(flatten)]
    faces: FinderArgs,
    #[command(flatten)]
    size: SizeArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let (model, known) = self.model_and_people(console)?;
        model.threshold(self.far, 1)?;
        let folders = self.output.as_deref().map(Folders::check).transpose()?;
        let entries = batch::gather_album(&self.photos, console);
        if let (Some(known), Some(path), Some(entry)) = (&known, &self.gallery, entries.first()) {
            known.check_route(self.faces.route(entry)).with_context(|| legible(path))?;
        }
        let finder = self.faces.finder(&entries, console)?.covering(model.recipe().crop);
        let finder = self.size.applied_to(finder);

        let (mut album, mut places) = (Album::new(&model).at_rate(self.far), Vec::new());
        let mut faceless = Faceless::default();
        let described = batch::process(&entries, console, |entry| {
            let faces = finder::all_faces(&finder, entry)?;
            let templates = model.templates(faces.iter().map(|face| &face.portrait));
            let places = Vec::from_iter(faces.iter().map(|face| (face.bounds, face.landmarks)));
            Ok((templates.map_err(gaborface::Refusal::from)?, places))
        });
        for (entry, (templates, found)) in described.flatten() {
            faceless.count(entry, &found);
            album.add_photo(&templates, self.faces.route(entry))?;
            places.extend(found.into_iter().map(|(bounds, landmarks)| Place {
                entry,
                bounds,
                landmarks,
            }));
        }
        faceless.report(console);

        let show = |Progress { stage, done, total }| {
            console.bar().show(stage, done, total);
            ControlFlow::Continue(())
        };
        let found = match &known {
            Some(known) => album.cluster_unknown(known, Some(&show))?,
            None => album.cluster(Some(&show))?,
        };
        console.note(summary(&found));
        if let Some(folders) = folders.filter(|_| !entries.is_empty()) {
            let page = folders.write(&found.groups, &places, &summary(&found), console)?;
            console.note(format_args!("{} shows the groups", legible(page)));
        }
        print(&found, &places, console)
    }

    /// An empty gallery knows nobody.
    fn model_and_people(&self, console: &Console) -> Result<(Model, Option<Index>)> {
        if let Some(path) = &self.gallery {
            match galleries::open(path, console)?.identifier(SearchParams::default()) {
                Err(error) if matches!(error.cause, Cause::Empty) => {}
                index => {
                    let index = index?;
                    if index.model().open_set_rule().is_none() && !self.faces.aligned {
                        console.note(WEAK_MODEL);
                    }
                    return Ok((index.model().clone(), Some(index)));
                }
            }
        }
        let route = if self.faces.aligned { Route::WholeCrop } else { Route::Landmarks };
        Ok((scoring::given_or_suited(self.model.as_deref(), route)?, None))
    }
}

const WEAK_MODEL: &str = "this gallery's model groups only very alike photos; the built-in one \
    finds far more, and `enroll --model general` moves the gallery to it";

fn summary(Clustering { groups, alone, known, .. }: &Clustering) -> String {
    let grouped = counted(groups.iter().map(|group| group.faces.len()).sum(), "face");
    let known = match known.len() {
        0 => String::new(),
        count => format!(", and {count} left out as known"),
    };
    format!("{grouped} in {}; {} alone{known}", counted(groups.len(), "group"), alone.len())
}

fn print(found: &Clustering, places: &[Place<'_>], console: &Console) -> Result<()> {
    let grouped = (1..).zip(&found.groups).map(|(number, group)| (Some(number), &group.faces));
    for (number, faces) in grouped.chain([(None::<usize>, &found.alone)]) {
        let group = number.map_or("-".into(), |number| number.to_string());
        for Place { entry, bounds, .. } in faces.iter().map(|&face| &places[face]) {
            let path = legible(&entry.path);
            let object =
                json!({"path": path, "box": finder::box_to_json(*bounds), "group": number});
            console.row(&[&path, &group, &finder::place(*bounds)], object)?;
        }
    }
    Ok(())
}
