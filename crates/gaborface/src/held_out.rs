//! Splitting training faces by person, so that choices rest on people whom a fit has not seen.

use gaborface_tensor::{Labels, MatrixView};

use crate::error::Result;

/// The fewest held-out people with two faces, and the fewest pairs of one person's faces, on
/// which a choice between methods means something.
const FEWEST_REPEATED_PEOPLE: usize = 16;
const FEWEST_GENUINE_PAIRS: usize = 60;

/// More impostor pairs than this add time but no certainty at a false-accept rate of 0.1%.
const MOST_IMPOSTOR_PAIRS: usize = 500_000;

/// The faces of three quarters of the people, and of the rest.
pub(crate) struct Split {
    pub kept: Vec<usize>,
    pub held_out: Vec<usize>,
}

impl Split {
    /// Holds out every fourth person in order of their number of faces, so that both parts have
    /// the same mix.
    pub fn new(labels: &Labels) -> Self {
        let mut people = labels.members();
        people.sort_by_key(|faces| std::cmp::Reverse(faces.len()));
        let part = |held_out: bool| {
            let chosen = people.iter().enumerate().filter(|(rank, _)| (rank % 4 == 2) == held_out);
            chosen.flat_map(|(_, faces)| faces).copied().collect()
        };
        Self { kept: part(false), held_out: part(true) }
    }

    /// The split and its held-out pairs, if they are enough to choose on.
    pub fn for_choosing(labels: &Labels) -> Option<(Self, Pairs)> {
        let split = Self::new(labels);
        let held_out = labels.select(&split.held_out);
        let repeated = held_out.members().iter().filter(|faces| faces.len() > 1).count();
        let pairs = Pairs::new(&held_out);
        (repeated >= FEWEST_REPEATED_PEOPLE && pairs.genuine.len() >= FEWEST_GENUINE_PAIRS)
            .then_some((split, pairs))
    }
}

/// Pairs of held-out faces: all the genuine ones, and a seeded sample of the impostors.
pub(crate) struct Pairs {
    genuine: Vec<(usize, usize)>,
    impostor: Vec<(usize, usize)>,
}

/// One classifier's scores for [`Pairs`].
#[derive(Clone)]
pub(crate) struct PairScores {
    pub genuine: Vec<f32>,
    pub impostor: Vec<f32>,
}

impl Pairs {
    fn new(labels: &Labels) -> Self {
        let people = labels.ids();
        let share = 2.0 * MOST_IMPOSTOR_PAIRS as f64 / (people.len() as f64).powi(2);
        let mut random = fastrand::Rng::with_seed(0);
        let is_genuine = |&(a, b): &(usize, usize)| people[a] == people[b];
        let (genuine, impostor) = (0..people.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|pair| is_genuine(pair) || random.f64() < share)
            .partition(is_genuine);
        Self { genuine, impostor }
    }

    /// Picks these pairs from the scores of all held-out faces with each other.
    pub fn pick(&self, scores: MatrixView<'_>) -> PairScores {
        let pick =
            |pairs: &[(usize, usize)]| pairs.iter().map(|&(a, b)| scores.row(a)[b]).collect();
        PairScores { genuine: pick(&self.genuine), impostor: pick(&self.impostor) }
    }
}

impl PairScores {
    /// The verification rate at a false-accept rate.
    pub fn rate_at(&self, far: f64) -> Result<f64> {
        let threshold = gaborface_eval::threshold_at_far(&self.impostor, far)?;
        let accepted = self.genuine.iter().filter(|&&score| score >= threshold).count();
        Ok(accepted as f64 / self.genuine.len() as f64)
    }
}
