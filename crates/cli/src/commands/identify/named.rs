//! A photo whose faces have been searched for.

use std::path::Path;

use anyhow::Result;
use gaborface::Identification;
use gaborface_io::interrupt::uninterrupted;
use gaborface_io::{ImageFile, legible};
use gaborface_photos::FoundFace;
use gaborface_xmp::{Disagreement, Region, write_faces};

use crate::console::Console;
use crate::finder;

pub struct Photo<'a> {
    pub path: &'a Path,
    pub faces: Vec<(&'a FoundFace, Identification<'a>)>,
}

impl Photo<'_> {
    /// The faces that have a name.
    pub fn named(&self) -> impl Iterator<Item = (&str, &FoundFace)> {
        self.faces.iter().filter_map(|(face, verdict)| Some((verdict.name?, *face)))
    }

    /// Adds the names to the photo's sidecar, and returns how many were new.
    pub fn tag(&self, console: &Console) -> Result<usize> {
        let region = |(name, face): (&str, &FoundFace)| Region {
            name: name.into(),
            bounds: face.bounds.into(),
        };
        let regions = Vec::from_iter(self.named().map(region));
        if regions.is_empty() {
            return Ok(0);
        }
        let file = ImageFile::open(self.path).map_err(|error| error.cause)?;
        let written =
            uninterrupted(|| write_faces(&file, &regions)).map_err(finder::xmp_cause(self.path))?;
        for Disagreement { kept, refused } in written.disagreements {
            console.warn(format_args!(
                "{}: the face at {} is tagged {kept:?} and stays so, though it looks like {:?}",
                legible(self.path),
                finder::place(refused.bounds),
                refused.name,
            ));
        }
        Ok(written.added)
    }
}
