//! Prints, as CSV, the eyes of the most central face in each photo, labelled by the photo's folder.
//! EXIF orientation is not applied.
//!
//! `cargo run --release -p gaborface-detect --example list_eyes -- WEIGHTS.onnx PHOTO...`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gaborface_detect::{Detection, Detector, Photo};
use gaborface_tensor::{Eyes, Point, Size};
use rayon::prelude::*;

fn central_eyes(detector: &Detector, path: &Path) -> Result<Eyes> {
    let pixels = image::open(path)?.into_rgb8();
    let photo = Photo::rgb(&pixels, Size::new(pixels.width() as usize, pixels.height() as usize))?;
    let middle = Point::new(pixels.width() as f32 / 2.0, pixels.height() as f32 / 2.0);
    let offset = |face: &Detection| face.bounds.centre().distance(middle);
    let central =
        detector.detect(photo)?.into_iter().min_by(|a, b| offset(a).total_cmp(&offset(b)));
    Ok(detector.refine(photo, &central.context("no face was found")?)?)
}

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (weights, photos) =
        paths.split_first().context("usage: list_eyes WEIGHTS.onnx PHOTO...")?;
    let detector = Detector::new(&std::fs::read(weights).context("cannot read the weights")?)?;
    let found: Vec<_> = photos.par_iter().map(|path| central_eyes(&detector, path)).collect();

    let mut list = csv::Writer::from_writer(std::io::stdout());
    list.write_record(["path", "label", "eye1_x", "eye1_y", "eye2_x", "eye2_y"])?;
    for (path, eyes) in photos.iter().zip(found) {
        let label = path.parent().and_then(Path::file_name).unwrap_or_default();
        match eyes.map(|eyes| [eyes.left(), eyes.right()]) {
            Ok([left, right]) => {
                let names = [path.display().to_string(), label.display().to_string()];
                let numbers = [left.x, left.y, right.x, right.y].map(|value| format!("{value:.2}"));
                list.write_record(names.iter().chain(&numbers))?;
            }
            Err(error) => eprintln!("{}: {error}", path.display()),
        }
    }
    Ok(list.flush()?)
}
