//! LFW: our open split of the development view, and the official ten folds.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gaborface::Labels;
use gaborface_datasets::lfw::Edition;
use gaborface_datasets::{LfwFolds, LfwOpen};
use gaborface_protocol::{
    Figure, Framing, Images, Metric, Pairing, Protocol, Test, Trial, fold_trials,
};

use crate::folders::finder;

/// The most training images of one person.
const MOST_IMAGES: usize = 20;

/// Which images to use, and how to find the faces in the original photos.
pub struct Options {
    /// With none, LFW-a if it is there.
    pub edition: Option<Edition>,
    /// With none, see [`finder`].
    pub detector: Option<PathBuf>,
    /// The folder in which landmarks are kept between runs.
    pub cache: Option<PathBuf>,
}

impl Options {
    fn images(&self, edition: Edition) -> Result<Images> {
        if edition == Edition::Aligned {
            return Ok(Framing::Eyes.into());
        }
        let finder = finder(self.detector.as_deref())?;
        Ok(Images::Photos { finder: finder.into(), cache: self.cache.clone() })
    }
}

/// The title and the summary of a protocol, which say what the images were.
fn describe(edition: Edition, title: &str, summary: &str) -> (String, String) {
    let (images, alignment) = match edition {
        Edition::Aligned => ("LFW-a", "LFW-a was aligned by a commercial system"),
        Edition::Original => {
            ("LFW's original photos", "Our pretrained detector finds the landmarks")
        }
    };
    let category =
        "so in LFW's terms a recipe's result is unrestricted, with label-free outside data";
    (format!("{images}, {title}"), format!("{summary} {alignment}, {category}."))
}

/// The protocol `lfw-open` on the copy in `folder`.
pub fn open_split(folder: &Path, options: &Options) -> Result<Protocol> {
    on_split(LfwOpen::open(folder, options.edition)?, options, "lfw-open", "open split")
}

/// The same within the training half: every fourth person, from number `quarter`, is tested.
pub fn validation(folder: &Path, options: &Options, quarter: usize) -> Result<Protocol> {
    let mut lfw = LfwOpen::open(folder, options.edition)?;
    let people = Labels::new(lfw.training.iter().map(|&image| &lfw.samples[image].label)).members();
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
    let title = format!("quarter {quarter} of the open split's training half");
    on_split(lfw, options, "lfw-validation", &title)
}

fn on_split(lfw: LfwOpen, options: &Options, name: &str, title: &str) -> Result<Protocol> {
    let LfwOpen { samples, training, test, gallery, probes, edition, preflight } = lfw;
    let trial = Trial::new("all", training, test.clone(), test);
    let rates = [
        Figure::new("vr_at_0.001", "VR at 0.1%", Metric::VerificationAt(0.001)).studied(true),
        Figure::new("vr_at_0.01", "VR at 1%", Metric::VerificationAt(0.01)),
    ];
    let summary = "Our own split of LFW's development view, with no person on both sides. \
                   Verification rates (VR) are over all pairs of test images; for rank 1, each \
                   person's first image is the gallery.";
    let (title, summary) = describe(edition, title, summary);
    Ok(Protocol {
        summary,
        tests: vec![
            Test::new("verification", Pairing::Triangle, rates),
            Test { pairing: trial.rectangle(&probes, &gallery), ..Test::identification() },
        ],
        trials: vec![trial],
        preflight,
        ..Protocol::new(name, title, samples, options.images(edition)?)
    })
}

/// The protocol `lfw` on the copy in `folder`.
pub fn ten_folds(folder: &Path, options: &Options) -> Result<Protocol> {
    let lfw = LfwFolds::open(folder, options.edition)?;
    let training = |images: &[usize]| {
        let people = Labels::new(images.iter().map(|&image| &lfw.samples[image].label)).members();
        let repeated = people.iter().filter(|places| places.len() >= 2);
        repeated.flat_map(|places| places.iter().take(MOST_IMAGES)).map(|&at| images[at]).collect()
    };
    let (trials, test) = fold_trials(&lfw.folds, training).with_context(|| {
        format!("{}: restore the published people.txt and pairs.txt", folder.display())
    })?;
    let summary = "Each fold's pairs are scored by a model of the other folds' people. Its threshold \
                   comes from another fold's pairs, scored by a model that saw neither fold.";
    let (title, summary) = describe(lfw.edition, "ten folds", summary);
    Ok(Protocol {
        summary,
        trials,
        tests: vec![test],
        preflight: lfw.preflight,
        ..Protocol::new("lfw", title, lfw.samples, options.images(lfw.edition)?)
    })
}
