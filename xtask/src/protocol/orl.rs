//! ORL, with two images of each person.

use std::path::Path;

use anyhow::Result;
use gaborface_datasets::{Orl, Split};

use super::{Protocol, Test, Trial};
use crate::crops::Framing;

/// The protocol on the copy in `folder`.
pub fn open(folder: &Path) -> Result<Protocol> {
    let Orl { samples, splits, preflight } = Orl::open(folder)?;
    let trial = |(number, Split { training, probes }): (usize, Split)| {
        Trial::new(format!("split-{number}"), training.clone(), probes, training)
    };
    Ok(Protocol {
        summary: "Two images of each person train and are the gallery; the other eight are probes. \
                  The rate is the mean over ten such splits.",
        trials: (1..).zip(splits).map(trial).collect(),
        tests: vec![Test::identification()],
        ..Protocol::on_files("orl", "ORL", samples, Framing::WholeImage, preflight)
    })
}
