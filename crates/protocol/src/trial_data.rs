//! The usable faces of one trial.

use std::collections::BTreeSet;
use std::ops::Range;

use gaborface::{Face, Image, Labels, Matrix, MatrixView};
use gaborface_subspace::linalg;

use crate::{Error, Faces, Pairing, Result, Role, Trial};

/// Faces whose features are held at once.
pub(crate) const CHUNK: usize = 1024;

/// The usable faces of a trial's training set, probes or gallery.
pub struct Split<'a> {
    /// The faces.
    pub faces: Vec<Face<'a>>,
    /// The sample of each.
    pub samples: Vec<usize>,
    /// The place of each in the trial's list.
    places: Vec<usize>,
}

/// What a recogniser is given for one trial.
pub struct TrialData<'a> {
    /// What is trained on.
    pub training: Split<'a>,
    /// Who the training faces are.
    pub labels: Labels,
    /// The rows of the scores.
    pub probes: Split<'a>,
    /// Their columns.
    pub gallery: Split<'a>,
    /// The trial's place in its protocol; for one within a training set, the number of trials.
    pub index: usize,
    /// The faces of all trials, and their photos.
    pub faces: &'a Faces<'a>,
    trial: &'a Trial,
}

impl Faces<'_> {
    /// The data of each trial. A trial may have no training images, but not only unusable ones.
    pub fn trials(&self) -> Result<Vec<TrialData<'_>>> {
        let trials = self.protocol.trials.iter().enumerate();
        trials.map(|(index, trial)| self.trial(trial, Some(index))).collect()
    }

    /// The data of any trial on these faces. One that is not the protocol's own has no `index`, and
    /// all of its scores are used.
    pub(crate) fn trial<'a>(
        &'a self,
        trial: &'a Trial,
        index: Option<usize>,
    ) -> Result<TrialData<'a>> {
        let Trial { training, probes, gallery, .. } = trial;
        let training = self.split("training", training)?;
        let labels =
            Labels::new(training.samples.iter().map(|&at| &self.protocol.samples[at].label));
        let (probes, gallery) = (self.split("probe", probes)?, self.split("gallery", gallery)?);
        let index = index.unwrap_or(self.protocol.trials.len());
        Ok(TrialData { training, labels, probes, gallery, index, faces: self, trial })
    }

    fn split(&self, name: &'static str, set: &[usize]) -> Result<Split<'_>> {
        let usable = |(place, &sample)| Some((self.face(sample).ok()?, sample, place));
        let (faces, samples, places): (Vec<_>, _, _) =
            set.iter().enumerate().filter_map(usable).collect();
        match self.problems(set.iter()).into_iter().next() {
            Some(first) if faces.is_empty() => Err(Error::NoUsableFace { split: name, first }),
            _ => Ok(Split { faces, samples, places }),
        }
    }
}

impl TrialData<'_> {
    /// Whether any figure or threshold rests on the score of this usable probe and gallery face.
    pub fn is_used(&self, probe: usize, gallery: usize) -> bool {
        let (row, col) = (self.probes.places[probe], self.gallery.places[gallery]);
        if self.index == self.faces.protocol.trials.len() {
            return true;
        }
        if self.trial.role == Role::Threshold {
            return row == col;
        }
        let mut tests = self.faces.protocol.tests.iter().filter(|test| self.trial.serves(test));
        tests.any(|test| match &test.pairing {
            Pairing::All => true,
            Pairing::Triangle => row < col,
            Pairing::Mask(mask) => mask[(row, col)] != 0,
        })
    }

    /// The faces of one of its splits as [grey crops](Faces::crop).
    pub fn crops(&self, split: &Split<'_>) -> Result<Vec<Image<u8>>> {
        split.samples.iter().map(|&sample| self.faces.crop(sample)).collect()
    }

    /// The usable probes and gallery faces together, each sample once and in ascending order.
    pub fn test_samples(&self) -> Vec<usize> {
        let samples = self.probes.samples.iter().chain(&self.gallery.samples);
        samples.copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The inner product of each usable probe with each usable gallery face, where `vectors` has a
    /// row for each of the [`test_samples`](Self::test_samples).
    pub fn inner_products(&self, vectors: MatrixView<'_>) -> Result<Matrix> {
        let all = self.test_samples();
        if vectors.rows() != all.len() {
            let (expected, found) = ((all.len(), vectors.cols()), (vectors.rows(), vectors.cols()));
            return Err(Error::ScoreShape { expected, found });
        }
        let row = |wanted: &usize| all.partition_point(|sample| sample < wanted);
        let [probes, gallery] = [&self.probes, &self.gallery]
            .map(|split| vectors.select_rows(&Vec::from_iter(split.samples.iter().map(row))));
        Ok(linalg::inner_products(probes.view(), gallery.view()).map_err(gaborface::Error::from)?)
    }

    /// The trial's whole matrix, from the `scores` of its usable faces.
    pub fn with_failures(&self, scores: Matrix) -> Result<Matrix> {
        let expected = (self.probes.faces.len(), self.gallery.faces.len());
        let found = (scores.rows(), scores.cols());
        if found != expected {
            return Err(Error::ScoreShape { expected, found });
        }
        if scores.as_slice().iter().any(|score| score.is_nan()) {
            return Err(Error::NotANumber);
        }
        let (rows, columns) = (self.trial.probes.len(), self.trial.gallery.len());
        if found == (rows, columns) {
            return Ok(scores);
        }
        let mut whole = Matrix::from_fn(rows, columns, |_, _| f32::NEG_INFINITY);
        for (&row, scores) in self.probes.places.iter().zip(scores.iter_rows()) {
            for (&column, &score) in self.gallery.places.iter().zip(scores) {
                whole[(row, column)] = score;
            }
        }
        Ok(whole)
    }
}

/// A matrix with a row for each of `faces` faces, which `rows` makes a chunk at a time, so that the
/// features of all are never held at once.
pub fn in_chunks<E: From<gaborface_tensor::ShapeError>>(
    faces: usize,
    mut rows: impl FnMut(Range<usize>) -> Result<Matrix, E>,
) -> Result<Matrix, E> {
    let mut whole = rows(0..faces.min(CHUNK))?;
    for start in (CHUNK..faces).step_by(CHUNK) {
        rows(start..faces.min(start + CHUNK))?
            .iter_rows()
            .try_for_each(|row| whole.push_row(row))?;
    }
    Ok(whole)
}
