//! Names the faces in frames that are held in memory, as a camera would deliver them.
//!
//! The frames are rendered, so their eyes are known. With real frames, `gaborface-detect` finds
//! them: see `docs/guide.md`.
//!
//! `cargo run --release -p gaborface-gallery --example frames`

use std::io::{Write, stdout};

use gaborface_gallery::{
    Eyes, Gallery, ImageView, ModelChoice, Point, Portrait, SearchParams, Size,
};
use gaborface_synth::{Person, Shot};

/// Rendered people are far more alike than real ones, so the built-in model's thresholds do not suit
/// them. A gallery that learns from so many sets its own.
const PEOPLE: u64 = 60;

const FRAME: Size = Size::new(320, 240);
const EYES: Eyes = Eyes::new(Point::new(130.0, 100.0), Point::new(186.0, 103.0));

/// Grey bytes, row by row, such as the Y plane of a video frame.
fn capture(person: u64, moment: u64) -> Vec<u8> {
    Person::new(person).render(&Shot::new(100 * person + moment, 0.2), FRAME, EYES).into_vec()
}

fn portrait(frame: &[u8]) -> anyhow::Result<Portrait> {
    Ok(Portrait::new(ImageView::new(frame, FRAME)?, Some(EYES))?)
}

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut gallery = Gallery::open_or_create(folder.path().join("family.db"))?;
    let mut faces = Vec::new();
    for person in 0..PEOPLE {
        for moment in 0..3 {
            faces.push((format!("person {person}"), portrait(&capture(person, moment))?));
        }
    }
    gallery.enroll_with(faces, ModelChoice::Learn)?;

    let identifier = gallery.identifier(SearchParams::default())?;
    writeln!(
        stdout(),
        "threshold {:.3}; strangers start at {PEOPLE}",
        identifier.threshold().score
    )?;
    for person in PEOPLE - 3..PEOPLE + 3 {
        let found = identifier.identify(&portrait(&capture(person, 50))?)?;
        let (name, score) = (found.name.unwrap_or("unknown"), found.candidates[0].score);
        writeln!(stdout(), "frame of {person}: {name} ({score:.3})")?;
    }
    Ok(())
}
