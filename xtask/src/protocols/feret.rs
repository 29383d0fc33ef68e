//! FERET, as in section 4.3 of Tan and Triggs.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use gaborface_datasets::Feret;
use gaborface_datasets::feret::{Edition, Options, ProbeSet, TRAINING_LIST_SOURCE, TrainingSource};
use gaborface_protocol::{Figure, Framing, Metric, Protocol, Published, Test, Trial};

const KEYS: [&str; 4] = ["rank1_fb", "rank1_fc", "rank1_dup1", "rank1_dup2"];

/// The paper's Table 3.
const TABLE_3: [(&str, [f64; 4]); 5] = [
    ("Tan and Triggs 2007, Gabor + LBP", [0.98, 0.98, 0.90, 0.85]),
    ("Zhang et al. 2005, LGBPHS", [0.98, 0.97, 0.74, 0.71]),
    ("Ahonen et al. 2004, LBP", [0.97, 0.79, 0.66, 0.64]),
    ("Best of FERET 1997", [0.96, 0.82, 0.59, 0.52]),
    ("Fisherfaces", [0.94, 0.73, 0.55, 0.31]),
];

/// The protocol on the copy in `folder`.
pub fn open(folder: &Path, options: &Options) -> Result<Protocol> {
    let Feret { edition, samples, gallery, probes, training, training_source, mut preflight } =
        Feret::open(folder, options)?;
    let all_probes: BTreeSet<usize> = probes.iter().flat_map(|set| &set.all).copied().collect();
    let trial = Trial::new("all", training, all_probes.into_iter().collect(), gallery);

    let test = |name: String, label: String, probes: &[usize], studied| {
        let rank1 = Figure::new(format!("rank1_{name}"), label, Metric::Rank1).studied(studied);
        Test {
            part: Some(name.clone()),
            ..Test::new(name, trial.rectangle(probes, &trial.gallery), [rank1])
        }
    };
    let whole = |set: &ProbeSet| {
        test(set.name.into(), set.name.into(), &set.all, set.name.starts_with("dup"))
    };
    let unseen = |set: &ProbeSet| {
        let label = format!("{}, {} of {}", set.name, set.unseen.len(), set.all.len());
        let aside = Some("Without the probes that are trained on");
        Test { aside, ..test(format!("{}_unseen", set.name), label, &set.unseen, false) }
    };
    let (all_seen, some_unseen): (Vec<_>, Vec<_>) =
        probes.iter().partition(|set| set.unseen.is_empty());
    let tests = probes.iter().map(whole).chain(some_unseen.into_iter().map(unseen)).collect();
    preflight.notes.extend(all_seen.iter().map(|set| format!("all of {} is trained on", set.name)));

    let row = |(method, rates)| Published { method, rates: std::iter::zip(KEYS, rates).collect() };
    let (name, published) = match edition {
        Edition::Grey => ("feret", TABLE_3.map(row).into()),
        Edition::Colour => ("color-feret", Vec::new()),
    };
    let mut summary = "Rank-1 rates against the gallery fa, which is also trained on.".to_owned();
    if matches!(training_source, TrainingSource::Distributed(_)) {
        summary += " The 736 images of the training CD are our reading of the paper's \"distributed \
                    training set\".";
    }
    Ok(Protocol {
        summary,
        trials: vec![trial],
        tests,
        published,
        preflight,
        ..Protocol::new(name, title(edition, &training_source), samples, Framing::Eyes)
    })
}

fn title(edition: Edition, source: &TrainingSource) -> String {
    match (edition, source) {
        (Edition::Colour, _) => "Color FERET: a different protocol from the paper's".into(),
        (_, TrainingSource::Distributed(_)) => "FERET".into(),
        (_, TrainingSource::Listed(_)) => {
            "FERET, trained on fa and a given list: not the paper's training set".into()
        }
        (_, TrainingSource::GalleryOnly) => format!(
            "FERET, trained on fa alone: not the paper's training set, whose list is \
             {TRAINING_LIST_SOURCE}"
        ),
    }
}
