//! Decision-level fusion of any two recognisers.
//!
//! The fused score is (1 − w) z₁ + w z₂, where each z is a recogniser's score less its impostors'
//! mean, over their deviation. Those statistics and w come from every fourth training person, whose
//! faces are scored by recognisers that were trained on the others.

use gaborface::{Geometry, Labels, Matrix};
use gaborface_eval::Roc;
use gaborface_fusion::{ScoreFusion, ZScore};

use crate::{Error, Recogniser, Reporter, Result, Trial, TrialData, TrialScores};

/// One in so many of the training people who have several faces is held out.
const HELD_OUT: usize = 4;
/// The most faces of those that are compared.
const MOST_FACES: usize = 2000;
/// The weights that are tried. Of equally good ones, the earliest wins.
const WEIGHTS: [f32; 11] = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.0, 1.0];

/// Two recognisers, whose standardised scores are added with a weight that is chosen on held-out
/// training people.
#[derive(Clone, Copy)]
pub struct Fused<'a>(pub [&'a dyn Recogniser; 2]);

impl Recogniser for Fused<'_> {
    fn name(&self) -> String {
        self.0.map(|one| one.name()).join("+")
    }

    fn settings(&self) -> Result<String> {
        let [first, second] = self.0.map(|one| one.settings());
        Ok(format!("# A weighted sum of the z-scores of these two.\n\n{}\n{}", first?, second?))
    }

    fn crop(&self) -> Geometry {
        // One that takes no crop of its own reports the default.
        self.0
            .map(|one| one.crop())
            .into_iter()
            .find(|&crop| crop != Geometry::SQUARE)
            .unwrap_or(Geometry::SQUARE)
    }

    fn check(&self, training: &Labels) -> Result<()> {
        held_out(training)?;
        self.0.iter().try_for_each(|one| one.check(training))
    }

    fn run(&self, data: &TrialData<'_>, progress: Reporter<'_>) -> Result<TrialScores> {
        let (kept, held) = held_out(&data.labels)?;
        let samples =
            |faces: &[usize]| Vec::from_iter(faces.iter().map(|&face| data.training.samples[face]));
        let trial = Trial::new("held-out", samples(&kept), samples(&held), samples(&held));
        let inner = data.faces.trial(&trial, None)?;
        let run = |one: &dyn Recogniser| inner.with_failures(one.run(&inner, progress)?.scores);
        let scores = [run(self.0[0])?, run(self.0[1])?];
        let (weight, standard) = choose(&scores, data.labels.select(&held).ids())?;

        let (first, second) = (self.0[0].run(data, progress)?, self.0[1].run(data, progress)?);
        let (rows, cols) = (first.scores.rows(), first.scores.cols());
        let found = (second.scores.rows(), second.scores.cols());
        if found != (rows, cols) {
            return Err(Error::ScoreShape { expected: (rows, cols), found });
        }
        let fused = |row, col| {
            fuse([first.scores[(row, col)], second.scores[(row, col)]], standard, weight)
        };
        let note = format!(
            "the weight of {} is {weight}, chosen on held-out training people",
            self.0[1].name()
        );
        let mut training = if first.training.faces > 0 { first.training } else { second.training };
        training.template_bytes = None;
        Ok(TrialScores { training, notes: vec![note], ..Matrix::from_fn(rows, cols, fused).into() })
    }
}

/// The faces that are learned from, and those that are held out.
fn held_out(labels: &Labels) -> Result<(Vec<usize>, Vec<usize>)> {
    let members = labels.members();
    let people = Vec::from_iter(
        members.iter().filter(|faces| faces.len() > 1).skip(HELD_OUT - 1).step_by(HELD_OUT),
    );
    if people.len() < 2 {
        return Err(Error::Split(
            "choosing a fusion's weight needs eight training people with two or more photos each; add people, or enrol more photos",
        ));
    }
    let each = (MOST_FACES / people.len()).max(2);
    let held = people.iter().flat_map(|faces| faces.iter().take(each)).copied().take(MOST_FACES);
    let mut is_kept = vec![true; labels.len()];
    people.iter().copied().flatten().for_each(|&face| is_kept[face] = false);
    Ok(((0..labels.len()).filter(|&face| is_kept[face]).collect(), held.collect()))
}

/// The slope and the offset that make a z-score of each recogniser's score.
type Standard = [(f32, f32); 2];

fn fuse(scores: [f32; 2], standard: Standard, weight: f32) -> f32 {
    let [first, second] = [0, 1].map(|at| standard[at].0 * scores[at] + standard[at].1);
    let sum = (1.0 - weight) * first + weight * second;
    if sum.is_finite() { sum } else { f32::NEG_INFINITY }
}

/// The weight with the highest sum of verification rates at 0.1% and 1% false matches, among faces of
/// these `people` that were compared with each other. A few people often tie, and then d′ decides.
fn choose(scores: &[Matrix; 2], people: &[usize]) -> Result<(f32, Standard)> {
    let pairs = (0..people.len()).flat_map(|row| (0..row).map(move |col| (row, col)));
    let [genuine, impostor] = [true, false].map(|same| {
        let of_kind = pairs.clone().filter(|&(row, col)| (people[row] == people[col]) == same);
        Vec::from_iter(of_kind.map(|pair| [scores[0][pair], scores[1][pair]]))
    });
    let z_score = |at: usize| -> Result<_, gaborface::Error> {
        let fit = |pairs: &[[f32; 2]]| -> Result<_, gaborface::Error> {
            let finite = pairs.iter().map(|both| [both[at]]).filter(|[score]| score.is_finite());
            Ok(ZScore::fit(Matrix::from_rows(finite)?.view())?)
        };
        // A system that gives every impostor one score is scaled by all of its scores.
        let z_score = fit(&impostor).or_else(|_| fit(&[&impostor[..], &genuine].concat()))?;
        let offset = z_score.fuse(&[0.0])?;
        Ok((z_score.fuse(&[1.0])? - offset, offset))
    };
    let standard = [z_score(0)?, z_score(1)?];
    let mut best = ((f64::NEG_INFINITY, 0.0), WEIGHTS[0]);
    for weight in WEIGHTS {
        let fused = |pairs: &[[f32; 2]]| {
            Vec::from_iter(pairs.iter().map(|&both| fuse(both, standard, weight)))
        };
        let (genuine, impostor) = (fused(&genuine), fused(&impostor));
        let roc = Roc::new(&genuine, &impostor)?;
        let rates = roc.at_far(1e-3)?.rate + roc.at_far(1e-2)?.rate;
        let merit = (rates, separation(&genuine, &impostor));
        if merit > best.0 {
            best = (merit, weight);
        }
    }
    Ok((best.1, standard))
}

/// d′: the distance between the means of two sets of scores, in their pooled deviation.
fn separation(genuine: &[f32], impostor: &[f32]) -> f64 {
    let [genuine, impostor] = [genuine, impostor].map(|scores| {
        let finite = scores.iter().filter(|score| score.is_finite()).map(|&score| f64::from(score));
        let count = finite.clone().count().max(1) as f64;
        let mean = finite.clone().sum::<f64>() / count;
        (mean, finite.map(|score| (score - mean).powi(2)).sum::<f64>() / count)
    });
    (genuine.0 - impostor.0) / ((genuine.1 + impostor.1) / 2.0).sqrt().max(f64::EPSILON)
}
