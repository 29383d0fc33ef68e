//! Making a trained model fit to give to others: a cohort that is nobody, and thresholds that hold
//! on kinds of photo that it never saw.

use gaborface_eval::threshold_at_far;
use gaborface_subspace::linalg;
use gaborface_tensor::{Labels, Matrix};
use rayon::prelude::*;

use crate::calibration::{Calibration, ImpostorScores};
use crate::error::{Error, Result, require};
use crate::methods::Learned;
use crate::methods::stacked::StackedModel;
use crate::model::Model;
use crate::open_set::{Evidence, Exposure, OpenSetRule, Tail};
use crate::stored::Stored;
use crate::summary::TrainingSummary;
use crate::templates::Templates;

/// The numbers of photos with which each person is enrolled, and how often each is drawn.
const PHOTOS_EACH: [usize; 3] = [2, 3, 8];
const DRAWS: usize = 4;

/// The people beside each one who is enrolled.
const OTHERS: usize = 9;

/// The slopes and least consistencies that are tried.
const SLOPES: [f32; 4] = [0.55, 0.7, 0.85, 1.0];
const LEAST_CONSISTENCIES: [f32; 3] = [0.35, 0.42, 0.5];

/// The share of one person's pairs that may be called different, on the second worst kind. On the
/// worst, such as photos from infancy up, no score might be low enough.
const FALSE_DIFFERENT: f64 = 0.03;

/// One kind of photo, of people whom a model never saw.
#[derive(Debug, Clone, Copy)]
pub struct Kind<'a> {
    /// The model's templates of them.
    pub templates: &'a Templates,
    /// Who each is.
    pub labels: &'a Labels,
    /// Its strangers may pass at this many times the rate that is asked for: usually 1.
    pub tolerance: f64,
}

/// What a kind's own people and its strangers show against enrolled people.
struct Trials {
    tolerance: f64,
    genuine: Vec<Evidence>,
    impostor: Vec<Evidence>,
}

impl Model {
    /// This stacked model with a cohort of random draws in place of its training people's means.
    /// They come from Gaussians, each fitted to a cluster of `faces` that has many people in it.
    pub fn with_synthetic_cohort(&self, faces: &Templates, labels: &Labels) -> Result<Self> {
        self.rows(faces)?;
        let learned = self.stacked()?.with_synthetic_cohort(faces.directions()?, labels)?;
        let (learned, fingerprint) = (Learned::Stacked(learned), !self.stored.fingerprint);
        // Its notes would number some of the training faces.
        let summary = TrainingSummary { notes: Vec::new(), ..self.summary().clone() };
        Self::new(
            self.recipe().clone(),
            Stored { learned, fingerprint, summary, ..(*self.stored).clone() },
        )
    }

