//! LFW-a: our open split of the development view, and the official ten folds.

use std::path::Path;

use anyhow::{Result, ensure};
use gaborface::{Labels, Matrix};
use gaborface_datasets::{LfwFolds, LfwOpen};

use super::{Figure, Metric, Pairing, Protocol, Role, Test, Trial};
use crate::crops::Framing;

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
    Ok(Protocol { name: "lfw-validation", title, ..on_split(lfw) })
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
                  person's first image is the gallery.",
        tests: vec![
            Test::new("verification", Pairing::Triangle, rates),
            Test { pairing: trial.rectangle(&probes, &gallery), ..Test::identification() },
        ],
        trials: vec![trial],
        ..Protocol::on_files("lfw-open", "LFW-a, open split", samples, Framing::Eyes, preflight)
    }
}

/// The protocol `lfw` on the copy in `folder`.
///
/// A threshold cannot come from the model's own training folds, whose scores are far too good, nor
/// from the other folds' models, which were trained on the tested fold. So the folds go in twos: one
/// more model is trained without both, and its scores on each give the other's threshold.
pub fn ten_folds(folder: &Path) -> Result<Protocol> {
    let lfw = LfwFolds::open(folder)?;
    let (folds, pairs) = (lfw.folds.len(), lfw.folds.first().map_or(0, |fold| fold.pairs.len()));
    ensure!(
        folds >= 4 && folds % 2 == 0 && lfw.folds.iter().all(|fold| fold.pairs.len() == pairs),
        "{}: people.txt and pairs.txt must give an even number of equal folds, four or more; \
         restore the published files",
        folder.display()
    );
    let decided = |fold: usize| {
        let partner = 1 - fold % 2;
        let role = Role::Decided {
            trial: folds + fold / 2,
            pairs: partner * pairs..(partner + 1) * pairs,
        };
        without_folds(&lfw, format!("fold-{}", fold + 1), &[fold], role)
    };
    let for_thresholds = |first: usize| {
        let name = format!("thresholds-{}-{}", first + 1, first + 2);
        without_folds(&lfw, name, &[first, first + 1], Role::Threshold)
    };
    let trials = (0..folds).map(decided).chain((0..folds).step_by(2).map(for_thresholds)).collect();
    let listed = Pairing::Mask(Matrix::from_fn(pairs, pairs, |row, col| u8::from(row == col)));
    let accuracy = Figure::new("accuracy", "Accuracy", Metric::Accuracy).studied(true);
    let title = "LFW-a, ten folds, unrestricted";
    Ok(Protocol {
        summary: "Each fold's pairs are scored by a model of the other folds' people. Its threshold \
                  comes from another fold's pairs, scored by a model that saw neither fold.",
        trials,
        tests: vec![Test::new("pairs", listed, [accuracy])],
        ..Protocol::on_files("lfw", title, lfw.samples, Framing::Eyes, lfw.preflight)
    })
}

/// The trial whose diagonal holds the pairs of the folds `left_out`, and which trains on the rest.
fn without_folds(lfw: &LfwFolds, name: String, left_out: &[usize], role: Role) -> Trial {
    let kept = (0..lfw.folds.len()).filter(|fold| !left_out.contains(fold));
    let images: Vec<usize> = kept.flat_map(|fold| &lfw.folds[fold].images).copied().collect();
    let people = Labels::new(images.iter().map(|&image| &lfw.samples[image].person)).members();
    let repeated = people.iter().filter(|places| places.len() >= 2);
    let training = repeated.flat_map(|places| places.iter().take(MOST_IMAGES));
    let pairs = left_out.iter().flat_map(|&fold| &lfw.folds[fold].pairs);
    let (probes, gallery) = pairs.map(|pair| (pair.first, pair.second)).unzip();
    Trial { name, training: training.map(|&place| images[place]).collect(), probes, gallery, role }
}
