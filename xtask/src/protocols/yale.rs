//! Extended Yale B, by the angle of the light.

use std::path::Path;

use anyhow::Result;
use gaborface::{Eyes, Point};
use gaborface_datasets::YaleB;
use gaborface_protocol::{Figure, Framing, Metric, Protocol, Test, Trial};

/// Where the eyes lie in the cropped images, on average. Recipes take these images whole, but a peer
/// that cannot find a face in the dark is told this.
const EYES: Eyes = Eyes::new(Point::new(36.0, 50.0), Point::new(129.0, 50.0));

/// The protocol on the copy in `folder`.
pub fn open(folder: &Path) -> Result<Protocol> {
    let YaleB { mut samples, subsets: [frontal, oblique @ ..], preflight } = YaleB::open(folder)?;
    samples.iter_mut().for_each(|sample| sample.eyes = Some(EYES));
    let trial = Trial::new("all", frontal.clone(), oblique.concat(), frontal);
    let test = |(number, probes): (usize, &Vec<usize>)| {
        let (key, label) = (format!("rank1_subset{number}"), format!("Subset {number}"));
        let rank1 = Figure::new(key, label, Metric::Rank1).studied(number >= 4);
        Test::new(format!("subset{number}"), trial.rectangle(probes, &trial.gallery), [rank1])
    };
    Ok(Protocol {
        summary:
            "Rank-1 rates. Subset 1, lit from the front, trains and is the gallery; subsets 2 \
                  to 5, lit ever more from the side, are probes."
                .into(),
        tests: (2..).zip(&oblique).map(test).collect(),
        trials: vec![trial],
        preflight,
        ..Protocol::new("yaleb", "Extended Yale B", samples, Framing::WholeImage)
    })
}
