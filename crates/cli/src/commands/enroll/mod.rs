mod offers;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gaborface::Model;
use gaborface_gallery::{Counts, Doubt, Enrolled, FaceId, Gallery, ModelChoice, check_model_size};
use gaborface_io::legible;
use serde_json::{Value, json};

use self::offers::{NamingArgs, Offer};
use crate::batch::{self, PHOTOS_HELP};
use crate::console::{Console, counted};
use crate::finder::{FinderArgs, SizeArgs};
use crate::{galleries, scoring};

#[derive(clap::Args)]
#[command(after_help = "\
Each photo must be plainly of one person, unless --box or --from-xmp says which face is meant. A
photo that is enrolled already changes nothing, and one that looks mislabelled is pointed out. A new
gallery uses the built-in model or, with --aligned, learns from whoever is enrolled.

Examples:
  gaborface enroll family.db people/                   (people/Ada/*.jpg, people/Bo/*.jpg, ...)
  gaborface enroll family.db --name Ada one.jpg two.jpg
  gaborface enroll family.db group.jpg --name Bo --box 98x131+76+65
  gaborface enroll family.db known/ --by-file-name     (known/Ada.jpg, known/Bo.jpg, ...)
  gaborface enroll family.db album/ --from-xmp         (as tagged in digiKam or Lightroom)
  gaborface enroll family.db --model faces.model       (move everyone to a trained model)
  gaborface enroll family.db --model general           (or to the built-in one)")]
pub struct Args {
    /// The gallery's file
    gallery: PathBuf,
    #[arg(help = PHOTOS_HELP, required_unless_present_any = ["model", "learn"])]
    photos: Vec<PathBuf>,
    #[command(flatten)]
    naming: NamingArgs,
    /// From now on use this trained model, or `general`, for those enrolled earlier too
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// From now on learn from whoever is enrolled, with nothing pretrained, and relearn now
    #[arg(long, conflicts_with = "model")]
    learn: bool,
    #[command(flatten)]
    faces: FinderArgs,
    #[command(flatten)]
    size: SizeArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let model = self.model.as_deref().map(storable_model).transpose()?;
        let choice = match &model {
            Some(model) => ModelChoice::Trained(model),
            None if self.learn => ModelChoice::Learn,
            None => ModelChoice::Keep,
        };
        let entries = self.naming.entries(&self.photos, console)?;
        let exists = self.gallery.metadata().is_ok_and(|file| file.len() > 0);
        let gallery = exists.then(|| galleries::open(&self.gallery, console)).transpose()?;
        let before = gallery.as_ref().map(|open| with_name(open.model()?, open)).transpose()?;
        let kept = before.as_ref().filter(|_| !self.learn).map(|(model, _)| model);
        let mut finder = self.size.applied_to(self.faces.finder(&entries, console)?);
        if let Some(model) = model.as_ref().or(kept) {
            finder = finder.covering(model.recipe().crop);
        }

        let found = batch::process(&entries, console, |entry| self.naming.offers(&finder, entry));
        let found = found.flatten().flat_map(|(entry, offers)| {
            let usable =
                move |offer: Result<_>| offer.map_err(|why| console.fail(&entry.path, why)).ok();
            offers.into_iter().filter_map(usable).map(move |offer| (entry, offer))
        });
        let mut found = found.peekable();
        match found.peek() {
            None if self.naming.from_xmp && !console.has_failed() && !entries.is_empty() => {
                bail!(NO_TAGS)
            }
            None if !self.photos.is_empty() => bail!("no photo could be enrolled"),
            _ => {}
        }
        let mut gallery =
            gallery.map_or_else(|| galleries::open_or_create(&self.gallery, console), Ok)?;
        let mut offered = Vec::new();
        let faces = found.map(|(entry, Offer { name, face, source })| {
            offered.push((entry, name.clone(), face.crop_size()));
            (name, face.portrait, Some(source))
        });
        let done = gallery.enroll_from(faces, choice)?;
        batch::warn_of_odd_sizes(offered.iter().map(|&(entry, _, size)| (entry, size)), console);

        let (mut added, mut already) = (0, 0);
        for ((entry, ..), outcome) in offered.iter().zip(done.outcomes) {
            match outcome {
                Ok(Enrolled::Added) => added += 1,
                Ok(Enrolled::Already) => already += 1,
                Err(refusal) => console.fail(&entry.path, refusal),
            }
        }
        let doubts = done.doubts.iter().map(|(place, face, doubt)| {
            let (entry, name, _) = &offered[*place];
            warn_of_doubt(&entry.path, name, *face, doubt, console)
        });
        let doubts = Vec::from_iter(doubts);
        if done.unchecked > 0 {
            let rest = counted(done.unchecked, "photo");
            console
                .note(format_args!("the last {rest} went unchecked for wrong names, to save time"));
        }
        if !exists || !matches!(choice, ModelChoice::Keep) {
            let now = with_name(done.model, &gallery)?;
            console.note(change_of_model(&legible(&self.gallery), before.as_ref(), &now));
        }
        if done.names_nobody {
            console.warn(scoring::NAMES_NOBODY);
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
        let mut object =
            json!({"added": added, "already": already, "photos": photos, "people": people});
        if !doubts.is_empty() {
            object["doubts"] = doubts.into();
        }
        console.row(&[&text], object)
    }
}

const NO_TAGS: &str = "none of these photos has a named face in its XMP; have the photo manager \
    write its face tags to the files or to sidecars";

/// Returns the same as JSON.
fn warn_of_doubt(photo: &Path, name: &str, id: FaceId, doubt: &Doubt, console: &Console) -> Value {
    let (path, like) =
        (legible(photo), if let Doubt::Like(other) = doubt { Some(other) } else { None });
    let finding = match like {
        Some(other) => format!("is enrolled as {name:?}, but looks like {other:?}"),
        None => format!("is unlike the other photos of {name:?}"),
    };
    console.warn(format_args!(
        "{path}: {finding}; if it is wrong, use `rename --face {id}` or `remove --face {id}`"
    ));
    json!({"path": path, "id": id, "name": name, "like": like})
}

/// The `model` of a `gallery`, and its name.
fn with_name(model: Model, gallery: &Gallery) -> Result<(Model, String)> {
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
