//! Copies of photos with boxes and names drawn on them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gaborface::UNKNOWN;
use gaborface_io::{AnnotatedFolder, read_rgb};
use rayon::prelude::*;

use super::named::Photo;
use crate::console::Console;
use crate::draw::{BLUE, Canvas, ORANGE, can_write};
use crate::outputs;

pub struct Copies {
    folder: AnnotatedFolder,
    /// What is drawn in place of each name that the font cannot write.
    numbers: HashMap<String, String>,
}

impl Copies {
    pub fn create(folder: &Path) -> Result<Self> {
        Ok(Self { folder: AnnotatedFolder::create(folder)?, numbers: HashMap::new() })
    }

    pub fn number(&self, name: Option<&str>) -> Option<&str> {
        self.numbers.get(name?).map(String::as_str)
    }

    /// The file of each photo's copy. A failure is reported, and has none.
    pub fn draw(&mut self, photos: &[Photo<'_>], console: &Console) -> Vec<Option<PathBuf>> {
        for (name, _) in photos.iter().flat_map(Photo::named).filter(|(name, _)| !can_write(name)) {
            let number = format!("#{}", self.numbers.len() + 1);
            self.numbers.entry(name.into()).or_insert_with(|| {
                console.note(format_args!("in the copies, {number} stands for {name}"));
                number
            });
        }
        let places = Vec::from_iter(photos.iter().map(|photo| self.folder.reserve(photo.path)));
        let draw = |(photo, place): (&Photo<'_>, Result<_, _>)| {
            let write = || -> Result<PathBuf> {
                let place: gaborface_io::AnnotatedCopy = place?;
                outputs::write(&place.path, place.encode(self.canvas(photo)?.0.view())?)?;
                Ok(place.path)
            };
            write().map_err(|why| console.fail(photo.path, why)).ok()
        };
        photos.par_iter().zip(places).map(draw).collect()
    }

    fn canvas(&self, photo: &Photo<'_>) -> Result<Canvas> {
        let mut canvas = Canvas(read_rgb(photo.path).map_err(|error| error.cause)?);
        let colour = |name: Option<&str>| name.map_or(ORANGE, |_| BLUE);
        for (face, verdict) in &photo.faces {
            canvas.outline(face.bounds, colour(verdict.name));
        }
        // Labels come last, so that no neighbour's box crosses them.
        for (face, verdict) in &photo.faces {
            let text = self.number(verdict.name).or(verdict.name).unwrap_or(UNKNOWN);
            canvas.label(face.bounds, text, colour(verdict.name));
        }
        Ok(canvas)
    }
}
