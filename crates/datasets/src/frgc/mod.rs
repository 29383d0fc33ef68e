//! FRGC's Experiment 4: controlled targets against uncontrolled queries.
//!
//! A score matrix has a row for each of [`Frgc::queries`] and a column for each of
//! [`Frgc::targets`], in the order of the signature sets, which is also the order of the masks.

mod layout;
mod training;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use self::layout::{Images, Lists};
pub use self::training::{Training, parse_training_list};
use self::xml::read_declared;
pub use self::xml::{Signature, parse_metadata, parse_signature_set};
use crate::locate::{files_below, stem_and_extensions};
use crate::roster::{Framing, Roster};
use crate::{Error, Preflight, Sample, names};

/// Of the recording ids in document order, taken from the copies that OpenBR and PyVision publish.
const TARGET_DIGEST: &str = "7356ddcec922aade0e3e1d9807d35c0b3b9162ee955c46dca341e35eb4469a3c";
const QUERY_DIGEST: &str = "f44257a630685fa02c18293b45029d9190d524eba546c5da0beae5daf3a357e3";

/// Which Experiment 4.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Version {
    /// Experiment 1.0.4: identification, with the gallery as targets and the probes as queries.
    One,
    /// Experiment 2.0.4: verification.
    #[default]
    Two,
}

/// What to read, where the defaults will not do.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// Which experiment.
    pub version: Version,
    /// The folder `nd1`, or one that holds it.
    pub images: Option<PathBuf>,
    /// The folder `BEE_DIST`, or any other that holds the signature sets and the metadata.
    pub lists: Option<PathBuf>,
    /// Which images to train on.
    pub training: Training,
}

/// A copy of FRGC.
#[derive(Debug, Clone)]
pub struct Frgc {
    /// Which experiment this is.
    pub version: Version,
    /// Every image of the sets below, once.
    pub samples: Vec<Sample>,
    /// The sample of each column.
    pub targets: Vec<usize>,
    /// The sample of each row.
    pub queries: Vec<usize>,
    /// The training images.
    pub training: Vec<usize>,
    /// The mask files of ROC I, II and III, where the copy has them.
    pub masks: [Option<PathBuf>; 3],
    /// The pairs of ROC III, going by the semesters. Version 1 has none.
    pub roc3: Option<Rectangle>,
    /// What the copy holds.
    pub preflight: Preflight,
}

/// Every pairing of some rows and some columns of the score matrix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rectangle {
    /// Positions in [`Frgc::queries`].
    pub rows: Vec<usize>,
    /// Positions in [`Frgc::targets`].
    pub columns: Vec<usize>,
    /// How many of the pairs show one person.
    pub genuine: usize,
    /// How many show two.
    pub impostor: usize,
}

impl Frgc {
    /// Reads the copy at, below or above `folder`.
    pub fn open(folder: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let (folder, version) = (folder.as_ref(), options.version);
        let images = Images::find(options.images.as_deref().unwrap_or(folder))?;
        let lists = Lists::find(options.lists.as_deref(), folder, images.root(), version)?;
        let read = |path: &Path| read_signatures(path, &lists);
        let (targets, queries) = (read(&lists.targets)?, read(&lists.queries)?);
        let eyes = parse_metadata(&lists.metadata, &read_declared(&lists.metadata)?)?;
        let samples = |set: &[Signature]| -> Vec<Sample> {
            let sample = |signature: &Signature| Sample {
                id: signature.recording.clone(),
                path: images.path(&signature.file),
                label: signature.subject.clone(),
                eyes: eyes.get(&signature.recording).copied(),
            };
            set.iter().map(sample).collect()
        };

        let mut roster = Roster::new(images.root(), Framing::ByEyes);
        let [(target_name, target_count), (query_name, query_count)] = match version {
            Version::One => [("gallery", 152), ("probes", 608)],
            Version::Two => [("targets", 16_028), ("queries", 8_014)],
        };
        let columns = roster.test_set(target_name, Some(target_count), samples(&targets))?;
        let rows = roster.test_set(query_name, Some(query_count), samples(&queries))?;
        let candidates = samples(&read(&lists.training)?);
        let training = options.training.add_to(&mut roster, candidates, version)?;

        let Roster { samples, mut preflight, .. } = roster;
        let roc3 = (version == Version::Two).then(|| across_semesters(&queries, &targets));
        if let Some(roc3) = &roc3 {
            check_version_two(&mut preflight, [&targets, &queries], roc3, &lists.masks);
        }
        let masks = lists.masks;
        Ok(Self {
            version,
            samples,
            targets: columns,
            queries: rows,
            training,
            masks,
            roc3,
            preflight,
        })
    }
}

