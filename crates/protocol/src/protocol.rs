//! What every protocol is made of: who trains, who is compared with whom, and what is measured.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use gaborface::{Image, Labels, Matrix, NamedVector};
use gaborface_datasets::{Preflight, Sample};
use gaborface_eval::{Comparisons, EvalError, Pairs};
use gaborface_photos::{Finder, FoundFace};

use crate::{Error, FaceError, Framing, Result};

/// An experiment on some faces.
pub struct Protocol {
    /// Its name in results.
    pub name: String,
    /// The title of its table and its report.
    pub title: String,
    /// How it goes, in a sentence or two.
    pub summary: String,
    /// Every image that it uses, once.
    pub samples: Vec<Sample>,
    /// Where the samples' pixels come from.
    pub images: Images,
    /// Each sample's features from other systems, or nothing; see [`add_vectors`](Self::add_vectors).
    pub vectors: Vec<Vec<NamedVector>>,
    /// The trainings.
    pub trials: Vec<Trial>,
    /// What is measured on each tested trial's scores.
    pub tests: Vec<Test>,
    /// What papers report for it.
    pub published: Vec<Published>,
    /// What the copy of the database holds.
    pub preflight: Preflight,
    /// Why its figures are no measure of accuracy, if they are not.
    pub disclaimer: Option<&'static str>,
}

/// Where pixels come from.
pub enum Images {
    /// The samples' files, as grey crops.
    Files {
        /// How each becomes a crop.
        framing: Framing,
        /// The folder in which crops are kept between runs.
        cache: Option<PathBuf>,
    },
    /// The samples' files, as portraits with colour and landmarks. A sample's eyes, if it has any,
    /// refer to the upright photo.
    Photos {
        /// Finds the central face of each sample that has no eyes.
        finder: Box<Finder>,
        /// The folder in which landmarks are kept between runs.
        cache: Option<PathBuf>,
    },
    /// One image for each sample, which is aligned if the sample has eyes and else resized whole.
    InMemory(Vec<Image<u8>>),
    /// The face that was found in each sample's file, or why none was.
    Found(Vec<Result<FoundFace, FaceError>>),
}

impl From<Framing> for Images {
    /// Files, with no cache.
    fn from(framing: Framing) -> Self {
        Self::Files { framing, cache: None }
    }
}

/// One training, and one matrix of scores. Sets are indices into the samples.
#[derive(Debug, Clone)]
pub struct Trial {
    /// Its name in files and notes.
    pub name: String,
    /// What is trained on.
    pub training: Vec<usize>,
    /// The rows of the matrix.
    pub probes: Vec<usize>,
    /// Its columns.
    pub gallery: Vec<usize>,
    /// What its scores are for.
    pub role: Role,
}

/// What a trial's scores are for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Role {
    /// The tests.
    Tested,
    /// The test of this name alone.
    For(&'static str),
    /// The tests, with pairs decided at the threshold that suits some pairs of another trial.
    Decided {
        /// That trial's index.
        trial: usize,
        /// Those pairs' places on its diagonal.
        pairs: Range<usize>,
    },
    /// Other trials' thresholds only.
    Threshold,
}

/// Some pairs of the matrix, and what is measured on them.
pub struct Test {
    /// Its name in files.
    pub name: String,
    /// The part of the database that it is on, for the titles of plots, if it is not on all.
    pub part: Option<String>,
    /// The title of its table, if that is not the main one.
    pub aside: Option<&'static str>,
    /// The pairs.
    pub pairing: Pairing,
    /// What is measured.
    pub figures: Vec<Figure>,
}

/// The entries of a matrix that count.
pub enum Pairing {
    /// All of them.
    All,
    /// Each pair of one set, once.
    Triangle,
    /// Those whose byte is not zero.
    Mask(Matrix<u8>),
}

/// One number of the results.
#[derive(Debug, Clone)]
pub struct Figure {
    /// Its key in `results.json`.
    pub key: String,
    /// Its name in tables.
    pub label: String,
    /// What it measures.
    pub metric: Metric,
    /// Whether studies report it.
    pub studied: bool,
}

/// The rates that protocols report.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Metric {
    /// The share of probes whose person comes first.
    Rank1,
    /// The verification rate at this false match rate (FMR), which is per pair.
    VerificationAt(f64),
    /// The equal error rate of all trials' scores together. Lower is better.
    EqualError,
    /// The share of enrolled people's probes that get the right name, at this false positive
    /// identification rate (FPIR). Probes of people outside the gallery set each trial's threshold,
    /// which the interval takes as fixed.
    OpenSetAt(f64),
    /// The share of right decisions on the diagonal; see [`Role::Decided`].
    Accuracy,
}

