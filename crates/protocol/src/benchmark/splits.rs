//! Seeded rounds over people and their photos.

use fastrand::Rng;

use crate::{Error, Result, Role, Trial};

/// The names of a benchmark's tests.
pub(super) const CLOSED: &str = "identification";
pub(super) const OPEN: &str = "open-set";

/// One in so many of the tested people is a stranger.
const STRANGERS: usize = 4;

/// A benchmark's people, each as their samples, and how they are drawn.
pub(super) struct Draw {
    pub people: Vec<Vec<usize>>,
    /// The most photos of a person in the gallery.
    pub enrolled: usize,
    pub random: Rng,
}

impl Draw {
    /// Some photos of everyone train and are the gallery, and the rest are probes. A stranger must
    /// not have been learned from, so a second trial leaves some people out of both.
    pub fn by_photos(&mut self, round: usize) -> Result<Vec<Trial>> {
        let (repeated, single) = self.shuffled();
        if repeated.is_empty() || repeated.len() + single.len() < 2 {
            return Err(Error::Split(
                "a benchmark needs two people, and two different photos of one of them; add photos, with a subfolder for each person",
            ));
        }
        let trial = |name: String, test, strangers: usize| {
            let (strangers, known) = repeated.split_at(strangers);
            let (gallery, probes) = self.enrol(known.iter().chain(&single), strangers);
            Trial { role: Role::For(test), ..Trial::new(name, gallery.clone(), probes, gallery) }
        };
        let strangers = repeated.len() / STRANGERS;
        let open = (strangers > 0).then(|| trial(format!("open-set-{round}"), OPEN, strangers));
        Ok([trial(format!("round-{round}"), CLOSED, 0)].into_iter().chain(open).collect())
    }

    /// Half of the people who have several photos train. Of the rest, most are enrolled, and some are
    /// strangers, as are all who have one photo.
    pub fn by_people(&mut self, round: usize) -> Result<Vec<Trial>> {
        let (repeated, single) = self.shuffled();
        if repeated.len() < 4 {
            return Err(Error::Split(
                "splitting by people needs four people with two or more different photos each; add people, or split by photos",
            ));
        }
        let (trained, tested) = repeated.split_at(repeated.len() / 2);
        let (strangers, known) = tested.split_at(tested.len() / STRANGERS);
        let (gallery, probes) = self.enrol(known.iter(), &[strangers, &single].concat());
        Ok(vec![Trial::new(format!("round-{round}"), sorted(trained.concat()), probes, gallery)])
    }

    /// The people with several photos, and those with one, all in a new order.
    fn shuffled(&mut self) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
        self.random.shuffle(&mut self.people);
        self.people.iter_mut().for_each(|photos| self.random.shuffle(photos));
        self.people.iter().cloned().partition(|photos| photos.len() > 1)
    }

    /// The gallery and the probes. Whoever has several photos keeps at least one as a probe.
    fn enrol<'a>(
        &self,
        known: impl Iterator<Item = &'a Vec<usize>>,
        strangers: &[Vec<usize>],
    ) -> (Vec<usize>, Vec<usize>) {
        let (mut gallery, mut probes) = (Vec::new(), strangers.concat());
        for photos in known {
            let (enrolled, others) = photos.split_at(self.enrolled.min(photos.len() - 1).max(1));
            gallery.extend(enrolled);
            probes.extend(others);
        }
        (sorted(gallery), sorted(probes))
    }
}

fn sorted(mut samples: Vec<usize>) -> Vec<usize> {
    samples.sort_unstable();
    samples
}
