//! A protocol of anyone's labelled photos.

mod copies;
mod splits;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use gaborface::Labels;
use gaborface_datasets::Sample;
use gaborface_io::PhotoRole;
use gaborface_photos::FoundFace;

use self::splits::{CLOSED, Draw, OPEN};
use crate::{Error, FaceError, Figure, Images, Metric, Pairing, Protocol, Result, Test, Trial};

/// With this many people who have several photos, half of them are enough to train on.
const PEOPLE_TO_SPLIT: usize = 100;

/// What a split keeps apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum SplitBy {
    /// Train on half of the people, and test on the others
    People,
    /// Train on and enrol some photos of everyone, and test on the rest
    Photos,
}

/// How photos are split into training faces, a gallery and probes.
#[derive(Debug, Clone, Default)]
pub struct Benchmark {
    /// The role of each sample. If there are any they are the one split, and the rest is not used.
    /// With no training photos, the gallery trains.
    pub roles: Option<Vec<PhotoRole>>,
    /// By default by people if 100 have several photos, and else by photos.
    pub split: Option<SplitBy>,
    /// The most photos of a person in the gallery: by default 2 by photos, and 1 by people.
    pub enrolled: Option<usize>,
    /// By default 5 up to 1,000 photos, 3 up to 5,000, and 1 beyond.
    pub rounds: Option<usize>,
    /// The seed of the draws.
    pub seed: u64,
}

impl Benchmark {
    /// The role of each of the `photos` that `paths` stand for, if those are lists with roles.
    /// `is_drawn` says that settings for drawing splits were given, which roles rule out.
    pub fn listed_roles(
        paths: &[PathBuf],
        photos: usize,
        is_drawn: bool,
    ) -> Result<Option<Vec<PhotoRole>>> {
        let lists = paths.iter().map(gaborface_io::read_roles).collect::<Result<Vec<_>, _>>()?;
        let Some(first) = lists.iter().position(Option::is_some) else { return Ok(None) };
        let roles = Vec::from_iter(lists.into_iter().flatten().flatten());
        let problem = if roles.len() != photos {
            "so every photo needs one; put all of them in lists with a role column"
        } else if is_drawn {
            "which are the split; leave out the options split, enroll, rounds and seed, or remove \
             the column"
        } else {
            return Ok(Some(roles));
        };
        Err(Error::Roles { list: paths[first].clone(), problem })
    }

    /// The protocol on `samples`, given the face of each or why it has none. Photos without a face
    /// are drawn like the others, and count as failures. Copies of a picture are left out, and named
    /// in the protocol's warnings.
    pub fn protocol(
        &self,
        samples: Vec<Sample>,
        faces: Vec<Result<FoundFace, FaceError>>,
    ) -> Result<Protocol> {
        if faces.len() != samples.len()
            || self.roles.as_ref().is_some_and(|roles| roles.len() != faces.len())
        {
            return Err(Error::Protocol("give one face for each sample, and one role or none"));
        }
        let portraits = faces.iter().map(|face| Some(&face.as_ref().ok()?.portrait));
        let originals = copies::originals(&Vec::from_iter(portraits));
        let mut protocol = Protocol::new("benchmark", "", samples, Images::Found(faces));
        let people = protocol.people();
        protocol.title =
            format!("Benchmark on {} photos of {} people", people.len(), people.classes());
        let left_out = match &self.roles {
            Some(roles) => as_given(&mut protocol, roles, &originals)?,
            None => self.draw(&mut protocol, &people, &originals)?,
        };
        let id = |sample: usize| &protocol.samples[sample].id;
        let named =
            left_out.iter().map(|&(copy, other)| format!("{} (as {})", id(copy), id(other)));
        let named = Vec::from_iter(named).join(", ");
        if !left_out.is_empty() {
            let note =
                format!("copies of one picture that are left out: {}: {named}", left_out.len());
            protocol.preflight.notes.push(note);
        }
        add_tests(&mut protocol, &people);
        Ok(protocol)
    }

