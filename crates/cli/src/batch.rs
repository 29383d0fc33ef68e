//! Many photos: gathering them, and working through them in parallel.

use std::path::PathBuf;

use anyhow::Result;
use gaborface::Size;
use gaborface_gallery::normalised_name;
use gaborface_io::{Entry, Photos, legible, lookalike_labels};
use gaborface_photos::{Cutout, usual_crop_size};
use rayon::prelude::*;

use crate::console::{Console, counted};

/// Photos whose results are held at once. Each thread decodes only one at a time.
const BATCH: usize = 64;

pub const PHOTOS_HELP: &str = "Image files; folders, with one subfolder for each person; or lists \
    (CSV with the header path,label[,eye1_x,eye1_y,eye2_x,eye2_y], or OpenCV's path;label)";

/// The photos that `paths` stand for. Paths that yield none are reported.
pub fn gather(paths: &[PathBuf], console: &Console) -> Vec<Entry> {
    reported(Photos::gather(paths), console)
}

/// The same, where the labels will be people's names.
pub fn gather_people(paths: &[PathBuf], console: &Console) -> Vec<Entry> {
    reported(Photos::gather_people(paths), console)
}

/// The photos of an album, in which `cluster` may have left its folders of faces.
pub fn gather_album(paths: &[PathBuf], console: &Console) -> Vec<Entry> {
    let mut entries = gather(paths, console);
    if let count @ 1.. = Cutout::leave_out(&mut entries) {
        console.note(format_args!("left out {} that `cluster` wrote", counted(count, "file")));
    }
    entries
}

pub fn reported(mut photos: Photos, console: &Console) -> Vec<Entry> {
    let copies = photos.leave_out_annotated();
    photos.problems.into_iter().for_each(|problem| console.fail(&problem.path, problem.cause));
    if copies > 0 {
        let count = counted(copies, "file");
        console.note(format_args!("left out {count} named *.faces.jpg, as --draw's copies are"));
    }
    photos.entries
}

/// Reports and drops the photos that have no label, and warns of labels that look like slips.
pub fn keep_labelled(entries: &mut Vec<Entry>, remedy: &str, console: &Console) {
    for entry in entries.extract_if(.., |entry| entry.label.is_none()) {
        console.fail(&entry.path, format_args!("nothing says whom it shows; {remedy}"));
    }
    let labels = entries.iter().filter_map(|entry| normalised_name(entry.label.as_ref()?).ok());
    for [one, other] in lookalike_labels(labels) {
        console.warn(format_args!(
            "{one:?} and {other:?} count as two people; if they are one, spell them alike"
        ));
    }
}

/// Where most ready-made crops have one size, names the others: they may not be crops at all.
pub fn warn_of_odd_sizes<'a>(
    photos: impl Iterator<Item = (&'a Entry, Option<Size>)>,
    console: &Console,
) {
    let crops: Vec<_> = photos.filter_map(|(entry, size)| Some((entry, size?))).collect();
    let Some(usual) = usual_crop_size(crops.iter().map(|&(_, size)| size)) else { return };
    for (entry, size) in crops.iter().filter(|(_, size)| *size != usual) {
        console.warn(format_args!(
            "{}: is {size} while most crops are {usual}, so check that it frames the face as they do",
            legible(&entry.path),
        ));
    }
}

/// Runs `work` on each photo, a batch at a time and in order. Photos that fail are reported and
/// left out.
pub fn process<'a, T: Send>(
    entries: &'a [Entry],
    console: &Console,
    work: impl Fn(&Entry) -> Result<T> + Sync,
) -> impl Iterator<Item = Vec<(&'a Entry, T)>> {
    console.bar().show("photos", 0, entries.len());
    entries.chunks(BATCH).map(move |batch| {
        let outcomes: Vec<_> =
            batch.par_iter().map(&work).inspect(|_| console.bar().step()).collect();
        let reported = |(entry, outcome): (&'a Entry, Result<T>)| {
            Some((entry, outcome.map_err(|cause| console.fail(&entry.path, cause)).ok()?))
        };
        batch.iter().zip(outcomes).filter_map(reported).collect()
    })
}

/// The entry for a path that must be one image.
pub fn single(path: PathBuf) -> Entry {
    Entry::new(path, None)
}
