//! FRGC's Experiment 4, in versions 1 and 2.

use std::path::Path;

use anyhow::{Result, ensure};
use gaborface::{Labels, Matrix};
use gaborface_datasets::Frgc;
use gaborface_datasets::frgc::{Options, Rectangle};
use gaborface_eval::files::bee;
use gaborface_eval::{MASK_GENUINE, MASK_IMPOSTOR, MASK_UNUSED};
use gaborface_protocol::{Figure, Framing, Metric, Pairing, Protocol, Published, Test, Trial};
use rayon::prelude::*;

/// ROC III at 0.1% false accepts, from the text of Tan and Triggs and the table of Arar et al.
const VERSION_2_RESULTS: [(&str, f64); 10] = [
    ("Tan and Triggs 2007, Gabor + LBP", 0.836),
    ("Tan and Triggs 2007, Gabor or LBP alone", 0.735),
    ("Arar et al. 2012, curvature Gabor + DCT", 0.9416),
    ("Arar et al. 2012, curvature Gabor", 0.9346),
    ("Gao 2010, local Gabor + DCT", 0.925),
    ("Liu 2009, DCT + LBP + Gabor", 0.924),
    ("Hwang 2011, holistic ECG", 0.9036),
    ("Su 2009, Fourier + local Gabor", 0.89),
    ("Kumar 2006, Gabor with KFA", 0.76),
    ("Hwang 2006, hybrid Fourier", 0.7433),
];

/// Rank 1, from the KDCV column of Tan and Triggs' Table 1.
const VERSION_1_RESULTS: [(&str, f64); 5] = [
    ("Tan and Triggs 2007, Gabor + LBP", 0.893),
    ("Tan and Triggs 2007, Gabor + LBP + grey", 0.906),
    ("Tan and Triggs 2007, Gabor", 0.837),
    ("Tan and Triggs 2007, LBP", 0.834),
    ("Tan and Triggs 2007, grey", 0.669),
];

/// The protocol on the copy in `folder`. Masks are read and checked now, before any long work.
pub fn open(folder: &Path, options: &Options) -> Result<Protocol> {
    let Frgc { samples, targets, queries, training, masks, roc3, preflight, .. } =
        Frgc::open(folder, options)?;
    let rows = |key, results: &[(&'static str, f64)]| {
        results
            .iter()
            .map(|&(method, rate)| Published { method, rates: vec![(key, rate)] })
            .collect()
    };
    let version_1 = Protocol {
        summary: "Uncontrolled probes are identified in a gallery of controlled images.".into(),
        trials: vec![Trial::new("all", training, queries, targets)],
        tests: vec![Test::identification()],
        published: rows("rank1", &VERSION_1_RESULTS),
        preflight,
        ..Protocol::new("frgc-exp4", "FRGC Experiment 1.0.4", samples, Framing::Eyes)
    };
    let Some(roc3) = roc3 else { return Ok(version_1) };

    let mut protocol = Protocol {
        title: "FRGC Experiment 2.0.4".into(),
        summary: "Verification rates at 0.1% false accepts, of uncontrolled queries against \
                  controlled targets: within a semester (ROC I), within a year (II) and between \
                  semesters (III)."
            .into(),
        tests: Vec::new(),
        published: rows("roc3_vr_at_0.001", &VERSION_2_RESULTS),
        ..version_1
    };
    for ((number, numeral), file) in (1..).zip(["I", "II", "III"]).zip(masks) {
        let pairing = match file {
            Some(file) => Pairing::Mask(read_mask(&file, &mut protocol)?),
            None if number == 3 => by_semesters(&protocol.trials[0], &roc3)?,
            None => continue,
        };
        let (key, label) = (format!("roc{number}_vr_at_0.001"), format!("ROC {numeral}"));
        let mut figures = vec![Figure::new(key, label, Metric::VerificationAt(0.001))];
        if number == 3 {
            figures[0].studied = true;
            figures.push(Figure::new("roc3_rank1", "Rank 1 in ROC III", Metric::Rank1));
        }
        let part = Some(format!("ROC {numeral}"));
        protocol.tests.push(Test { part, ..Test::new(format!("roc{number}"), pairing, figures) });
    }
    Ok(protocol)
}

fn by_semesters(trial: &Trial, roc3: &Rectangle) -> Result<Pairing> {
    ensure!(
        roc3.genuine > 0 && roc3.impostor > 0,
        "ROC III has no pairs: the signature sets do not name Fall2003 targets and Spring2004 \
         queries; restore them, or supply maskIII.mtx"
    );
    let samples = |set: &[usize], places: &[usize]| -> Vec<usize> {
        places.iter().map(|&place| set[place]).collect()
    };
    Ok(trial
        .rectangle(&samples(&trial.probes, &roc3.rows), &samples(&trial.gallery, &roc3.columns)))
}

/// A mask says which pairs count; the subjects say which are genuine. Any dispute becomes a note.
fn read_mask(file: &Path, protocol: &mut Protocol) -> Result<Matrix<u8>> {
    let (mask, trial) = (bee::load_mask(file)?, &protocol.trials[0]);
    let (found, listed) = ((mask.rows(), mask.cols()), (trial.probes.len(), trial.gallery.len()));
    ensure!(
        found == listed,
        "{}: the mask has {found:?} queries and targets, but the signature sets have {listed:?}; \
         restore it, or move it away",
        file.display()
    );
    let [genuine, impostor, disputed] = census(&mask, trial, &protocol.people());
    ensure!(
        genuine > 0 && impostor > 0,
        "{}: the mask has no genuine or no impostor pairs; restore it, or move it away",
        file.display()
    );
    if disputed > 0 {
        protocol.preflight.notes.push(format!(
            "{}: {disputed} bytes disagree with the subject ids, which decide what is genuine",
            file.display()
        ));
    }
    Ok(mask)
}

/// The genuine and the impostor pairs that `mask` uses, and those whose byte says otherwise.
fn census(mask: &Matrix<u8>, trial: &Trial, people: &Labels) -> [usize; 3] {
    let targets: Vec<usize> = trial.gallery.iter().map(|&sample| people.ids()[sample]).collect();
    let count = |(row, &probe): (usize, &usize)| {
        let (person, mut counts) = (people.ids()[probe], [0; 3]);
        for (&byte, &target) in mask.row(row).iter().zip(&targets) {
            let (used, same) = (byte != MASK_UNUSED, target == person);
            counts[0] += usize::from(used & same);
            counts[1] += usize::from(used & !same);
            counts[2] +=
                usize::from(used & (byte != if same { MASK_GENUINE } else { MASK_IMPOSTOR }));
        }
        counts
    };
    let add = |a: [usize; 3], b: [usize; 3]| std::array::from_fn(|kind| a[kind] + b[kind]);
    trial.probes.par_iter().enumerate().map(count).reduce(|| [0; 3], add)
}
