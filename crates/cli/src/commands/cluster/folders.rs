//! A folder of faces for each group.

use std::fs::{self, DirBuilder};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gaborface::{Cluster, Landmarks};
use gaborface_io::{Entry, legible};
use gaborface_photos::{Bounds, Cutout};
use rayon::prelude::*;

use super::sheet::{Selection, Shown, page};
use crate::console::Console;
use crate::outputs;

/// With its numbers and its ending, a file's name fits the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 200;

/// A group's folder is called this, and its number.
const UNNAMED: &str = "group-";

/// Whether `name` is that of a group's folder which nobody has renamed.
pub fn is_unnamed(name: &str) -> bool {
    name.strip_prefix(UNNAMED).is_some_and(|number| number.parse::<usize>().is_ok())
}

/// Where a face is in the album.
pub struct Place<'a> {
    pub entry: &'a Entry,
    pub bounds: Bounds,
    pub landmarks: Option<Landmarks>,
}

/// A face of a group, and its file.
struct Job {
    face: usize,
    group: usize,
    rank: usize,
    name: String,
}

pub struct Folders<'a>(&'a Path);

impl<'a> Folders<'a> {
    /// Fails, before any work is done, if `root` holds anything or cannot be made. Its folders may
    /// have been named and weeded by hand.
    pub fn check(root: &'a Path) -> Result<Self> {
        let unusable = || format!("{}: cannot be the output folder", legible(root));
        let is_empty = match fs::read_dir(root) {
            Err(error) if error.kind() == ErrorKind::NotFound => true,
            files => files.with_context(unusable)?.next().is_none(),
        };
        ensure!(
            is_empty,
            "{} is not empty, and groups of two runs would be confused; choose another output \
             folder, or remove this one",
            legible(root)
        );
        make_folder(root).with_context(unusable)?;
        Ok(Self(root))
    }

    /// Writes the faces and then the page, whose path it returns. Each photo is decoded once.
    pub fn write(
        &self,
        groups: &[Cluster],
        places: &[Place<'_>],
        summary: &str,
        console: &Console,
    ) -> Result<PathBuf> {
        let (mut jobs, mut names) = (Vec::new(), Vec::new());
        for (group, Cluster { faces, .. }) in groups.iter().enumerate() {
            let number = padded(group + 1, groups.len());
            names.push(format!("{UNNAMED}{number}"));
            let folder = self.0.join(&names[group]);
            make_folder(&folder).with_context(|| legible(&folder))?;
            for (rank, &face) in faces.iter().enumerate() {
                let (place, stem) = (padded(rank + 1, faces.len()), stem(&places[face].entry.path));
                jobs.push(Job { face, group, rank, name: format!("{number}-{place}-{stem}.jpg") });
            }
        }
        jobs.sort_unstable_by_key(|job| job.face);
        let entry = |job: &Job| places[job.face].entry;
        let photos = Vec::from_iter(jobs.chunk_by(|a, b| std::ptr::eq(entry(a), entry(b))));

        let selection = Selection::among(groups);
        let write_photo = |jobs: &[Job]| -> Result<Vec<Shown>> {
            let faces =
                jobs.iter().map(|job| (places[job.face].bounds, places[job.face].landmarks));
            let cutouts = Cutout::of_photo(&entry(&jobs[0]).path, &Vec::from_iter(faces));
            let mut shown = Vec::new();
            for (job, cutout) in jobs.iter().zip(cutouts.map_err(|error| error.cause)?) {
                let Job { group, rank, name, .. } = job;
                // The folder is new, so there is nothing to lose, and no need to wait for the disk.
                let path = self.0.join(&names[*group]).join(name);
                fs::write(&path, cutout.to_jpeg()?).with_context(|| legible(&path))?;
                if selection.shows(*group, *rank) {
                    shown.push(Shown::new([*group, *rank], name, &cutout)?);
                }
            }
            Ok(shown)
        };
        console.bar().show("writing", 0, photos.len());
        let reported = |jobs: &&[Job]| {
            let shown = write_photo(jobs).map_err(|why| console.fail(&entry(&jobs[0]).path, why));
            console.bar().step();
            shown.unwrap_or_default()
        };
        let shown = photos.par_iter().flat_map_iter(reported).collect();
        let path = self.0.join("index.html");
        outputs::write(&path, page(summary, groups, &names, shown))?;
        Ok(path)
    }
}

/// Faces are personal data, so on Unix only the owner may enter it.
fn make_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// With as many digits as `last`, so that names sort in order.
fn padded(number: usize, last: usize) -> String {
    format!("{number:0digits$}", digits = last.to_string().len().max(2))
}

/// A photo's name, with nothing that a shell or another file system would mind.
fn stem(photo: &Path) -> String {
    let name = legible(photo.file_stem().unwrap_or_default());
    let mut stem = name.replace(
        |letter: char| letter.is_control() || letter.is_ascii_punctuation() && letter != '-',
        "_",
    );
    stem.truncate(stem.floor_char_boundary(LONGEST_STEM));
    stem
}
