//! Prints, as a list that `gaborface enroll` reads, the eyes of the most central face in each photo.
//!
//! `cargo run --release -p gaborface-photos --example list_eyes -- WEIGHTS.onnx PHOTO|FOLDER...`

use anyhow::{Context, Result};
use gaborface_io::{Photos, legible};
use gaborface_photos::Finder;
use rayon::prelude::*;

fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1);
    let weights = paths.next().context("usage: list_eyes WEIGHTS.onnx PHOTO|FOLDER...")?;
    let finder = Finder::from_weights(weights)?;
    let Photos { entries, problems } = Photos::gather(paths);
    problems.iter().for_each(|problem| eprintln!("{problem}"));
    let found: Vec<_> =
        entries.par_iter().map(|entry| finder.central(entry).map(|face| face.eyes())).collect();

    let mut list = csv::Writer::from_writer(std::io::stdout());
    list.write_record(["path", "label", "eye1_x", "eye1_y", "eye2_x", "eye2_y"])?;
    for (entry, eyes) in entries.iter().zip(found) {
        let Ok(Some(eyes)) = eyes.inspect_err(|error| eprintln!("{error}")) else { continue };
        let folder = entry.path.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
        let names = [legible(&entry.path), entry.label.clone().unwrap_or(legible(folder))];
        let (left, right) = (eyes.left(), eyes.right());
        let numbers = [left.x, left.y, right.x, right.y].map(|value| format!("{value:.2}"));
        list.write_record(names.iter().chain(&numbers))?;
    }
    Ok(list.flush()?)
}
