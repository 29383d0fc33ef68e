//! The options that say how faces are found, and how a face's place is printed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use gaborface::{Point, Route};
use gaborface_io::{Entry, legible};
use gaborface_photos::{Bounds, Finder, FoundFace, Notice, WEIGHTS_VARIABLE};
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

#[derive(clap::Args)]
pub struct SizeArgs {
    /// Look for faces down to this width, and leave out smaller ones [default: about 60 in a
    /// 12-megapixel photo; less is slower]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..))]
    smallest_face: Option<u32>,
}

impl SizeArgs {
    pub fn applied_to(&self, finder: Finder) -> Finder {
        self.smallest_face.into_iter().fold(finder, Finder::smallest_face)
    }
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

/// Every face of a photo, of which there may be none.
pub fn all_faces(finder: &Finder, entry: &Entry) -> Result<Vec<FoundFace>> {
    Ok(finder.faces(entry).map_err(|error| error.cause)?)
}

/// The photos that show no face: the first, and how many more. An album is full of them.
#[derive(Default)]
pub struct Faceless<'a>(Option<(&'a Path, usize)>);

impl<'a> Faceless<'a> {
    pub fn count<T>(&mut self, entry: &'a Entry, faces: &[T]) {
        if faces.is_empty() {
            self.0 = Some(self.0.map_or((&entry.path, 0), |(first, more)| (first, more + 1)));
        }
    }

    pub fn report(self, console: &Console) {
        let Some((first, more)) = self.0 else { return };
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        console.note(format_args!(
            "no face was found in {}{more}; --smallest-face looks for smaller ones",
            legible(first)
        ));
    }
}

/// Leaves it to the caller to name the `photo`, but names a sidecar that is at fault.
pub fn xmp_cause(photo: &Path) -> impl Fn(gaborface_xmp::Error) -> anyhow::Error {
    move |error| if error.path == photo { error.cause.into() } else { error.into() }
}

/// The face that a photo is of. The error leaves it to the caller to name the file.
pub fn subject(finder: &Finder, entry: &Entry) -> Result<FoundFace> {
    Ok(finder.subject(entry).map_err(|error| error.cause)?)
}

/// The keys that say where a face is.
pub fn to_json(face: &FoundFace, path: &Path) -> Value {
    let point = |eye: Point| [eye.x, eye.y].map(rounded);
    json!({
        "path": legible(path),
        "box": box_to_json(face.bounds),
        "eyes": face.eyes().map(|eyes| [eyes.left(), eyes.right()].map(point)),
    })
}

pub fn box_to_json(bounds: impl Into<[f32; 4]>) -> Value {
    json!(bounds.into().map(rounded))
}

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0
}

/// A face's box as ImageMagick writes it.
pub fn place(bounds: impl Into<[f32; 4]>) -> String {
    let [x, y, width, height] = bounds.into();
    format!("{width:.0}x{height:.0}{:+}{:+}", x.round() as i64, y.round() as i64)
}

/// Reads what [`place`] writes.
pub fn parse_place(text: &str) -> Result<Bounds, &'static str> {
    let parse = || {
        let (width, rest) = text.trim().split_once(['x', 'X', '×'])?;
        let (rest, y) = rest.split_at(rest.rfind(['+', '-'])?);
        let (height, x) = rest.split_at(rest.rfind(['+', '-'])?);
        let number = |text: &str| text.parse().ok().filter(|value: &f32| value.abs() < 1e6);
        let [x, y, width, height] = [x, y, width, height].map(number);
        Some(Bounds::from([x?, y?, width?, height?])).filter(|one| one.width.min(one.height) >= 1.0)
    };
    parse().ok_or("give WIDTHxHEIGHT+X+Y in pixels, as `identify` prints it, such as 98x131+76+65")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_box_reads_back() {
        for bounds in [[76.0, 65.0, 98.0, 131.0], [-3.0, -40.0, 20.0, 1.0]] {
            assert_eq!(parse_place(&place(bounds)), Ok(bounds.into()));
        }
        for text in ["", "98x131", "0x9+1+1", "9x-9+1+1", "9x9+nan+1", "9x9+1+inf", "1,2,3,4"] {
            assert!(parse_place(text).is_err(), "{text}");
        }
    }
}
