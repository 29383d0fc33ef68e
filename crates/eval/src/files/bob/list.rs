use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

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
    /// A number for each name and label, with its accents composed.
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
            [gallery_person, probe_person, probe_label].map(|name| self.number(name));
        self.entries.push(Entry { probe_person, probe_label, gallery_person, score });
    }

    fn number(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let next = self.numbers.len() as u32;
            let composed = if name.is_ascii() { name.to_owned() } else { name.nfc().collect() };
            *self.numbers.entry(composed).or_insert(next)
        })
    }

    /// Two people whose names look alike, and of whom one has no genuine score.
    pub(super) fn doubtful_names(&self) -> Option<[String; 2]> {
        // `None` for a label that names no person.
        let mut has_genuine = vec![None; self.numbers.len()];
        for entry in &self.entries {
            for person in [entry.probe_person, entry.gallery_person] {
                *has_genuine[person as usize].get_or_insert(false) |= entry.is_genuine();
            }
        }
        let person = |(name, &number): (&String, &u32)| {
            has_genuine[number as usize].map(|has_genuine| (look(name), has_genuine, name.clone()))
        };
        let mut people: Vec<_> = self.numbers.iter().filter_map(person).collect();
        people.sort_unstable();
        people.windows(2).find_map(|pair| match pair {
            [(one, false, first), (other, _, second)] if one == other => {
                Some([first, second].map(String::clone))
            }
            _ => None,
        })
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
            let impostor = others.into_iter().reduce(f32::max);
            searches.push(Search { probe, genuine, impostor, rivals });
        }
        Cmc::of_contested(searches, most_people)
    }
}

/// A name without what typing, spreadsheets and the joining of files add or lose.
fn look(name: &str) -> String {
    let name = name.trim_start_matches(['\u{feff}', '0']).trim_end_matches('.');
    name.nfkc().flat_map(char::to_lowercase).collect()
}
