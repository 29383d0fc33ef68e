use std::collections::HashMap;

use gaborface::{Image, Matrix, Model, Templates, Threshold};
use rayon::prelude::*;
use rusqlite::Connection;

use crate::rows::{self, FaceId, Record};
use crate::{Cause, Error, Gallery, Portrait, Refusal, Step};

/// Templates that one thread scores at a time.
const SHELF: usize = 1024;

/// Probes whose scores are held at once.
const BATCH: usize = 64;

/// Settings of an [`Identifier`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SearchParams {
    /// The share of strangers' faces that may be given a name: above 0, and at most 0.5.
    pub false_alarm_rate: f64,
    /// How many candidates to list. The best is always listed.
    pub top: usize,
}

impl Default for SearchParams {
    fn default() -> Self {
        Self { false_alarm_rate: 0.01, top: 3 }
    }
}

/// A gallery's templates in memory. It holds no lock on the file and sees no later change, and
/// threads can share it.
#[derive(Debug, Clone)]
pub struct Identifier {
    model: Model,
    threshold: Threshold,
    top: usize,
    names: Vec<String>,
    /// For each template, its face and its place in `names`.
    owners: Vec<(FaceId, usize)>,
    shelves: Vec<Templates>,
}

/// Whom a face shows.
#[derive(Debug, Clone, PartialEq)]
pub struct Identification<'a> {
    /// The first candidate if their score reaches the threshold, or `None` for a stranger.
    pub name: Option<&'a str>,
    /// The most alike people, best first. There is at least one.
    pub candidates: Vec<Candidate<'a>>,
}

/// An enrolled person, and how like a face they are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate<'a> {
    /// Their name.
    pub name: &'a str,
    /// The best of their photos' scores. Higher means more alike.
    pub score: f32,
    face: FaceId,
}

impl Gallery {
    /// Reads every template, for search.
    pub fn identifier(&self, params: SearchParams) -> Result<Identifier, Error> {
        self.read(|db| Identifier::load(db, params))
    }

    /// Whether `probe` is the very picture that gave `candidate` their score. Such a score says
    /// nothing about how well new photos are recognised.
    pub fn has_picture(&self, candidate: &Candidate<'_>, probe: &Portrait) -> Result<bool, Error> {
        self.read(|db| match rows::find_portrait(db, candidate.face)? {
            Some(enrolled) => Ok(enrolled.is_same_picture(probe)?),
            None => Ok(false),
        })
    }
}

impl Identifier {
    fn load(db: &Connection, params: SearchParams) -> Step<Self> {
        let model = rows::model(db)?;
        let (mut names, mut owners, mut shelves) = (Vec::new(), Vec::new(), Vec::new());
        let (mut people, mut shelf) = (HashMap::new(), Vec::new());
        Record::for_each(db, |Record { face, name, template, .. }| {
            let person = people.entry(name).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() - 1
            });
            owners.push((face, *person));
            shelf.push(template);
            if shelf.len() == SHELF {
                shelves.push(model.templates_from_bytes(shelf.drain(..))?);
            }
            Ok(())
        })?;
        if !shelf.is_empty() {
            shelves.push(model.templates_from_bytes(shelf)?);
        }
        if owners.is_empty() {
            return Err(Cause::Empty);
        }
        let threshold = model.threshold(params.false_alarm_rate, owners.len())?;
        Ok(Self { model, threshold, top: params.top.max(1), names, owners, shelves })
    }

    /// The score from which a face is named, and what it rests on.
    pub fn threshold(&self) -> Threshold {
        self.threshold
    }

    /// Searches for one face.
    pub fn identify(&self, probe: &Portrait) -> Result<Identification<'_>, Refusal> {
        Ok(self.search(&[probe.crop(self.model.recipe())?])?.remove(0))
    }

    /// Searches for many faces, which in a large gallery is much quicker than one at a time.
    pub fn identify_all(&self, probes: &[&Portrait]) -> Vec<Result<Identification<'_>, Refusal>> {
        let search = |batch: &[&Portrait]| {
            let crops = batch.par_iter().map(|probe| probe.crop(self.model.recipe()));
            self.search(&crops.collect::<Result<Vec<_>, _>>()?)
        };
        let search_or_blame = |batch: &[&Portrait]| match search(batch) {
            Ok(found) => found.into_iter().map(Ok).collect::<Vec<_>>(),
            Err(_) => batch.iter().map(|probe| self.identify(probe)).collect(),
        };
        probes.chunks(BATCH).flat_map(search_or_blame).collect()
    }

    fn search(&self, crops: &[Image<u8>]) -> Result<Vec<Identification<'_>>, Refusal> {
        let probes = self.model.templates(crops)?;
        let scores = self.shelves.par_iter().map(|shelf| self.model.scores(&probes, shelf));
        let scores: Vec<Matrix> = scores.collect::<Result<_, _>>()?;
        let rank = |probe| self.rank(scores.iter().flat_map(|shelf| shelf.row(probe)));
        Ok((0..crops.len()).into_par_iter().map(rank).collect())
    }

    /// From one score for each template.
    fn rank<'a>(&self, scores: impl Iterator<Item = &'a f32>) -> Identification<'_> {
        let unscored = |name| Candidate { name, score: f32::NEG_INFINITY, face: 0 };
        let mut people: Vec<_> = self.names.iter().map(String::as_str).map(unscored).collect();
        for (&score, &(face, person)) in scores.zip(&self.owners) {
            if score > people[person].score {
                (people[person].score, people[person].face) = (score, face);
            }
        }
        let better = |a: &Candidate<'_>, b: &Candidate<'_>| {
            b.score.total_cmp(&a.score).then_with(|| a.name.cmp(b.name))
        };
        let top = self.top.min(people.len());
        people.select_nth_unstable_by(top - 1, better);
        let mut candidates = people[..top].to_vec();
        candidates.sort_unstable_by(better);
        let best = candidates[0];
        let name = (best.score >= self.threshold.score).then_some(best.name);
        Identification { name, candidates }
    }
}
