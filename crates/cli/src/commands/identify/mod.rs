mod copies;
mod named;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gaborface::{UNKNOWN, canonical_name};
use gaborface_gallery::{Candidate, Gallery, Identification, Identifier, SearchParams};
use gaborface_io::{Entry, legible};
use gaborface_photos::FoundFace;
use serde_json::{Value, json};

use self::copies::Copies;
use self::named::Photo;
use crate::batch::{self, PHOTOS_HELP};
use crate::console::{Console, counted, one_line, unless_pipe_is_closed};
use crate::finder::{self, Faceless, FinderArgs, SizeArgs};
use crate::galleries;
use crate::scoring::{self, RateArgs};

#[derive(clap::Args)]
#[command(after_help = "\
Prints a line for each face, with tabs between the photo, the name, the face's box and the
candidates. A higher score means more alike. In one photo a name goes to one face only, unless the
others are as plainly that person.

Examples:
  gaborface identify family.db holiday/*.jpg
  gaborface identify family.db holiday/ --draw named/
  gaborface identify family.db album/ --only Ada
  gaborface identify family.db album/ --xmp          (for digiKam and Lightroom)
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
    /// Heed only this person, and print just the path of each photo of them
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Add the names to XMP sidecars, as face regions. No photo is changed
    #[arg(long)]
    xmp: bool,
    #[command(flatten)]
    faces: FinderArgs,
    #[command(flatten)]
    size: SizeArgs,
}

fn top(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&top| top > 0).ok_or("give a whole number from 1 upward")
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let gallery = galleries::open(&self.gallery, console)?;
        let params = SearchParams { false_alarm_rate: self.rate.far, top: self.top };
        let identifier = gallery.identifier(params)?;
        self.only.iter().try_for_each(|name| gallery.faces(name).map(drop))?;
        let entries = batch::gather_album(&self.photos, console);
        if let Some(entry) = entries.first() {
            identifier
                .check_route(self.faces.route(entry))
                .with_context(|| legible(&self.gallery))?;
        }
        let finder =
            self.faces.finder(&entries, console)?.covering(identifier.model().recipe().crop);
        let finder = self.size.applied_to(finder);
        let mut copies = self.draw.as_deref().map(Copies::create).transpose()?;
        if !entries.is_empty() {
            console.note(format_args!(
                "higher scores mean more alike; for a person with one photo the threshold is about {}",
                scoring::describe(identifier.model(), identifier.threshold(), self.rate.far)
            ));
        }

        let (mut faceless, mut has_named, mut tagged) = (Faceless::default(), false, 0);
        for found in batch::process(&entries, console, |entry| finder::all_faces(&finder, entry)) {
            found.iter().for_each(|(entry, faces)| faceless.count(entry, faces));
            let photos = self.search(&identifier, &found, console);
            let drawn = copies.as_mut().map(|copies| copies.draw(&photos, console));
            for (index, photo) in photos.iter().enumerate() {
                has_named |= photo.named().next().is_some();
                if self.xmp {
                    let added = photo.tag(console).map_err(|why| console.fail(photo.path, why));
                    tagged += added.unwrap_or(0);
                }
                // An album holds the photos that were enrolled from it, and its scores go unread.
                if self.only.is_none() && !self.xmp {
                    warn_of_copies(&gallery, photo, console)?;
                }
                let copy = drawn.as_ref().and_then(|drawn| drawn[index].as_deref());
                let printed = self.print(photo, copy.zip(copies.as_ref()), console);
                // Files are still wanted when nobody reads the lines.
                if copies.is_some() || self.xmp {
                    unless_pipe_is_closed(printed)
                } else {
                    printed
                }?;
            }
        }
        faceless.report(console);
        if !has_named && !identifier.names_its_own_photos()? {
            console.warn(scoring::NAMES_NOBODY);
        }
        if self.xmp {
            console.note(format_args!("added {} to XMP sidecars", counted(tagged, "name")));
        }
        Ok(())
    }

    /// The photos that have faces to heed.
    fn search<'a>(
        &self,
        identifier: &'a Identifier,
        found: &'a [(&Entry, Vec<FoundFace>)],
        console: &Console,
    ) -> Vec<Photo<'a>> {
        let portraits = found.iter().map(|(_, faces)| faces.iter().map(|face| &face.portrait));
        let (only, mut photos) = (self.only.as_deref().map(canonical_name), Vec::new());
        for ((entry, faces), verdicts) in found.iter().zip(identifier.identify_photos(portraits)) {
            let verdicts = verdicts.map_err(|refusal| console.fail(&entry.path, refusal));
            let mut faces = Vec::from_iter(faces.iter().zip(verdicts.unwrap_or_default()));
            faces.retain(|(_, verdict)| only.is_none() || verdict.name.map(canonical_name) == only);
            photos.extend((!faces.is_empty()).then_some(Photo { path: &entry.path, faces }));
        }
        photos
    }

    fn print(
        &self,
        photo: &Photo<'_>,
        copy: Option<(&Path, &Copies)>,
        console: &Console,
    ) -> Result<()> {
        let path = legible(photo.path);
        let object = |(face, verdict): &(&FoundFace, Identification<'_>)| {
            let candidate = |one: &Candidate<'_>| json!({"name": one.name, "score": one.score});
            let mut object = finder::to_json(face, photo.path);
            object["name"] = json!(verdict.name);
            object["threshold"] = json!(verdict.threshold.score);
            object["calibrated"] = json!(scoring::is_calibrated(verdict.threshold));
            object["candidates"] = verdict.candidates.iter().map(candidate).collect::<Value>();
            if let Some((copy, copies)) = copy {
                object["copy"] = json!(legible(copy));
                copies.number(verdict.name).inspect(|number| object["drawn_as"] = json!(number));
            }
            object
        };
        if self.only.is_some() {
            return console.results(one_line(&path), photo.faces.iter().map(object));
        }
        photo.faces.iter().try_for_each(
            |named @ (face, Identification { name, candidates, .. })| {
                let scored =
                    |Candidate { name, score, .. }: &Candidate<'_>| format!("{name} {score:.3}");
                let listed = Vec::from_iter(candidates.iter().map(scored)).join(", ");
                let fields = [&path, name.unwrap_or(UNKNOWN), &finder::place(face.bounds), &listed];
                console.row(&fields, object(named))
            },
        )
    }
}

fn warn_of_copies(gallery: &Gallery, photo: &Photo<'_>, console: &Console) -> Result<()> {
    for (face, Identification { name, candidates, .. }) in &photo.faces {
        if name.is_some() && gallery.has_picture(&candidates[0], &face.portrait)? {
            console.warn(format_args!(
                "{}: this very picture is enrolled, so its score is higher than a new photo's would be",
                legible(photo.path)
            ));
        }
    }
    Ok(())
}
