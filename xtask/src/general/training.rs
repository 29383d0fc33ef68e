//! The people whom the built-in model learns from, and those on whom its thresholds are set.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use gaborface_datasets::lfw::Edition;
use gaborface_datasets::{LfwOpen, Sample};
use gaborface_protocol::People;
use gaborface_synth::Degradation;
use rayon::prelude::*;

use crate::kinds::{CONDITIONS, Half, Kinds, Located, as_they_are, halves, key, labelled, people};

/// The most photos of one news person.
const MOST_PHOTOS: usize = 40;

/// One in so many of LFW's training people is kept for setting thresholds.
const TUNING_STEP: usize = 10;

/// The kinds that no training face comes from, and `cfp`, whose first 150 people none does.
const TUNING_KINDS: [&str; 5] = ["cfp", "gatech", "essex", "orl", "yaleb"];

pub struct Sets {
    /// Each training photo, and then a degraded copy of each.
    pub training: People,
    /// The name of each source, its people and its photos.
    pub sources: Vec<(&'static str, usize, usize)>,
    /// Each kind's name and people. Those of LFW have the name of its test half.
    pub tuning: Vec<(&'static str, People)>,
}

impl Sets {
    /// From the folders of LFW and of CFP, as their authors publish them.
    pub fn gather(kinds: &Kinds, lfw: &Path, cfp: &Path) -> Result<Self> {
        let (news, mut barred) = news(lfw)?;
        let persons = Vec::from_iter(news.chunk_by(|a, b| a.label == b.label));
        let tuning = persons.iter().step_by(TUNING_STEP).flat_map(|photos| photos.iter());
        let tuning = kinds.locate("LFW", tuning.cloned().collect())?;
        barred.extend(tuning.iter().map(|photo| key(&photo.sample.label)));
        barred.extend(
            labelled(&kinds.data.join("kinds").join("cfp"))?.iter().map(|one| key(&one.label)),
        );

        // One person may be in both sets.
        let allowed = |mut samples: Vec<Sample>| {
            samples.iter_mut().for_each(|sample| sample.label = key(&sample.label));
            samples.retain(|sample| !barred.contains(&sample.label));
            samples
        };
        let album = kinds.samples("fgnet", Half::Development, false)?;
        let [learned, tuned] = halves(album).map(|half| kinds.locate("fgnet", half));
        let sources = [
            ("LFW", kinds.locate("LFW", allowed(news))?),
            ("CFP", kinds.locate("CFP", allowed(celebrities(cfp)?))?),
            ("FG-NET", learned?),
        ];
        let count = |(name, photos): &(&'static str, Vec<Located>)| {
            let people: HashSet<_> = photos.iter().map(|photo| &photo.sample.label).collect();
            (*name, people.len(), photos.len())
        };
        let photos = Vec::from_iter(sources.iter().flat_map(|(_, photos)| photos));
        let originals = photos.iter().map(|one| (one.portrait.clone(), one.sample.label.clone()));
        let copies = copies(&photos, Degradation::random);

        let mut sets = vec![("fgnet", as_they_are(&tuned?)), ("lfw-test", as_they_are(&tuning))];
        for (_, steps) in CONDITIONS {
            sets.push((
                "lfw-test",
                people(self::copies(&Vec::from_iter(&tuning), |_| steps.into())),
            ));
        }
        for kind in TUNING_KINDS {
            sets.push((kind, as_they_are(&kinds.detected(kind, Half::Development)?)));
        }
        let training = people(originals.chain(copies).collect());
        Ok(Self { training, sources: sources.iter().map(count).collect(), tuning: sets })
    }
}

/// A copy that comes out blank is left out.
fn copies(
    photos: &[&Located],
    steps: impl Fn(u64) -> Vec<Degradation> + Sync,
) -> Vec<(gaborface::Portrait, String)> {
    let copy = |(seed, photo): (usize, &&Located)| {
        Some((photo.copy(&steps(seed as u64), seed as u64).ok()?, photo.sample.label.clone()))
    };
    photos.par_iter().enumerate().filter_map(copy).collect()
}

/// The photos of LFW's training half, person by person, and the keys of its test half's people.
fn news(folder: &Path) -> Result<(Vec<Sample>, HashSet<String>)> {
    let lfw = LfwOpen::open(folder, Some(Edition::Original))?;
    let test: HashSet<_> = lfw.test.iter().map(|&image| key(&lfw.samples[image].label)).collect();
    let root = lfw.samples[0].path.ancestors().nth(2).context("LFW's photos are in no folder")?;
    let mut samples = labelled(root)?;
    samples.retain(|sample| !test.contains(&key(&sample.label)));
    let persons = samples.chunk_by(|a, b| a.label == b.label);
    Ok((persons.flat_map(|photos| photos.iter().take(MOST_PHOTOS)).cloned().collect(), test))
}

/// CFP's frontal photos, under their people's names.
fn celebrities(folder: &Path) -> Result<Vec<Sample>> {
    let (data, mut samples) = (folder.join("Data"), Vec::new());
    let names = gaborface_io::read_text(data.join("list_name.txt"))?;
    for (number, name) in (1..).zip(names.lines()) {
        let person = data.join("Images").join(format!("{number:03}"));
        let frontal = labelled(&person)?.into_iter().filter(|sample| sample.label == "frontal");
        samples.extend(frontal.map(|sample| Sample { label: name.into(), ..sample }));
    }
    Ok(samples)
}
