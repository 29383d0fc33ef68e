//! Scores rendered faces with the built-in model, which has seen only real ones.
//!
//! `cargo run --release -p gaborface-general --example verdicts`

use std::io::{Write, stdout};

use gaborface::{Eyes, Point, Portrait, Size};
use gaborface_synth::{Person, Shot};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let eyes = Eyes::new(Point::new(80.0, 90.0), Point::new(125.0, 92.0));
    let face = |who: u64, shot: u64| {
        let photo = Person::new(who).render(&Shot::new(shot, 0.2), Size::new(200, 220), eyes);
        Portrait::new(photo.view(), Some(eyes))
    };
    let reference = face(1, 0)?;
    for who in 1..5 {
        let found = gaborface_general::model().verify(&reference, &face(who, who)?, 0.01)?;
        writeln!(stdout(), "person 1 and person {who}: {:?} ({:.1})", found.verdict, found.score)?;
    }
    Ok(())
}