/// The signature set at `path`. The metadata knows images by their recording ids alone, so those that
/// the set does not name take theirs from the signature sets beside it or beside the metadata.
fn read_signatures(path: &Path, lists: &Lists) -> Result<Vec<Signature>, Error> {
    let read = |path: &Path| parse_signature_set(path, &read_declared(path)?);
    let stem = |signature: &Signature| stem_and_extensions(signature.file.as_ref()).0.to_owned();
    let is_unnamed = |signature: &Signature| signature.recording == stem(signature);
    let mut set = read(path)?;
    if set.iter().any(is_unnamed) {
        let folders = [path.parent(), lists.metadata.ancestors().nth(2)].into_iter().flatten();
        let files = folders
            .flat_map(files_below)
            .filter(|file| stem_and_extensions(file).1.ends_with("xml"));
        let named =
            files.flat_map(|file| read(&file).unwrap_or_default()).filter(|one| !is_unnamed(one));
        let ids: HashMap<_, _> = named.map(|one| (stem(&one), one.recording)).collect();
        for signature in set.iter_mut().filter(|one| is_unnamed(one)) {
            if let Some(id) = ids.get(&signature.recording) {
                signature.recording.clone_from(id);
            }
        }
    }
    Ok(set)
}

/// ROC III: the queries of spring 2004 against the targets of autumn 2003.
fn across_semesters(queries: &[Signature], targets: &[Signature]) -> Rectangle {
    let taken_in = |set: &[Signature], semester| -> Vec<usize> {
        (0..set.len()).filter(|&index| set[index].file.to_lowercase().contains(semester)).collect()
    };
    let (rows, columns) = (taken_in(queries, "spring2004"), taken_in(targets, "fall2003"));
    let mut targets_of = HashMap::new();
    for &column in &columns {
        *targets_of.entry(&targets[column].subject).or_insert(0) += 1;
    }
    let genuine = rows.iter().filter_map(|&row| targets_of.get(&queries[row].subject)).sum();
    Rectangle { genuine, impostor: rows.len() * columns.len() - genuine, rows, columns }
}

fn check_version_two(
    preflight: &mut Preflight,
    [targets, queries]: [&[Signature]; 2],
    roc3: &Rectangle,
    masks: &[Option<PathBuf>; 3],
) {
    let digest =
        |set: &[Signature]| names::digest(set.iter().map(|signature| &*signature.recording));
    preflight.digest("targets", digest(targets) == TARGET_DIGEST);
    preflight.digest("queries", digest(queries) == QUERY_DIGEST);
    preflight.count("ROC III genuine pairs", roc3.genuine, Some(86_576));
    preflight.count("ROC III impostor pairs", roc3.impostor, Some(31_927_840));
    let consequences = [
        "maskI.mtx is missing, so there is no ROC I",
        "maskII.mtx is missing, so there is no ROC II",
        "maskIII.mtx is missing, so ROC III goes by the semesters",
    ];
    let missing = masks.iter().zip(consequences).filter(|(mask, _)| mask.is_none());
    preflight.notes.extend(missing.map(|(_, consequence)| consequence.to_owned()));
}
