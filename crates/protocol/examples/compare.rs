//! Compares two built-in recipes with a recogniser of our own, on rendered faces.

use gaborface::{Image, Matrix, Recipe};
use gaborface_protocol::{
    Experiment, Figure, Images, Metric, Options, Pairing, Protocol, Recogniser, Reporter, Result,
    Sample, Test, Trial, TrialData, TrialScores,
};
use gaborface_synth::{Person, Shot};

/// Minus the L1 distance of the crops' pixels.
struct Pixels;

impl Recogniser for Pixels {
    fn name(&self) -> String {
        "pixels".into()
    }

    fn settings(&self) -> Result<String> {
        Ok("L1 distance of grey levels".into())
    }

    fn run(&self, data: &TrialData<'_>, _: Reporter<'_>) -> Result<TrialScores> {
        let (probes, gallery) = (data.crops(&data.probes)?, data.crops(&data.gallery)?);
        let distance = |a: &Image<u8>, b: &Image<u8>| -> f32 {
            a.as_slice().iter().zip(b.as_slice()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum()
        };
        let score = |row: usize, col: usize| -distance(&probes[row], &gallery[col]);
        Ok(Matrix::from_fn(probes.len(), gallery.len(), score).into())
    }
}

fn main() -> Result<()> {
    // Of 60 people with four images each, 20 train, 20 are enrolled and 20 are strangers.
    let image = |at: u64| Person::new(at / 4).crop(&Shot::new(at, 0.5));
    let sample = |at: u64| {
        let (id, person) = (format!("image-{at}"), format!("person-{}", at / 4));
        Sample::new(id, person)
    };
    let (gallery, probes) = (80..240).partition(|at| at % 4 == 0 && *at < 160);
    let figures = [
        Figure::new("rank1", "Rank 1", Metric::Rank1),
        Figure::new("dir_at_0.05", "Named at 5% FPIR", Metric::OpenSetAt(0.05)),
    ];
    let images = Images::InMemory((0..240).map(image).collect());
    let protocol = Protocol {
        summary: "The faces are rendered, so the figures say nothing about real ones.".into(),
        trials: vec![Trial::new("all", (0..80).collect(), probes, gallery)],
        tests: vec![Test::new("identification", Pairing::All, figures)],
        ..Protocol::new("example", "Twenty people", (0..240).map(sample).collect(), images)
    };

    let mut experiment = Experiment::new(&protocol, Options::default())?;
    for name in ["gabor-lbp", "quick"] {
        experiment.run(&Recipe::builtin(name)?, None)?;
    }
    experiment.run(&Pixels, None)?;
    print!("{}", experiment.finish()?.to_text());
    Ok(())
}
