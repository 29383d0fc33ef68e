//! The ways of saying which faces to enrol, and under which names.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use gaborface::UNKNOWN;
use gaborface_gallery::{FaceSource, normalised_name};
use gaborface_io::{Entry, ImageFile, Photos};
use gaborface_photos::{Bounds, Cause, Finder, FoundFace};

use crate::batch;
use crate::commands::cluster;
use crate::console::{Console, counted};
use crate::finder;

const REMEDY: &str = "give --name, a folder with one subfolder for each person, a list with labels, \
    or --by-file-name if each file is named after its person";

#[derive(clap::Args)]
pub struct NamingArgs {
    /// Whom all the photos show, whatever their folders or lists say
    #[arg(long, value_parser = normalised_name)]
    name: Option<String>,
    /// Enrol the face in this box of the one photo, as `identify` prints it
    #[arg(long = "box", value_name = "WxH+X+Y", value_parser = finder::parse_place)]
    #[arg(requires = "name", conflicts_with = "aligned")]
    bounds: Option<Bounds>,
    /// Each file is named after its person, as Ada.jpg is
    #[arg(long, conflicts_with = "name")]
    by_file_name: bool,
    /// Enrol the faces that a photo manager has named, in XMP sidecars or in the photos
    #[arg(long, conflicts_with_all = ["name", "by_file_name", "aligned"])]
    pub from_xmp: bool,
}

/// A face to enrol.
pub struct Offer {
    pub name: String,
    pub face: FoundFace,
    pub source: FaceSource,
}

impl NamingArgs {
    pub fn entries(&self, photos: &[PathBuf], console: &Console) -> Result<Vec<Entry>> {
        let mut entries = match &self.name {
            None if self.by_file_name => {
                batch::reported(Photos::gather_by_file_name(photos), console)
            }
            None if !self.from_xmp => batch::gather_people(photos, console),
            _ => batch::gather(photos, console),
        };
        ensure!(
            self.bounds.is_none() || entries.len() <= 1,
            "--box is a place in one photo, and {} were given; enrol them one at a time",
            entries.len()
        );
        if self.name.is_some() {
            entries.iter_mut().for_each(|entry| entry.label.clone_from(&self.name));
        }
        if self.from_xmp || self.bounds.is_some() {
            entries.iter_mut().for_each(|entry| entry.eyes = None);
        }
        if !self.from_xmp {
            batch::keep_labelled(&mut entries, REMEDY, console);
        }
        let labels = entries.iter().filter_map(|entry| entry.label.as_deref());
        let unnamed = BTreeSet::from_iter(labels.filter(|label| cluster::is_unnamed(label)));
        if let Some(first) = unnamed.first() {
            console.warn(format_args!(
                "{} will be called as `cluster` numbered them, such as {first:?}, and its next run \
                 numbers them differently; `rename` gives a name, and `remove` erases one",
                counted(unnamed.len(), "person"),
            ));
        }
        Ok(entries)
    }

    /// The faces of one of the entries. Of a photo's tagged faces, each may fail alone.
    pub fn offers(&self, finder: &Finder, entry: &Entry) -> Result<Vec<Result<Offer>>> {
        if self.from_xmp {
            return tagged(finder, entry);
        }
        let name = entry.label.clone().unwrap_or_default();
        let (face, origin) = match self.bounds {
            Some(bounds) => finder.face_in(entry, bounds).map(|face| (face, None)),
            None => finder.subject_and_origin(entry),
        }
        .map_err(|error| match error.cause {
            cause @ Cause::SeveralFaces(_) => {
                anyhow!("{cause}, or its box from `gaborface detect` with --box and --name")
            }
            cause => cause.into(),
        })?;
        let (path, bounds) = origin.unwrap_or_else(|| (entry.path.clone(), face.bounds));
        Ok(vec![Ok(Offer { name, face, source: FaceSource::new(path, bounds) })])
    }
}

fn tagged(finder: &Finder, entry: &Entry) -> Result<Vec<Result<Offer>>> {
    let file = ImageFile::open(&entry.path).map_err(|error| error.cause)?;
    let mut regions = gaborface_xmp::read_faces(&file).map_err(finder::xmp_cause(&entry.path))?;
    // Photo managers give this name to the faces that still await one.
    regions.retain(|region| !region.name.eq_ignore_ascii_case(UNKNOWN));
    if regions.is_empty() {
        return Ok(Vec::new());
    }
    let boxes = Vec::from_iter(regions.iter().map(|region| Bounds::from(region.bounds)));
    let faces = finder.faces_in(&file, &boxes).map_err(|error| error.cause)?;
    let offers = regions.into_iter().zip(faces).map(|(region, face)| {
        let face = face.map_err(|error| anyhow!("{:?}: {}", region.name, error.cause))?;
        Ok(Offer { name: region.name, source: FaceSource::new(&entry.path, face.bounds), face })
    });
    Ok(offers.collect())
}