/// One method's results in a paper.
pub struct Published {
    /// The method and its source.
    pub method: &'static str,
    /// Rates by the key of their figure.
    pub rates: Vec<(&'static str, f64)>,
}

impl Protocol {
    /// A protocol with no trials or tests yet.
    pub fn new(
        name: impl Into<String>,
        title: impl Into<String>,
        samples: Vec<Sample>,
        images: impl Into<Images>,
    ) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            summary: String::new(),
            samples,
            images: images.into(),
            vectors: Vec::new(),
            trials: Vec::new(),
            tests: Vec::new(),
            published: Vec::new(),
            preflight: Preflight::default(),
            disclaimer: None,
        }
    }

    /// Checks that every index leads somewhere, and that there is something to measure.
    pub fn check(&self) -> Result<()> {
        let require = |holds: bool, rule| holds.then_some(()).ok_or(Error::Protocol(rule));
        let images = match &self.images {
            Images::InMemory(images) => images.len(),
            Images::Found(faces) => faces.len(),
            _ => self.samples.len(),
        };
        require(images == self.samples.len(), "give one image for each sample")?;
        let has_trial = |test| self.trials.iter().any(|trial| trial.serves(test));
        require(
            self.tests.iter().all(has_trial) && self.figures().count() > 0,
            "give a trial and a figure",
        )?;
        for Trial { training, probes, gallery, role, .. } in &self.trials {
            let is_sample = |&index: &usize| index < self.samples.len();
            let are_samples = training.iter().chain(probes).chain(gallery).all(is_sample);
            require(are_samples, "a trial names a sample that is not listed")?;
            require(!probes.is_empty() && !gallery.is_empty(), "give probes and a gallery")?;
            if let Role::Decided { trial, pairs } = role {
                let has_pairs = |one: &Trial| pairs.end <= one.probes.len().min(one.gallery.len());
                let has_pairs = self.trials.get(*trial).is_some_and(has_pairs);
                require(has_pairs, "a threshold is to come from pairs that no trial has")?;
            }
        }
        let all = self.trials.iter().flat_map(|one| self.tests.iter().map(move |test| (one, test)));
        for (trial, test) in all.filter(|(trial, test)| trial.serves(test)) {
            if let Pairing::Mask(mask) = &test.pairing {
                let fits = (mask.rows(), mask.cols()) == (trial.probes.len(), trial.gallery.len());
                require(
                    fits,
                    "a mask needs a row for each probe and a column for each gallery face",
                )?;
            }
            let decides = test.figures.iter().any(|figure| figure.metric == Metric::Accuracy);
            let has_threshold = matches!(trial.role, Role::Decided { .. });
            require(!decides || has_threshold, "accuracy needs a threshold's trial")?;
        }
        Ok(())
    }

    /// Gives each sample that may have a face its row of `vectors`, in order, under `name`. A recipe
    /// can then take them as a feature set, and [`Cosine`](crate::Cosine) scores them as they are.
    pub fn add_vectors(&mut self, name: &str, vectors: &Matrix) -> Result<()> {
        if self.vectors.iter().flatten().any(|vector| vector.name.eq_ignore_ascii_case(name)) {
            return Err(Error::VectorsTwice(name.into()));
        }
        let has_face = |&sample: &usize| match &self.images {
            Images::Found(faces) => matches!(faces.get(sample), Some(Ok(_))),
            _ => true,
        };
        let samples = Vec::from_iter((0..self.samples.len()).filter(has_face));
        let (expected, found) = (samples.len(), vectors.rows());
        if found != expected {
            return Err(Error::VectorRows { name: name.into(), expected, found });
        }
        self.vectors.resize(self.samples.len(), Vec::new());
        for (sample, row) in samples.into_iter().zip(vectors.iter_rows()) {
            self.vectors[sample].push(NamedVector { name: name.into(), values: row.into() });
        }
        Ok(())
    }

    /// A number for the person of each sample.
    pub fn people(&self) -> Labels {
        Labels::new(self.samples.iter().map(|sample| &sample.label))
    }

    /// The pairs of `test` among the `scores` of `trial`.
    pub(crate) fn comparisons<'a>(
        &self,
        trial: &Trial,
        test: &'a Test,
        scores: &'a Matrix,
    ) -> Result<Comparisons<'a>, EvalError> {
        let people = self.people();
        let of = |set: &[usize]| set.iter().map(|&sample| people.ids()[sample]).collect::<Vec<_>>();
        let pairs = match &test.pairing {
            Pairing::All => Pairs::All,
            Pairing::Triangle => Pairs::UpperTriangle,
            Pairing::Mask(mask) => Pairs::Mask(mask.view()),
        };
        let all = Comparisons::new(scores.view(), &of(&trial.probes), &of(&trial.gallery))?;
        all.with_pairs(pairs)
    }

    /// The trials that `test` applies to, each with its matrix among the `scores` of all trials.
    pub(crate) fn tested<'a>(
        &'a self,
        test: &'a Test,
        scores: &'a [Matrix],
    ) -> impl Iterator<Item = (&'a Trial, &'a Matrix)> + Clone {
        self.trials.iter().zip(scores).filter(|(trial, _)| trial.serves(test))
    }

    /// Every figure, with its test.
    pub fn figures(&self) -> impl Iterator<Item = (&Test, &Figure)> + Clone {
        self.tests.iter().flat_map(|test| test.figures.iter().map(move |figure| (test, figure)))
    }

    /// The figures that studies report. The first stands for the protocol where only one fits.
    pub fn studied(&self) -> Vec<(&Test, &Figure)> {
        self.figures().filter(|(_, figure)| figure.studied).collect()
    }

    /// The place of the first test that has a studied figure, or else 0.
    pub(crate) fn main_test(&self) -> usize {
        let is_studied = |test: &Test| test.figures.iter().any(|figure| figure.studied);
        self.tests.iter().position(is_studied).unwrap_or(0)
    }

    /// What the reader of any result must be told.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.preflight.warnings();
        let metrics = || self.figures().map(|(_, figure)| figure.metric);
        let is_closed_set = metrics().any(|metric| metric == Metric::Rank1)
            && !metrics().any(|metric| matches!(metric, Metric::OpenSetAt(_)));
        let person = |&sample: &usize| &self.samples[sample].label;
        let strangers = self.trials.iter().map(|trial| {
            let enrolled: HashSet<_> = trial.gallery.iter().map(person).collect();
            trial.probes.iter().filter(|probe| !enrolled.contains(person(probe))).count()
        });
        if let (true, count @ 1..) = (is_closed_set, strangers.sum::<usize>()) {
            warnings.push(format!("rank 1 leaves out {count} probes of people not in the gallery"));
        }
        warnings
    }
}

