//! Trains on rendered faces, saves and loads the model, and names new shots.

use std::io::{Write, stdout};

use gaborface::{Labels, Model, Recipe};
use gaborface_synth::{Person, Shot};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let names = ["Ada", "Bo", "Cy", "Dee", "Eli"];
    let face = |person: usize, shot: usize| {
        Person::new(person as u64).crop(&Shot::new((100 * person + shot) as u64, 0.4))
    };
    let faces: Vec<_> = (0..20).map(|i| face(i % 5, i / 5)).collect();
    let labels = Labels::new((0..20).map(|i| names[i % 5]));

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("five.model");
    Recipe::builtin("gabor-lbp")?.train(&faces, &labels)?.save(&path)?;
    let model = Model::load(&path)?;

    let gallery = model.templates(&faces[..5])?;
    let probes: Vec<_> = (0..5).map(|person| face(person, 9)).collect();
    let scores = model.scores(&model.templates(&probes)?, &gallery)?;
    for (truth, row) in names.iter().zip(scores.iter_rows()) {
        let best = (0..5).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(0);
        writeln!(stdout(), "{truth:>3} looks most like {:>3} ({:.2})", names[best], row[best])?;
    }
    Ok(())
}
