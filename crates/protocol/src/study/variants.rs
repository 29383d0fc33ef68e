//! Trying many variants of the holistic method, with each feature set extracted and reduced once.

use std::collections::{BTreeMap, BTreeSet};

use cpu_time::ProcessTime;
use gaborface::holistic::{Classifier, Discriminant, Fusion, InnerProducts, ReducedSet, Reduction};
use gaborface::{Components, Features, Matrix, Recipe};
use gaborface_subspace::PcaParams;

use super::features::Source;
use crate::{Faces, Outcomes, Protocol, Reporter, Result, Scored, TRIALS, TrialData};

/// The feature sets of Tan and Triggs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Set {
    Gabor,
    Lbp,
    Grey,
}

/// One way from features to scores.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Variant {
    pub sets: &'static [Set],
    /// The per cent of each set's energy that its PCA keeps, if that is found by eigenvectors.
    pub energy: Option<u8>,
    pub fusion: Fusion,
    pub discriminant: Discriminant,
}

/// How a variant did.
#[derive(Default)]
pub(super) struct Tried {
    /// One for each studied figure, unless the variant could not be fitted.
    pub outcomes: Vec<Outcomes>,
    /// The choices that fitting made, or why it failed.
    pub notes: BTreeSet<String>,
    /// The principal components of all its sets, in the last trial.
    pub components: usize,
    /// CPU seconds for the discriminant, the templates and the scores.
    pub matching_seconds: f64,
    /// The matrices of the trials so far.
    scores: Vec<Matrix>,
}

/// How all variants did.
pub(super) struct Survey {
    tried: Vec<(Variant, Tried)>,
    /// CPU seconds for each set's features and full PCA.
    pub reduction_seconds: BTreeMap<Set, f64>,
}

/// What the work on one trial needs.
#[derive(Clone, Copy)]
struct Round<'a> {
    protocol: &'a Protocol,
    data: &'a TrialData<'a>,
    sources: &'a BTreeMap<Set, Source<'a>>,
    progress: Reporter<'a>,
}

/// One set after its PCA: the training faces, and the test faces' products with them.
type Reduced = (ReducedSet, InnerProducts);

impl Set {
    fn features(self) -> Features {
        match self {
            Self::Gabor => Features::gabor(),
            Self::Lbp => Features::lbp(),
            Self::Grey => Features::Grey {},
        }
    }
}

impl Survey {
    /// Tries each distinct one of `variants`, on the crops and the lighting of `recipe`.
    pub fn run(
        faces: &Faces<'_>,
        recipe: &Recipe,
        variants: Vec<Variant>,
        progress: Reporter<'_>,
    ) -> Result<Self> {
        let mut survey = Self { tried: Vec::new(), reduction_seconds: BTreeMap::new() };
        for variant in variants {
            if survey.tried.iter().all(|(other, _)| *other != variant) {
                survey.tried.push((variant, Tried::default()));
            }
        }
        progress.step("features", 0, 1)?;
        let mut sources = BTreeMap::new();
        for set in survey.sets(|_| true) {
            let started = ProcessTime::now();
            sources.insert(set, Source::new(faces, recipe, &set.features())?);
            survey.reduction_seconds.insert(set, started.elapsed().as_secs_f64());
        }
        let protocol = faces.protocol;
        for data in &faces.trials()? {
            progress.step(TRIALS, data.index, protocol.trials.len())?;
            let round = Round { protocol, data, sources: &sources, progress };
            survey.with_full_pca(round)?;
            survey.with_truncated_pca(round)?;
        }
        Ok(survey)
    }

    /// Panics unless `variant` was among those given.
    pub fn of(&self, variant: &Variant) -> &Tried {
        &self.tried.iter().find(|(tried, _)| tried == variant).expect("a variant that was tried").1
    }

    fn sets(&self, wanted: impl Fn(&Variant) -> bool) -> BTreeSet<Set> {
        let variants =
            self.tried.iter().map(|(variant, _)| variant).filter(|variant| wanted(variant));
        variants.flat_map(|variant| variant.sets).copied().collect()
    }

