//! LFW-a: our open split of the development view, and the official ten folds.

use std::path::Path;

use anyhow::{Context, Result};
use gaborface::Labels;
use gaborface_datasets::{LfwFolds, LfwOpen};
use gaborface_protocol::{Figure, Framing, Metric, Pairing, Protocol, Test, Trial, fold_trials};

/// The most training images of one person.
const MOST_IMAGES: usize = 20;

/// The protocol `lfw-open` on the copy in `folder`.
pub fn open_split(folder: &Path) -> Result<Protocol> {
    Ok(on_split(LfwOpen::open(folder)?))
}

/// The same within the training half: every fourth person, from number `quarter`, is tested.
pub fn validation(folder: &Path, quarter: usize) -> Result<Protocol> {
    let mut lfw = LfwOpen::open(folder)?;
    let people =
        Labels::new(lfw.training.iter().map(|&image| &lfw.samples[image].person)).members();
    let images = std::mem::take(&mut lfw.training);
    (lfw.test, lfw.gallery, lfw.probes) = Default::default();
    for (person, places) in people.iter().enumerate() {
        let own: Vec<usize> = places.iter().map(|&place| images[place]).collect();
        if person % 4 + 1 == quarter {
            lfw.gallery.push(own[0]);
            lfw.probes.extend(&own[1..]);
            lfw.test.extend(own);
        } else {
            lfw.training.extend(own);
        }
    }
    let title = format!("LFW-a, quarter {quarter} of the open split's training half");
    Ok(Protocol { name: "lfw-validation".into(), title, ..on_split(lfw) })
}

fn on_split(lfw: LfwOpen) -> Protocol {
    let LfwOpen { samples, training, test, gallery, probes, preflight } = lfw;
    let trial = Trial::new("all", training, test.clone(), test);
    let rates = [
        Figure::new("vr_at_0.001", "VR at 0.1%", Metric::VerificationAt(0.001)).studied(true),
        Figure::new("vr_at_0.01", "VR at 1%", Metric::VerificationAt(0.01)),
    ];
    Protocol {
        summary: "Our own split of LFW's development view, with no person on both sides. \
                  Verification rates (VR) are over all pairs of test images; for rank 1, each \
                  person's first image is the gallery."
            .into(),
        tests: vec![
            Test::new("verification", Pairing::Triangle, rates),
            Test { pairing: trial.rectangle(&probes, &gallery), ..Test::identification() },
        ],
        trials: vec![trial],
        preflight,
        ..Protocol::new("lfw-open", "LFW-a, open split", samples, Framing::Eyes)
    }
}

/// The protocol `lfw` on the copy in `folder`.
pub fn ten_folds(folder: &Path) -> Result<Protocol> {
    let lfw = LfwFolds::open(folder)?;
    let training = |images: &[usize]| {
        let people = Labels::new(images.iter().map(|&image| &lfw.samples[image].person)).members();
        let repeated = people.iter().filter(|places| places.len() >= 2);
        repeated.flat_map(|places| places.iter().take(MOST_IMAGES)).map(|&at| images[at]).collect()
    };
    let (trials, test) = fold_trials(&lfw.folds, training).with_context(|| {
        format!("{}: restore the published people.txt and pairs.txt", folder.display())
    })?;
    let title = "LFW-a, ten folds, unrestricted";
    Ok(Protocol {
        summary:
            "Each fold's pairs are scored by a model of the other folds' people. Its threshold \
                  comes from another fold's pairs, scored by a model that saw neither fold."
                .into(),
        trials,
        tests: vec![test],
        preflight: lfw.preflight,
        ..Protocol::new("lfw", title, lfw.samples, Framing::Eyes)
    })
}
