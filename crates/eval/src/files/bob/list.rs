use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::bands::Tally;
use crate::cmc::Search;
use crate::{Bands, Cmc, EvalError, Roc};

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
    /// Whether it says only which scores are genuine, and not whose they are.
    is_anonymous: bool,
    pub(super) attacks: usize,
    /// The entries whose score was NaN, and is now −∞.
    not_acquired: Vec<usize>,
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
        if score.is_nan() {
            self.not_acquired.push(self.entries.len());
        }
        let score = score.max(f32::NEG_INFINITY);
        self.entries.push(Entry { probe_person, probe_label, gallery_person, score });
    }

    pub(in crate::files) fn push_anonymous(&mut self, genuine: bool, score: f32) {
        self.push(if genuine { "" } else { "impostor" }, "", "", score);
        self.is_anonymous = true;
    }

    /// The list without the lines whose score was NaN, if there were any.
    pub(in crate::files) fn into_acquired(mut self) -> Option<Self> {
        let (failed, mut places) = (std::mem::take(&mut self.not_acquired), 0..);
        self.entries.retain(|_| places.next().is_some_and(|at| failed.binary_search(&at).is_err()));
        (!failed.is_empty()).then_some(self)
    }

    /// The number of lines that were left out because their probe is a presentation attack.
    pub fn attacks(&self) -> usize {
        self.attacks
    }

    /// Whether the list names the people compared.
    pub fn names_people(&self) -> bool {
        !self.is_anonymous
    }

    /// The bands of the list's `roc` and other curves. Without names, each score counts as a person.
    pub(in crate::files) fn bands(&self, roc: &Roc) -> Result<Bands, EvalError> {
        // Numbers go to labels too, so the probes' people are numbered afresh.
        let (mut numbers, mut people) = (vec![None; self.numbers.len()], 0);
        for entry in &self.entries {
            numbers[entry.probe_person as usize].get_or_insert_with(|| {
                people += 1;
                people - 1
            });
        }
        let person = |entry: &Entry| numbers[entry.probe_person as usize].unwrap_or_default();
        let mut tally =
            Tally::new(roc, if self.is_anonymous { self.entries.len() } else { people })?;
        for (line, entry) in self.entries.iter().enumerate() {
            let unit = if self.is_anonymous { line } else { person(entry) };
            tally.add(unit, entry.is_genuine(), &[entry.score]);
        }
        Bands::new(&tally, &self.searches(|_, entry| person(entry)).0)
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
        let (searches, most_people) = self.searches(|probe, _| probe);
        Cmc::of_contested(searches, most_people)
    }

    /// The search of each labelled probe, under the `number` of its place and its first entry; and
    /// the most people that one met.
    fn searches(&self, number: impl Fn(usize, &Entry) -> usize) -> (Vec<Search>, usize) {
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
            searches.push(Search { probe: number(probe, &entries[0]), genuine, impostor, rivals });
        }
        (searches, most_people)
    }
}

/// A name without what typing, spreadsheets and the joining of files add or lose.
fn look(name: &str) -> String {
    let name = name.trim_start_matches(['\u{feff}', '0']).trim_end_matches('.');
    name.nfkc().flat_map(char::to_lowercase).collect()
}
