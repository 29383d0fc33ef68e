//! The kinds of photo on which thresholds are set and tried.
//!
//! The first, third, … person of a kind is for development. The others are in no training and no
//! tuning, and so is all of `lfw-test`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use gaborface::{Face, Geometry, Labels, Landmarks, Portrait};
use gaborface_datasets::{Orl, Sample, YaleB};
use gaborface_io::{Photos, read_rgb, to_grey};
use gaborface_photos::Finder;
use gaborface_protocol::{People, Reporter, portraits};
use gaborface_synth::Degradation;
use gaborface_terminal::Bar;
use rayon::prelude::*;

use crate::folders::{finder, under_data, work_folder};
use crate::progress::{shown_on, tell};

/// The kinds that the detector is run on. `yaleb` is its subsets 1 and 2 there.
pub const KINDS: [&str; 7] = ["lfw-test", "cfp", "gatech", "essex", "fgnet", "orl", "yaleb"];

/// Conditions that all photos of a set are given.
pub const CONDITIONS: [(&str, &[Degradation]); 3] = [
    ("blurred", &[Degradation::Blur(0.06)]),
    ("darkened", &[Degradation::Gain([0.15; 3]), Degradation::Noise(2.0)]),
    ("with glasses", &[Degradation::Glasses { height: 0.3, rim: 0.08 }]),
];

/// Where the photos are, and what finds their faces.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// The folder that holds orl, yaleb, photos and kinds [default: $GABORFACE_DATA]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The detector's weights [default: those in $GABORFACE_DATA/models, or else a download]
    #[arg(long, value_name = "FILE")]
    detector: Option<PathBuf>,
    /// The folder in which landmarks are kept between runs [default: target/xtask/crops]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

/// Which people of a kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Half {
    Development,
    Test,
}

/// A photo in which a face was found.
pub struct Located {
    pub sample: Sample,
    pub portrait: Portrait,
    pub landmarks: Landmarks,
}

pub struct Kinds {
    pub data: PathBuf,
    finder: Finder,
    cache: PathBuf,
}

impl Kinds {
    pub fn open(options: &Options) -> Result<Self> {
        let data = options.data.clone().or_else(|| under_data("")).context(
            "this needs real faces: give --data the folder that holds orl, yaleb, photos and kinds, \
             or set $GABORFACE_DATA",
        )?;
        let cache = options.cache.clone().unwrap_or_else(|| work_folder("crops"));
        Ok(Self { data, finder: finder(options.detector.as_deref())?, cache })
    }

    /// The photos of one half of a kind's people, as the detector takes them or as `crops`.
    pub fn samples(&self, kind: &str, half: Half, crops: bool) -> Result<Vec<Sample>> {
        let samples = match kind {
            "orl" => Orl::open(self.data.join(kind))?.samples,
            "yaleb" => {
                let YaleB { samples, subsets, .. } = YaleB::open(self.data.join(kind))?;
                let subsets = &subsets[..if crops { subsets.len() } else { 2 }];
                subsets.concat().into_iter().map(|image| samples[image].clone()).collect()
            }
            _ => labelled(&self.data.join("kinds").join(kind))?,
        };
        if kind == "lfw-test" {
            return Ok(samples);
        }
        let [development, test] = halves(samples);
        Ok(if half == Half::Test { test } else { development })
    }

    /// The central face of each photo that has one.
    pub fn locate(&self, name: &str, samples: Vec<Sample>) -> Result<Vec<Located>> {
        let (bar, count) = (Bar::titled(name), samples.len());
        let show = shown_on(&bar);
        let (cache, reporter) = (Some(self.cache.as_path()), Reporter(Some(&show)));
        let (found, _) = portraits::load(&samples, &self.finder, &Geometry::TALL, cache, reporter)?;
        let located = |(sample, found): (Sample, Result<portraits::Located, _>)| {
            let (portrait, landmarks) = found.ok()?;
            Some(Located { sample, portrait, landmarks: landmarks? })
        };
        Ok(counted(name, count, samples.into_iter().zip(found).filter_map(located).collect()))
    }

    pub fn detected(&self, kind: &str, half: Half) -> Result<Vec<Located>> {
        self.locate(kind, self.samples(kind, half, false)?)
    }

    /// The photos after `steps`, in which the detector finds the faces afresh.
    pub fn degraded(&self, name: &str, photos: &[Located], steps: &[Degradation]) -> People {
        let degrade = |(seed, photo): (usize, &Located)| {
            let image = photo.degraded(steps, seed as u64).ok()?;
            Some((self.finder.central(&image).ok()?.portrait, photo.sample.label.clone()))
        };
        let found = photos.par_iter().enumerate().filter_map(degrade).collect();
        people(counted(name, photos.len(), found))
    }

    /// The test people's images, used whole.
    pub fn whole(&self, kind: &str) -> Result<People> {
        let whole = |sample: Sample| {
            Ok((Finder::for_crops().subject(&sample.path)?.portrait, sample.label))
        };
        let samples = self.samples(kind, Half::Test, true)?;
        Ok(people(samples.into_par_iter().map(whole).collect::<Result<_>>()?))
    }
}

impl Located {
    fn degraded(&self, steps: &[Degradation], seed: u64) -> Result<gaborface::Image<[u8; 3]>> {
        Ok(Degradation::apply(
            steps,
            read_rgb(&self.sample.path)?.view(),
            self.landmarks.eyes,
            seed,
        ))
    }

    /// The face after `steps`, with landmarks that are a little astray, as a detector's would be.
    pub fn copy(&self, steps: &[Degradation], seed: u64) -> Result<Portrait> {
        let colour = self.degraded(steps, seed)?;
        let landmarks = Degradation::jitter(self.landmarks, seed);
        let grey = to_grey(colour.view());
        Ok(Portrait::of(
            Face::from(&grey).with_colour(colour.view()).with_landmarks(Some(landmarks)),
        )?)
    }
}

/// The photos of the first, third, … person in order of name, and those of the others.
pub fn halves(samples: Vec<Sample>) -> [Vec<Sample>; 2] {
    let people: BTreeSet<String> = samples.iter().map(|sample| sample.label.clone()).collect();
    let first: BTreeSet<&String> = people.iter().step_by(2).collect();
    samples.into_iter().partition(|sample| first.contains(&sample.label)).into()
}

/// The photos of a folder of people, or of a list.
pub fn labelled(path: &Path) -> Result<Vec<Sample>> {
    let Photos { entries, problems } = Photos::gather([path]);
    problems.into_iter().next().map_or(Ok(()), Err)?;
    let unlabelled = |entry: gaborface_io::Entry| {
        anyhow!("{}: {} has no label", path.display(), entry.path.display())
    };
    entries.into_iter().map(|entry| entry.try_into().map_err(unlabelled)).collect()
}

pub fn people(faces: Vec<(Portrait, String)>) -> People {
    let (portraits, names): (_, Vec<String>) = faces.into_iter().unzip();
    People { portraits, labels: Labels::new(names) }
}

pub fn as_they_are(photos: &[Located]) -> People {
    people(photos.iter().map(|one| (one.portrait.clone(), one.sample.label.clone())).collect())
}

fn counted<T>(name: &str, photos: usize, found: Vec<T>) -> Vec<T> {
    if found.len() < photos {
        tell(format_args!("{name}: no face in {} of {photos} photos\n", photos - found.len()));
    }
    found
}

/// A name as every set spells it alike.
pub fn key(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "")
}