impl Trial {
    /// A trial whose scores are tested.
    pub fn new(
        name: impl Into<String>,
        training: Vec<usize>,
        probes: Vec<usize>,
        gallery: Vec<usize>,
    ) -> Self {
        Self { name: name.into(), training, probes, gallery, role: Role::Tested }
    }

    /// Whether `test` is measured on this trial's scores.
    pub(crate) fn serves(&self, test: &Test) -> bool {
        match self.role {
            Role::For(name) => name == test.name,
            Role::Threshold => false,
            Role::Tested | Role::Decided { .. } => true,
        }
    }

    /// Every pair of these samples, which are among the probes and the gallery.
    pub fn rectangle(&self, probes: &[usize], gallery: &[usize]) -> Pairing {
        let among = |all: &[usize], wanted: &[usize]| -> Vec<u8> {
            let wanted: HashSet<_> = wanted.iter().collect();
            all.iter().map(|sample| u8::from(wanted.contains(sample))).collect()
        };
        let (rows, columns) = (among(&self.probes, probes), among(&self.gallery, gallery));
        Pairing::Mask(Matrix::from_fn(rows.len(), columns.len(), |row, col| {
            rows[row] & columns[col]
        }))
    }
}

impl Test {
    /// A test for the main table.
    pub fn new(name: impl Into<String>, pairing: Pairing, figures: impl Into<Vec<Figure>>) -> Self {
        Self { name: name.into(), part: None, aside: None, pairing, figures: figures.into() }
    }

    /// What a title ends with.
    pub(crate) fn scope(&self) -> String {
        self.part.as_ref().map(|part| format!(" on {part}")).unwrap_or_default()
    }

    /// The rank-1 rate over the whole matrix.
    pub fn identification() -> Self {
        let rank1 = Figure::new("rank1", "Rank 1", Metric::Rank1).studied(true);
        Self::new("identification", Pairing::All, [rank1])
    }
}

impl Figure {
    /// A figure that studies do not report.
    pub fn new(key: impl Into<String>, label: impl Into<String>, metric: Metric) -> Self {
        Self { key: key.into(), label: label.into(), metric, studied: false }
    }

    /// The same figure, reported by studies or not.
    pub fn studied(self, studied: bool) -> Self {
        Self { studied, ..self }
    }
}
