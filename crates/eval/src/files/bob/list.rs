use std::collections::HashMap;

use crate::cmc::Search;
use crate::{Cmc, EvalError};

#[derive(Debug, Clone, Copy, PartialEq)]
struct Entry {
    probe_person: u32,
    probe_label: u32,
    gallery_person: u32,
    score: f32,
}

impl Entry {
    fn is_genuine(&self) -> bool {
        self.probe_person == self.gallery_person
    }

    fn probe(&self) -> (u32, u32) {
        (self.probe_person, self.probe_label)
    }
}

/// The comparisons of a list, which need not fill a matrix.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ScoreList {
    entries: Vec<Entry>,
    /// A number for each name and label.
    numbers: HashMap<String, u32>,
}

impl ScoreList {
    pub(super) fn push(
        &mut self,
        gallery_person: &str,
        probe_person: &str,
        probe_label: &str,
        score: f32,
    ) {
        let [gallery_person, probe_person, probe_label] =
            [gallery_person, probe_person, probe_label].map(|name| {
                self.numbers.get(name).copied().unwrap_or_else(|| {
                    let next = self.numbers.len() as u32;
                    self.numbers.insert(name.into(), next);
                    next
                })
            });
        self.entries.push(Entry { probe_person, probe_label, gallery_person, score });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The genuine scores, in the order of their lines.
    pub fn genuine(&self) -> Vec<f32> {
        self.entries.iter().filter(|entry| entry.is_genuine()).map(|entry| entry.score).collect()
    }

    /// The impostor scores, in the order of their lines.
    pub fn impostor(&self) -> Vec<f32> {
        self.entries.iter().filter(|entry| !entry.is_genuine()).map(|entry| entry.score).collect()
    }

    /// The CMC of the probes that have a label, and both genuine and impostor scores. Probes are
    /// numbered in the order in which their person, then their label, first appears.
    pub fn cmc(&self) -> Result<Cmc, EvalError> {
        let no_label = self.numbers.get("").copied();
        let mut entries = self.entries.clone();
        entries.retain(|entry| Some(entry.probe_label) != no_label);
        entries.sort_unstable_by_key(|entry| (entry.probe(), entry.gallery_person));
        let (mut searches, mut most_people) = (Vec::new(), 0);
        let best = |entries: &[Entry]| entries.iter().map(|entry| entry.score).reduce(f32::max);
        for (probe, entries) in entries.chunk_by(|a, b| a.probe() == b.probe()).enumerate() {
            let people = entries.chunk_by(|a, b| a.gallery_person == b.gallery_person);
            let genuine = people.clone().find(|person| person[0].is_genuine()).and_then(best);
            let others: Vec<_> =
                people.filter(|person| !person[0].is_genuine()).filter_map(best).collect();
            let rivals = others.iter().filter(|&&score| Some(score) >= genuine).count();
            most_people = most_people.max(others.len() + 1);
            let (person, impostor) =
                (entries[0].probe_person as usize, others.into_iter().reduce(f32::max));
            searches.push(Search { probe, person, genuine, impostor, rivals });
        }
        Cmc::of_contested(searches, most_people)
    }
}
