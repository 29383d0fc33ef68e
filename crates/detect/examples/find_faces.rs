//! Prints the faces in a photo. EXIF orientation is not applied.
//!
//! `cargo run --release -p gaborface-detect --example find_faces -- WEIGHTS.onnx PHOTO`

use anyhow::{Result, bail};
use gaborface_detect::{Detector, Photo};
use gaborface_tensor::Size;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [weights, path] = &arguments[..] else { bail!("usage: find_faces WEIGHTS.onnx PHOTO") };
    let detector = Detector::new(&std::fs::read(weights)?)?;
    let pixels = image::open(path)?.into_rgb8();
    let size = Size::new(pixels.width() as usize, pixels.height() as usize);
    for face in detector.faces(Photo::rgb(&pixels, size)?)? {
        println!("{:?} has eyes {:?}", face.detection.bounds, face.eyes);
    }
    Ok(())
}
