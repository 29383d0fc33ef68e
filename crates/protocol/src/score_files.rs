//! Score files, readable by their owner only.
//!
//! | File | Content |
//! |---|---|
//! | `TRIAL.mtx` | the BEE matrix: a row for each probe, a column for each gallery face |
//! | `TRIAL-probes.txt`, `TRIAL-gallery.txt` | the image of each row, and of each column |
//! | `TRIAL-TEST.mask` | the BEE mask of a test |
//! | `TRIAL-TEST.txt` | that test's pairs in Bob's four columns, unless they are too many |

use std::io::{self, Write};
use std::path::Path;

use gaborface_eval::files::{bee, bob};
use gaborface_io::AtomicFile;

use crate::measure::Pair;
use crate::write::make_folder;
use crate::{Error, Result, Scored};

/// The largest matrix whose pairs are also written as text.
const MOST_LISTED_PAIRS: usize = 1_000_000;

/// Writes every trial's scores into `folder`.
pub(crate) fn write(scored: Scored<'_>, folder: &Path) -> Result<()> {
    make_folder(folder)?;
    let (protocol, samples) = (scored.protocol, &scored.protocol.samples);
    for (trial, scores) in protocol.trials.iter().zip(scored.scores) {
        let [probes, gallery] =
            ["probes", "gallery"].map(|side| format!("{}-{side}.txt", trial.name));
        for (name, set) in [(&probes, &trial.probes), (&gallery, &trial.gallery)] {
            put(folder, name, |file| {
                set.iter().try_for_each(|&at| writeln!(file, "{}", samples[at].id))
            })?;
        }
        put(folder, &format!("{}.mtx", trial.name), |file| {
            bee::write_scores(file, scores.view(), &gallery, &probes)
        })?;

        for test in protocol.tests.iter().filter(|test| trial.serves(test)) {
            let stem = format!("{}-{}", trial.name, test.name);
            let mask = protocol.comparisons(trial, test, scores)?.to_mask();
            put(folder, &format!("{stem}.mask"), |file| {
                bee::write_mask(file, mask.view(), &gallery, &probes)
            })?;
            if scores.as_slice().len() > MOST_LISTED_PAIRS {
                continue;
            }
            let mut records = Vec::new();
            scored.visit_pairs(
                (trial, scores),
                test,
                |Pair { probe, gallery, score, .. }| {
                    records.push(bob::Record {
                        gallery_person: &samples[gallery].label,
                        gallery_label: &samples[gallery].id,
                        probe_person: &samples[probe].label,
                        probe_label: &samples[probe].id,
                        score,
                    });
                },
            )?;
            put(folder, &format!("{stem}.txt"), |file| {
                bob::write(file, bob::Layout::FourColumns, records)
            })?;
        }
    }
    Ok(())
}

fn put(
    folder: &Path,
    name: &str,
    write: impl FnOnce(&mut AtomicFile) -> io::Result<()>,
) -> Result<()> {
    let path = folder.join(name);
    let mut file = AtomicFile::create(&path)?;
    write(&mut file).map_err(|cause| Error::Write { path, cause })?;
    Ok(file.commit()?)
}