    fn with_full_pca(&mut self, round: Round<'_>) -> Result<()> {
        let Round { protocol, data, sources, progress } = round;
        let (sets, mut reduced) = (self.sets(|variant| variant.energy.is_none()), BTreeMap::new());
        for (done, &set) in sets.iter().enumerate() {
            progress.step("PCA", done, sets.len())?;
            let started = ProcessTime::now();
            reduced.insert(set, reduce(&sources[&set], data)?);
            *self.reduction_seconds.entry(set).or_default() += started.elapsed().as_secs_f64();
        }
        let mut variants: Vec<_> =
            self.tried.iter_mut().filter(|(one, _)| one.energy.is_none()).collect();
        let total = variants.len();
        for (done, (variant, tried)) in variants.iter_mut().enumerate() {
            progress.step("variants", done, total)?;
            tried.add_trial(variant, protocol, data, &reduced)?;
        }
        Ok(())
    }

    /// One PCA of each set serves every share of the energy, since a share keeps its first columns.
    fn with_truncated_pca(&mut self, round: Round<'_>) -> Result<()> {
        let Round { protocol, data, sources, progress } = round;
        let (sets, mut principal) = (self.sets(|variant| variant.energy.is_some()), Vec::new());
        for (done, &set) in sets.iter().enumerate() {
            progress.step("eigenvectors", done, sets.len())?;
            let (source, test) = (&sources[&set], data.test_samples());
            let training = source.of(&data.training.samples)?;
            let pca = PcaParams::default().fit(training.view())?;
            let test = source.convert(&test, |chunk| Ok(pca.transform(chunk.view())?))?;
            principal.push((set, pca.variances().to_vec(), pca.transform(training.view())?, test));
        }
        let with_share =
            self.tried.iter_mut().filter_map(|(one, tried)| Some((one.energy?, one, tried)));
        let variants: Vec<_> = with_share.collect();
        let total = variants.len();
        for (done, (energy, variant, tried)) in variants.into_iter().enumerate() {
            progress.step("shares of the energy", done, total)?;
            let mut reduced = BTreeMap::new();
            for (set, variances, training, test) in &principal {
                let count = Components::Energy(f64::from(energy) / 100.0).count_among(variances);
                let [training, test] = [training, test].map(|all| all.view().slice_cols(0..count));
                let products = InnerProducts::between(test, training)?;
                reduced.insert(*set, (ReducedSet::from_scores(training)?, products));
            }
            tried.add_trial(variant, protocol, data, &reduced)?;
        }
        Ok(())
    }
}

fn reduce(source: &Source<'_>, data: &TrialData<'_>) -> Result<Reduced> {
    let (reduction, training) =
        Reduction::fit(source.of(&data.training.samples)?, Components::All)?;
    let mut squared_norms = Vec::new();
    let products = source.convert(&data.test_samples(), |chunk| {
        let reduced = reduction.apply(chunk.view())?;
        squared_norms.extend_from_slice(reduced.squared_norms());
        Ok(reduced.products().to_matrix())
    })?;
    Ok((training, InnerProducts::new(products, squared_norms)?))
}

impl Tried {
    /// The rate of the studied figure at `place`.
    pub fn rate(&self, place: usize) -> Option<f64> {
        self.outcomes.get(place).map(Outcomes::rate)
    }

    /// Scores one more trial, and after the last measures them all. A variant that cannot be
    /// fitted, such as LDA on one image a person, leaves a note and the others go on.
    fn add_trial(
        &mut self,
        variant: &Variant,
        protocol: &Protocol,
        data: &TrialData<'_>,
        reduced: &BTreeMap<Set, Reduced>,
    ) -> Result<()> {
        let sets = variant.sets.iter().map(|set| &reduced[set]);
        let (training, test): (Vec<_>, Vec<_>) =
            sets.map(|(training, test)| (training, test)).unzip();
        self.components = training.iter().map(|set| set.rank).sum();
        let started = ProcessTime::now();
        match Classifier::fit(&training, &data.labels, variant.fusion, &variant.discriminant) {
            Ok((classifier, note)) => {
                self.notes.extend(note.map(|note| note.to_string()));
                let scores = data.inner_products(classifier.templates(&test)?.view())?;
                self.scores.push(data.with_failures(scores)?);
            }
            Err(error) => _ = self.notes.insert(format!("cannot be fitted: {error}")),
        }
        self.matching_seconds += started.elapsed().as_secs_f64();
        if self.scores.len() == protocol.trials.len() {
            self.outcomes =
                Scored { protocol, scores: &std::mem::take(&mut self.scores) }.studied()?;
        }
        Ok(())
    }
}
