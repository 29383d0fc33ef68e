//! Adapting a general model to a user's photos, where training afresh on so few would be far worse.

use gaborface_subspace::{Whitening, WhiteningParams, linalg};
use gaborface_tensor::{Labels, Matrix, MatrixView, Watcher};

use crate::calibration::ImpostorScores;
use crate::error::Result;
use crate::face::Face;
use crate::limits::FEWEST_PEOPLE_TO_CALIBRATE;
use crate::memory;
use crate::methods::Learned;
use crate::methods::method::TrainingSet;
use crate::model::Model;
use crate::stored::Stored;
use crate::summary::{Note, TrainingSummary};
use crate::training::fingerprint;

/// A direction is damped where the variance within people is well above this floor + this prior /
/// (faces − people). Templates have unit length.
const NOISE_FLOOR: f64 = 0.002;
const NOISE_PRIOR: f64 = 1.0;

impl Model {
    /// This stacked model, adapted to `faces` of at least eight people.
    ///
    /// The ways in which one person's faces vary there are damped, but only if that brings the
    /// photos of held-out people closer together and their strangers no closer. Their strangers'
    /// scores then calibrate [`verify`](Self::verify) for this kind of photo. Any
    /// [`OpenSetRule`](crate::OpenSetRule) is kept.
    pub fn adapted<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
        labels: &Labels,
        watcher: Option<&Watcher<'_>>,
    ) -> Result<Self> {
        let faces: Vec<Face<'a>> = faces.into_iter().map(Into::into).collect();
        self.recipe().learn(&faces, labels, watcher, |set| self.adapt(set))
    }

    /// Checks that adapting to faces with these `labels` should fit in memory, with the faces.
    pub fn check_memory_to_adapt(&self, labels: &Labels) -> Result<()> {
        let each = memory::face_bytes(self.recipe().crop.size) + 24.0 * self.dimensions() as f64;
        let batch = memory::batch_bytes(labels.len());
        memory::check(labels.len(), (batch + each * labels.len() as f64) as u64)
    }

    fn adapt(&self, set: &TrainingSet<'_>) -> Result<Stored> {
        set.require_people(FEWEST_PEOPLE_TO_CALIBRATE)?;
        set.report("templates", 0, 1)?;
        let (general, templates) = (self.stacked()?, self.templates(&set.faces)?);
        set.report("adapting", 0, 1)?;
        let (directions, labels) = (templates.directions()?, &set.labels);
        let whitened = helps(directions.view(), labels)?;
        let learned = match whitened {
            true => general.whitened(&whitening(directions.view(), labels)?)?,
            false => general.clone(),
        };

        // The general model never saw these people, and the whitening only lowers strangers' scores.
        let sample = ImpostorScores::thinned(&Vec::from_iter(0..labels.len()));
        let (templates, among) = (templates.select(&sample), labels.select(&sample));
        let scores = ImpostorScores::among(self.scores(&templates, &templates)?.view(), &among);
        let people = among.classes();
        let notes = vec![Note::Adapted { whitened }];
        Ok(Stored {
            fingerprint: fingerprint(&self.stored.fingerprint.to_le_bytes(), set),
            summary: TrainingSummary { faces: labels.len(), people: labels.classes(), notes },
            calibration: scores.into_calibration(people, people * (people - 1) / 2),
            rule: self.stored.rule,
            learned: Learned::Stacked(learned),
        })
    }
}

fn whitening(directions: MatrixView<'_>, labels: &Labels) -> Result<Whitening> {
    let freedom = (labels.len() - labels.classes()).max(1) as f64;
    let noise_variance = NOISE_FLOOR + NOISE_PRIOR / freedom;
    let params = WhiteningParams::new(noise_variance, directions.cols());
    Ok(params.fit(directions, labels)?)
}

/// Whether whitening by either half of the people helps the other half.
fn helps(directions: MatrixView<'_>, labels: &Labels) -> Result<bool> {
    let mut gains = [0.0; 2];
    for half in 0..2 {
        let (tried, kept): (Vec<usize>, Vec<usize>) =
            (0..labels.len()).partition(|&face| labels.ids()[face] % 2 == half);
        let tried = ImpostorScores::thinned(&tried);
        let whitening = whitening(directions.select_rows(&kept).view(), &labels.select(&kept))?;
        let (before, people) = (directions.select_rows(&tried), labels.select(&tried));
        let after = moments(whitening.transform(before.view())?, &people);
        let before = moments(before, &people);
        gains = [gains[0] + after[0] - before[0], gains[1] + before[1] - after[1]];
    }
    Ok(gains[0] > 0.0 && gains[1] >= 0.0)
}

/// The mean cosine of genuine pairs, and the mean cube of that of impostors, which weighs its tail.
fn moments(mut vectors: Matrix, labels: &Labels) -> [f64; 2] {
    linalg::normalise_rows(&mut vectors);
    let (cosines, ids) = (linalg::gram(vectors.view()), labels.ids());
    let (mut sums, mut counts) = ([0.0; 2], [f64::MIN_POSITIVE; 2]);
    for (a, b) in (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (side, power) = if ids[a] == ids[b] { (0, 1) } else { (1, 3) };
        sums[side] += f64::from(cosines[(a, b)]).powi(power);
        counts[side] += 1.0;
    }
    [0, 1].map(|side| sums[side] / counts[side])
}
