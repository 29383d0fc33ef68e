//! The options that say how faces are found, and how a face's place is printed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use gaborface::{Point, Route};
use gaborface_io::{Entry, legible};
use gaborface_photos::{Bounds, Cause, Finder, FoundFace, Notice, WEIGHTS_VARIABLE};
use serde_json::{Value, json};

use crate::console::Console;

#[derive(clap::Args)]
pub struct DetectorArgs {
    /// YuNet's weights, in place of the copy that is downloaded on first use
    #[arg(long, value_name = "FILE", env = WEIGHTS_VARIABLE, hide_env_values = true)]
    detector: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct FinderArgs {
    /// The images are face crops already: use them whole, with no detector
    #[arg(long)]
    pub aligned: bool,
    #[command(flatten)]
    pub weights: DetectorArgs,
}

impl FinderArgs {
    /// How the face of `entry` will be framed.
    pub fn route(&self, entry: &Entry) -> Route {
        if self.aligned && entry.eyes.is_none() { Route::WholeCrop } else { Route::Landmarks }
    }

    /// Loads the detector only if one of `entries` needs it.
    pub fn finder(&self, entries: &[Entry], console: &Console) -> Result<Finder> {
        if self.aligned || entries.iter().all(|entry| entry.eyes.is_some()) {
            return Ok(Finder::for_crops());
        }
        if let Some(path) = &self.weights.detector {
            return Finder::from_weights(path)
                .context("cannot use the weights from --detector or $GABORFACE_DETECTOR");
        }
        let tell = |notice| match notice {
            Notice::Downloading(_) => console.note(notice),
            Notice::NotCached(_) => console.warn(notice),
        };
        Finder::published_with(tell).map_err(|error| {
            anyhow!(
                "{error}\n--detector FILE does the same. If the images are face crops already, \
                 --aligned needs no detector."
            )
        })
    }
}

/// Every face of a photo. It is an error if there is none.
pub fn all_faces(finder: &Finder, entry: &Entry) -> Result<Vec<FoundFace>> {
    let faces = finder.faces(entry).map_err(|error| error.cause)?;
    if faces.is_empty() { Err(Cause::NoFace.into()) } else { Ok(faces) }
}

/// The face that a photo is of. The error leaves it to the caller to name the file.
pub fn subject(finder: &Finder, entry: &Entry) -> Result<FoundFace> {
    Ok(finder.subject(entry).map_err(|error| error.cause)?)
}

/// The keys that say where a face is.
pub fn to_json(face: &FoundFace, path: &Path) -> Value {
    let round = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
    let Bounds { x, y, width, height } = face.bounds;
    let point = |eye: Point| [eye.x, eye.y].map(round);
    json!({
        "path": legible(path),
        "box": ([x, y, width, height].map(round)),
        "eyes": face.eyes().map(|eyes| [eyes.left(), eyes.right()].map(point)),
    })
}

/// A face's box as ImageMagick writes it.
pub fn place(face: &FoundFace) -> String {
    let Bounds { x, y, width, height } = face.bounds;
    format!("{width:.0}x{height:.0}{:+}{:+}", x.round() as i64, y.round() as i64)
}
