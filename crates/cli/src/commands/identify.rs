use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gaborface_gallery::{Candidate, Gallery, Identification, SearchParams};
use gaborface_io::{AnnotatedCopy, AnnotatedFolder, legible, read_rgb};
use gaborface_photos::FoundFace;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::batch::{self, PHOTOS_HELP};
use crate::console::{Console, unless_pipe_is_closed};
use crate::draw::{BLUE, Canvas, ORANGE};
use crate::finder::{self, FinderArgs};
use crate::scoring::{self, RateArgs};
use crate::{galleries, outputs};

const UNKNOWN: &str = "unknown";

#[derive(clap::Args)]
#[command(after_help = "\
Prints a line for each face, with tabs between the photo, the name, the face's box and the
candidates. A higher score means more alike. In one photo a name goes to one face only, unless the
others are as plainly that person.

Examples:
  gaborface identify family.db holiday/*.jpg
  gaborface identify family.db holiday/ --draw named/
  gaborface identify family.db door.jpg --far 0.1% --json")]
pub struct Args {
    /// The gallery's file
    gallery: PathBuf,
    #[arg(help = PHOTOS_HELP, required = true)]
    photos: Vec<PathBuf>,
    /// How many candidates to list for each face
    #[arg(long, value_name = "K", default_value_t = SearchParams::default().top, value_parser = top)]
    top: usize,
    #[command(flatten)]
    rate: RateArgs,
    /// Put copies with boxes and names in this folder, as FOLDER/PHOTO.faces.jpg
    #[arg(long, value_name = "DIR")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    faces: FinderArgs,
}

fn top(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&top| top > 0).ok_or("give a whole number from 1 upward")
}

type Named<'a> = (&'a FoundFace, Identification<'a>);

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let gallery = galleries::open(&self.gallery, console)?;
        let params = SearchParams { false_alarm_rate: self.rate.far, top: self.top };
        let identifier = gallery.identifier(params)?;
        if !identifier.names_its_own_photos()? {
            console.warn(scoring::NAMES_NOBODY);
        }
        let entries = batch::gather(&self.photos, console);
        if let Some(entry) = entries.first() {
            identifier
                .check_route(self.faces.route(entry))
                .with_context(|| legible(&self.gallery))?;
        }
        let finder =
            self.faces.finder(&entries, console)?.covering(identifier.model().recipe().crop);
        let mut copies = self.draw.map(AnnotatedFolder::create).transpose()?;
        if !entries.is_empty() {
            console.note(format_args!(
                "higher scores mean more alike; for a person with one photo the threshold is about {}",
                scoring::describe(identifier.model(), identifier.threshold(), self.rate.far)
            ));
        }

        for photos in batch::process(&entries, console, |entry| finder::all_faces(&finder, entry)) {
            let probes = photos.iter().flat_map(|(_, faces)| faces).map(|face| &face.portrait);
            let mut verdicts = identifier.identify_all(&probes.collect::<Vec<_>>()).into_iter();
            let mut results = Vec::new();
            for (entry, faces) in &photos {
                let judged = faces.iter().zip(&mut verdicts).filter_map(|(face, verdict)| {
                    Some((
                        face,
                        verdict.map_err(|refusal| console.fail(&entry.path, refusal)).ok()?,
                    ))
                });
                let (faces, mut verdicts): (Vec<_>, Vec<_>) = judged.unzip();
                Identification::keep_one_of_each_name(&mut verdicts);
                let named: Vec<Named<'_>> = faces.into_iter().zip(verdicts).collect();
                let place = copies.as_mut().map(|folder| folder.reserve(&entry.path));
                results.push((&entry.path, named, place));
            }
            let drawn = results.into_par_iter().map(|(photo, named, place)| {
                let copy = place.map(|place| draw(photo, &named, place?));
                let copy = copy.and_then(|copy| copy.map_err(|why| console.fail(photo, why)).ok());
                (photo, named, copy)
            });
            for (photo, named, copy) in drawn.collect::<Vec<_>>() {
                for face in &named {
                    warn_of_copy(&gallery, photo, face, console)?;
                    let printed = print(photo, copy.as_deref(), face, console);
                    // The copies are still wanted when nobody reads the lines.
                    if copies.is_some() { unless_pipe_is_closed(printed) } else { printed }?;
                }
            }
        }
        Ok(())
    }
}

fn warn_of_copy(
    gallery: &Gallery,
    path: &Path,
    named: &Named<'_>,
    console: &Console,
) -> Result<()> {
    let (face, Identification { name, candidates, .. }) = named;
    if name.is_some() && gallery.has_picture(&candidates[0], &face.portrait)? {
        console.warn(format_args!(
            "{}: this very picture is enrolled, so its score is higher than a new photo's would be",
            legible(path)
        ));
    }
    Ok(())
}

fn print(path: &Path, copy: Option<&Path>, named: &Named<'_>, console: &Console) -> Result<()> {
    let (face, Identification { name, candidates, threshold, .. }) = named;
    let listed: Vec<String> = candidates
        .iter()
        .map(|Candidate { name, score, .. }| format!("{name} {score:.3}"))
        .collect();
    let fields =
        [&legible(path), name.unwrap_or(UNKNOWN), &finder::place(face), &listed.join(", ")];

    let candidate = |one: &Candidate<'_>| json!({"name": one.name, "score": one.score});
    let mut object = finder::to_json(face, path);
    object["name"] = json!(name);
    object["threshold"] = json!(threshold.score);
    object["calibrated"] = json!(scoring::is_calibrated(*threshold));
    object["candidates"] = candidates.iter().map(candidate).collect::<Value>();
    if let Some(copy) = copy {
        object["copy"] = json!(legible(copy));
    }
    console.row(&fields, object)
}

fn draw(photo: &Path, faces: &[Named<'_>], copy: AnnotatedCopy) -> Result<PathBuf> {
    let mut canvas = Canvas(read_rgb(photo).map_err(|error| error.cause)?);
    let colour = |verdict: &Identification<'_>| verdict.name.map_or(ORANGE, |_| BLUE);
    for (face, verdict) in faces {
        canvas.outline(face.bounds, colour(verdict));
    }
    // Labels come last, so that no neighbour's box crosses them.
    for (face, verdict) in faces {
        canvas.label(face.bounds, verdict.name.unwrap_or(UNKNOWN), colour(verdict));
    }
    outputs::write(&copy.path, copy.encode(canvas.0.view())?)?;
    Ok(copy.path)
}