    /// Adds the rounds. Returns each sample that is left out, with a copy of it: all but the first copy
    /// of a picture, and the first too if the copies have different labels.
    fn draw(
        &self,
        protocol: &mut Protocol,
        labels: &Labels,
        originals: &[usize],
    ) -> Result<Vec<(usize, usize)>> {
        let copies = originals.iter().copied().enumerate().filter(|(copy, first)| copy != first);
        let disputed =
            copies.clone().filter(|&(copy, first)| labels.ids()[copy] != labels.ids()[first]);
        let mut left_out =
            Vec::from_iter(copies.chain(disputed.map(|(copy, first)| (first, copy))));
        left_out.sort_unstable();
        left_out.dedup_by_key(|pair| pair.0);
        let mut people = labels.members();
        for photos in &mut people {
            photos.retain(|photo| left_out.binary_search_by_key(photo, |pair| pair.0).is_err());
        }
        people.retain(|photos| !photos.is_empty());

        let is_large = people.iter().filter(|photos| photos.len() > 1).count() >= PEOPLE_TO_SPLIT;
        let by_people = self.split.map_or(is_large, |split| split == SplitBy::People);
        let enrolled = self.enrolled.unwrap_or(if by_people { 1 } else { 2 });
        let rounds = self.rounds.unwrap_or(match labels.len() {
            ..=1000 => 5,
            1001..=5000 => 3,
            _ => 1,
        });
        let mut draw = Draw { people, enrolled, random: fastrand::Rng::with_seed(self.seed) };
        for round in 1..=rounds {
            protocol.trials.extend(if by_people {
                draw.by_people(round)
            } else {
                draw.by_photos(round)
            }?);
        }
        let split = if by_people {
            "Half of the people with several photos train. A quarter of the others, and all with one photo, are strangers"
        } else {
            "The gallery also trains. For the open-set rates, a quarter of the people are strangers to both"
        };
        protocol.summary = format!(
            "Split by {}; rounds: {rounds}; seed: {}; photos enrolled of a person: at most {enrolled}. {split}.",
            if by_people { "people" } else { "photos" },
            self.seed
        );
        Ok(left_out)
    }
}

/// Adds the trial that `roles` describe. Returns each probe that is left out for being a copy of a
/// training or gallery photo, with that photo.
fn as_given(
    protocol: &mut Protocol,
    roles: &[PhotoRole],
    originals: &[usize],
) -> Result<Vec<(usize, usize)>> {
    let with = |role| Vec::from_iter((0..roles.len()).filter(|&sample| roles[sample] == role));
    let [mut training, gallery, mut probes] =
        [PhotoRole::Train, PhotoRole::Gallery, PhotoRole::Probe].map(with);
    let mut seen_as = vec![None; roles.len()];
    training.iter().chain(&gallery).for_each(|&sample| seen_as[originals[sample]] = Some(sample));
    let left_out =
        probes.iter().filter_map(|&probe| Some((probe, seen_as[originals[probe]]?))).collect();
    probes.retain(|&probe| seen_as[originals[probe]].is_none());
    if gallery.is_empty() || probes.is_empty() {
        return Err(Error::Split(
            "the roles leave no gallery, or no probe that is not a copy of another photo; mark some photos as gallery and others as probe",
        ));
    }
    protocol.summary = "The split is the list's own.".into();
    if training.is_empty() {
        training.clone_from(&gallery);
        protocol.summary += " It names no training photos, so the gallery trains.";
    }
    protocol.trials.push(Trial::new("all", training, probes, gallery));
    Ok(left_out)
}

/// Adds the figures that the trials allow, and warns of rates that are too low to be measured.
fn add_tests(protocol: &mut Protocol, people: &Labels) {
    let verified = |fmr: f64| {
        let label = format!("VR at {}% FMR", 100.0 * fmr);
        Figure::new(format!("vr_at_{fmr}"), label, Metric::VerificationAt(fmr))
    };
    let named = |fpir: f64| {
        let label = format!("DIR at {}% FPIR", 100.0 * fpir);
        Figure::new(format!("dir_at_{fpir}"), label, Metric::OpenSetAt(fpir))
    };
    let mut figures = Test::identification().figures;
    figures.extend([
        verified(0.001),
        verified(0.01),
        Figure::new("eer", "EER", Metric::EqualError),
    ]);
    protocol.tests = vec![
        Test::new(CLOSED, Pairing::All, figures),
        Test::new(OPEN, Pairing::All, [named(0.01), named(0.1)]),
    ];
    let fewest = |test: &Test, count: &dyn Fn(&Trial) -> usize| {
        protocol.trials.iter().filter(|trial| trial.serves(test)).map(count).min().unwrap_or(0)
    };
    let person = |sample: &usize| people.ids()[*sample];
    let impostors = fewest(&protocol.tests[0], &|trial| {
        let others =
            |probe| trial.gallery.iter().filter(|face| person(face) != person(probe)).count();
        trial.probes.iter().map(others).sum()
    });
    let strangers = fewest(&protocol.tests[1], &|trial| {
        let enrolled: HashSet<_> = trial.gallery.iter().map(person).collect();
        trial.probes.iter().filter(|probe| !enrolled.contains(&person(probe))).count()
    });
    let doubtful = protocol.figures().filter(|(_, figure)| match figure.metric {
        Metric::VerificationAt(fmr) => fmr * (impostors as f64) < 1.0,
        Metric::OpenSetAt(fpir) => strangers > 0 && fpir * (strangers as f64) < 1.0,
        _ => false,
    });
    let doubtful =
        Vec::from_iter(BTreeSet::from_iter(doubtful.map(|(_, figure)| figure.label.clone())));
    if !doubtful.is_empty() {
        protocol.preflight.notes.push(format!(
            "there are too few impostors for {}: the threshold lets none of them pass",
            doubtful.join(", ")
        ));
    }
    if strangers == 0 {
        protocol.tests.pop();
        protocol.summary += " No probe is a stranger, so there are no open-set rates.";
    }
}
