//! FERET: the grey set of the published protocol, and Color FERET.
//!
//! Training uses the list of the training CD plus the gallery, `fa`, each image once. Tan and Triggs
//! say only "the distributed training set", so those 736 images are our reading of their paper.
//! That list shares images with the gallery and the probes, which is part of the historical
//! protocol: [`ProbeSet::unseen`] leaves them out.

mod annotations;
mod colour;
mod grey;
mod lists;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gaborface_io::{ImageFile, read_text};
use gaborface_tensor::Size;
use rayon::prelude::*;

pub use self::annotations::{parse_coordinates, parse_ground_truth};
pub use self::lists::parse_names;
use self::lists::{TRAINING_CD, sorted_digest};
use crate::roster::{Framing, Roster};
use crate::{Error, Preflight, Sample};

/// Where the list of the distributed training set is published.
pub const TRAINING_LIST_SOURCE: &str = "imagelists/trainingcd.srt in the CSU Face Identification \
    Evaluation System 5, https://www.cs.colostate.edu/evalfacerec/";

/// Which FERET. Their results cannot be compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Edition {
    /// The grey images, on which the published protocol is defined.
    #[default]
    Grey,
    /// Color FERET, with other images and other lists, and no `fc`.
    Colour,
}

/// What to read, where the defaults will not do.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// Grey or colour.
    pub edition: Edition,
    /// A folder with the test lists, NIST's or CSU's. By default NIST's, else CSU's, are looked for.
    pub lists: Option<PathBuf>,
    /// A coordinate file in CSU's format, whose eyes take precedence over NIST's. By default it is
    /// used if it lies beside the lists.
    pub coordinates: Option<PathBuf>,
    /// The images to train on besides the gallery. By default the distributed list is looked for.
    pub training_list: Option<PathBuf>,
}

/// What is trained on besides the gallery.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TrainingSource {
    /// The 736 images of the training CD, whose list was recognised by its digest in this file.
    Distributed(PathBuf),
    /// Some other list, from this file.
    Listed(PathBuf),
    /// Nothing, so there is one image of each person. See [`TRAINING_LIST_SOURCE`].
    GalleryOnly,
}

/// One set of probes, as indices into [`Feret::samples`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProbeSet {
    /// `fb`, `fc`, `dup1` or `dup2`.
    pub name: &'static str,
    /// The probes as published.
    pub all: Vec<usize>,
    /// Those that are not in the training set.
    pub unseen: Vec<usize>,
}

/// A copy of FERET.
#[derive(Debug, Clone)]
pub struct Feret {
    /// Which FERET this is.
    pub edition: Edition,
    /// Every image of the sets below, once.
    pub samples: Vec<Sample>,
    /// The gallery, `fa`.
    pub gallery: Vec<usize>,
    /// The probes: `fb`, `fc` (grey only), `dup1` and `dup2`.
    pub probes: Vec<ProbeSet>,
    /// The training images.
    pub training: Vec<usize>,
    /// Where the training list came from.
    pub training_source: TrainingSource,
    /// What the copy holds.
    pub preflight: Preflight,
}

/// The size and digest of a list as published.
#[derive(Debug, Clone, Copy)]
struct Published {
    images: usize,
    digest: &'static str,
}

/// A test list of a copy.
struct List {
    name: &'static str,
    path: PathBuf,
    published: Option<Published>,
}

/// Where a copy keeps its parts.
struct Layout {
    root: PathBuf,
    /// The gallery, then the probe sets.
    lists: Vec<List>,
    /// Files among which the training list may be.
    other_lists: Vec<PathBuf>,
    /// The size of the images to which the eye coordinates refer.
    image_size: Size,
    catalogue: annotations::Catalogue,
}