    /// This model with an [`OpenSetRule`] that holds on each of `kinds`, and with the strictest
    /// one's calibration. Its templates stay as they are.
    pub fn with_open_set_rule(&self, kinds: &[Kind<'_>]) -> Result<Self> {
        require(
            !kinds.is_empty() && self.encoder().pools(),
            "give a kind, and a model with a cohort",
        )?;
        let trials = |counts: &[usize]| -> Result<Vec<Trials>> {
            kinds.par_iter().map(|kind| self.trials(*kind, counts)).collect()
        };
        let (pairs, people) = (trials(&[1])?, trials(&PHOTOS_EACH)?);
        let pair = worst_tail(&pairs, |one| one.pooled.similarity())?;
        let floor = |kind: &Trials| -> Result<f32> {
            let negated = Vec::from_iter(kind.genuine.iter().map(|one| -one.pooled.similarity()));
            Ok(-threshold_at_far(&negated, FALSE_DIFFERENT)?)
        };
        let mut floors = pairs.iter().map(floor).collect::<Result<Vec<_>>>()?;
        floors.sort_by(f32::total_cmp);
        let different = floors[1.min(floors.len() - 1)];
        let fit = |(slope, least_consistency)| {
            let rule = OpenSetRule {
                pair,
                person: pair,
                crowd: pair,
                slope,
                least_consistency,
                different,
            };
            let [person, crowd] =
                [0, 1].map(|which| worst_tail(&people, |one| rule.excesses(one)[which]));
            Ok(OpenSetRule { person: person?, crowd: crowd?, ..rule })
        };
        let settings =
            SLOPES.into_iter().flat_map(|slope| LEAST_CONSISTENCIES.map(|least| (slope, least)));
        let rules =
            Vec::from_iter(settings).into_par_iter().map(fit).collect::<Result<Vec<_>>>()?;
        let rule = rules.into_iter().max_by(|a, b| named(a, &people).total_cmp(&named(b, &people)));

        let calibrate = |(kind, pairs): (&Kind<'_>, &Trials)| {
            let people = kind.labels.classes();
            let scores = pairs.impostor.iter().map(|one| one.nearest.score).collect();
            ImpostorScores(scores).into_calibration(people, people * (people - 1) / 2)
        };
        let calibration = Calibration::strictest(kinds.iter().zip(&pairs).filter_map(calibrate));
        Self::new(self.recipe().clone(), Stored { rule, calibration, ..(*self.stored).clone() })
    }

    pub(crate) fn stacked(&self) -> Result<&StackedModel> {
        match &self.stored.learned {
            Learned::Stacked(model) => Ok(model),
            _ => Err(Error::recipe("this takes a model of the stacked method, such as `best`")),
        }
    }

    /// Enrols each person who has more with each of `counts` photos, beside a few others, and shows
    /// them all the rest.
    fn trials(&self, kind: Kind<'_>, counts: &[usize]) -> Result<Trials> {
        let Kind { templates, labels, tolerance } = kind;
        let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
        let (mut random, people) = (fastrand::Rng::with_seed(0), labels.members());
        let centroids = people.iter().map(|faces| templates.select(faces).centroid().0);
        let (directions, centroids) = (templates.directions()?, Matrix::from_rows(centroids)?);
        let cosines = linalg::inner_products(directions.view(), centroids.view())?;
        for (person, mut faces) in people.iter().cloned().enumerate() {
            let draws = counts.iter().cycle().take(DRAWS * counts.len());
            for &count in draws.filter(|&&count| count < people[person].len()) {
                random.shuffle(&mut faces);
                let enrolled = templates.select(&faces[..count]);
                let others =
                    random.choose_multiple((0..people.len()).filter(|&one| one != person), OTHERS);
                let found = self.evidence(templates, &enrolled, Some(&enrolled.pooled()?.0))?;
                for (face, (_, mut evidence)) in found.into_iter().enumerate() {
                    let strangers = others.iter().filter(|&&other| other != labels.ids()[face]);
                    let sum: f32 = strangers.clone().map(|&other| cosines[(face, other)]).sum();
                    evidence.others = sum / strangers.count().max(1) as f32;
                    if labels.ids()[face] != person {
                        impostor.push(evidence);
                    } else if faces[count..].iter().take(5).any(|&own| own == face) {
                        genuine.push(evidence);
                    }
                }
            }
        }
        Ok(Trials { tolerance, genuine, impostor })
    }
}

/// The tail of a `statistic` of the strangers, on the worst kind at each rate.
fn worst_tail(kinds: &[Trials], statistic: impl Fn(&Evidence) -> f32) -> Result<Tail> {
    let mut tail = Tail { hundredth: f32::MIN, thousandth: f32::MIN };
    for kind in kinds {
        let values = Vec::from_iter(kind.impostor.iter().map(&statistic));
        tail.hundredth = tail.hundredth.max(threshold_at_far(&values, 1e-2 * kind.tolerance)?);
        tail.thousandth = tail.thousandth.max(threshold_at_far(&values, 1e-3 * kind.tolerance)?);
    }
    Ok(tail)
}

/// The sum over the kinds of the shares of own photos that are named, alone and among ten people.
fn named(rule: &OpenSetRule, kinds: &[Trials]) -> f64 {
    let share = |kind: &Trials, people: usize| {
        let exposure = Exposure { rate: 0.01, people, photos: 3 * people };
        let named = kind.genuine.iter().filter(|one| rule.margin(one, exposure) >= 0.0).count();
        named as f64 / kind.genuine.len().max(1) as f64
    };
    kinds.iter().map(|kind| share(kind, 1) + share(kind, 1 + OTHERS)).sum()
}
