//! ORL, with two images of each person.

use std::path::Path;

use anyhow::Result;
use gaborface_datasets::{Orl, OrlSplit};
use gaborface_protocol::{Framing, Protocol, Test, Trial};

/// The protocol on the copy in `folder`.
pub fn open(folder: &Path) -> Result<Protocol> {
    let Orl { samples, splits, preflight } = Orl::open(folder)?;
    let trial = |(number, OrlSplit { training, probes }): (usize, OrlSplit)| {
        Trial::new(format!("split-{number}"), training.clone(), probes, training)
    };
    Ok(Protocol {
        summary:
            "Two images of each person train and are the gallery; the other eight are probes. \
                  The rate is the mean over ten such splits."
                .into(),
        trials: (1..).zip(splits).map(trial).collect(),
        tests: vec![Test::identification()],
        preflight,
        ..Protocol::new("orl", "ORL", samples, Framing::WholeImage)
    })
}