impl Feret {
    /// Reads the copy at, below or above `folder`.
    pub fn open(folder: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let mut layout = match options.edition {
            Edition::Grey => grey::layout(folder.as_ref(), options.lists.as_deref())?,
            Edition::Colour => colour::layout(folder.as_ref(), options.lists.as_deref())?,
        };
        if let Some(path) = &options.coordinates {
            layout.catalogue.use_coordinates(path)?;
        }
        let mut roster = Roster::new(&layout.root, Framing::ByEyes);
        let mut sets = Vec::new();
        for list in &layout.lists {
            let names = read_names(&list.path)?;
            if let Some(published) = list.published {
                roster.preflight.digest(list.name, sorted_digest(&names) == published.digest);
            }
            let expected = list.published.map(|published| published.images);
            sets.push((
                list.name,
                roster.test_set(list.name, expected, layout.catalogue.samples(&names)?)?,
            ));
        }
        let (_, gallery) = sets.remove(0);

        let (training_source, names) = training_list(&layout, options)?;
        let is_distributed = matches!(training_source, TrainingSource::Distributed(_));
        roster.preflight.count(
            "training list",
            names.len(),
            is_distributed.then_some(TRAINING_CD.images),
        );
        let mut listed = layout.catalogue.samples(&names)?;
        listed.extend(gallery.iter().map(|&index| roster.samples[index].clone()));
        let training = roster.training_set(None, listed)?;

        let trained: HashSet<_> = training.iter().collect();
        let probe_set = |(name, all): (_, Vec<usize>)| {
            let unseen = all.iter().filter(|index| !trained.contains(index)).copied().collect();
            ProbeSet { name, all, unseen }
        };
        let probes = sets.into_iter().map(probe_set).collect();
        let Roster { samples, mut preflight, .. } = roster;
        preflight.notes.extend(protocol_note(options.edition, &training_source));
        check_sizes(&samples, layout.image_size)?;
        Ok(Self {
            edition: options.edition,
            samples,
            gallery,
            probes,
            training,
            training_source,
            preflight,
        })
    }
}

fn read_names(path: &Path) -> Result<Vec<String>, Error> {
    parse_names(path, &read_text(path)?)
}

fn training_list(
    layout: &Layout,
    options: &Options,
) -> Result<(TrainingSource, Vec<String>), Error> {
    let is_distributed = |names: &[String]| sorted_digest(names) == TRAINING_CD.digest;
    if let Some(path) = &options.training_list {
        let names = read_names(path)?;
        let source = if is_distributed(&names) {
            TrainingSource::Distributed
        } else {
            TrainingSource::Listed
        };
        return Ok((source(path.clone()), names));
    }
    let found = layout.other_lists.iter().find_map(|path| {
        let names = read_names(path).ok().filter(|names| is_distributed(names))?;
        Some((TrainingSource::Distributed(path.clone()), names))
    });
    Ok(found.unwrap_or((TrainingSource::GalleryOnly, Vec::new())))
}

fn protocol_note(edition: Edition, source: &TrainingSource) -> Option<String> {
    let instead = match (edition, source) {
        (Edition::Colour, _) => {
            return Some("Color FERET is a different protocol from the published, grey one".into());
        }
        (_, TrainingSource::Distributed(_)) => return None,
        (_, TrainingSource::Listed(path)) => format!("{} and fa", path.display()),
        (_, TrainingSource::GalleryOnly) => "fa alone".to_owned(),
    };
    Some(format!(
        "training on {instead}, not on the distributed training set, whose list is {TRAINING_LIST_SOURCE}"
    ))
}

/// Refuses an image that was cropped or rescaled. One that cannot be read is left to count as a failure.
fn check_sizes(samples: &[Sample], expected: Size) -> Result<(), Error> {
    let misfit = samples.par_iter().find_map_first(|Sample { path, .. }| {
        let found = ImageFile::open(path).ok()?.as_stored().size();
        (found != expected).then(|| Error::ImageSize { path: path.clone(), found, expected })
    });
    misfit.map_or(Ok(()), Err)
}
