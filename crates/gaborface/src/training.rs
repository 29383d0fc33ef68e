//! The steps of training that all methods share.

use gaborface_tensor::{Labels, Watcher};
use rayon::prelude::*;

use crate::calibration::{Calibration, ImpostorScores};
use crate::crop::Crop;
use crate::duplicates::Copies;
use crate::error::{Error, Result};
use crate::face::Face;
use crate::held_out::Split;
use crate::limits::FEWEST_PEOPLE_TO_CALIBRATE;
use crate::methods::method::{Fitted, TrainingSet};
use crate::model::Model;
use crate::recipe::Recipe;
use crate::stored::Stored;
use crate::summary::{Note, TrainingSummary};

/// What to do during training, beyond the recipe.
#[derive(Clone, Copy, Default)]
pub struct TrainOptions<'a> {
    /// Also train without a quarter of the people, and keep their scores for
    /// [`Model::threshold`]. It takes about half as long again. The whitened method always
    /// calibrates itself.
    pub calibrate: bool,
    /// Called as each step starts. If it breaks, training fails with [`Error::Interrupted`].
    pub progress: Option<&'a Watcher<'a>>,
}

impl Recipe {
    /// Learns from `faces`, whose people `labels` gives.
    pub fn train<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
        labels: &Labels,
    ) -> Result<Model> {
        self.train_with(faces, labels, TrainOptions::default())
    }

    /// [`train`](Self::train), with calibration or progress reports.
    pub fn train_with<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
        labels: &Labels,
        options: TrainOptions<'_>,
    ) -> Result<Model> {
        self.check()?;
        let calibrate = options.calibrate && !self.method.learner().calibrates_itself();
        let faces: Vec<Face<'a>> = faces.into_iter().map(Into::into).collect();
        self.learn(&faces, labels, options.progress, |set| {
            let measured = if calibrate { self.calibrate(set)? } else { None };
            let stored = self.fit(set)?;
            Ok(Stored { calibration: measured.or(stored.calibration), ..stored })
        })
    }

    /// The model that has learned from no faces. Only the whitened method gives one.
    pub fn untrained(&self) -> Result<Model> {
        self.train(Vec::<Face<'_>>::new(), &Labels::default())
    }

    /// Checks that a model of so many `people` can be calibrated, and so decide who is who.
    pub fn check_people_to_calibrate(&self, people: usize) -> Result<()> {
        let needed =
            if self.method.learner().calibrates_itself() { 1 } else { FEWEST_PEOPLE_TO_CALIBRATE };
        if people < needed {
            return Err(Error::TooFewPeople { recipe: self.name.clone(), needed, found: people });
        }
        Ok(())
    }

    /// Crops `faces`, leaves out copies, and has `fit` learn from the rest.
    pub(crate) fn learn(
        &self,
        faces: &[Face<'_>],
        labels: &Labels,
        watcher: Option<&Watcher<'_>>,
        fit: impl FnOnce(&TrainingSet<'_>) -> Result<Stored>,
    ) -> Result<Model> {
        if labels.len() != faces.len() {
            return Err(Error::LabelCount { labels: labels.len(), faces: faces.len() });
        }
        let crops = self.cropper()?.crop_all(faces)?;
        let faces: Vec<Face<'_>> = crops.iter().map(Crop::face).collect();
        let Copies { conflicting, repeated } = Copies::find(&faces, labels)?;
        // The papers' methods keep a person's repeated pictures, as their protocols do.
        let drops_repeats = self.method.learner().calibrates_itself();
        let left_out =
            |face: &usize| conflicting.contains(face) || drops_repeats && repeated.contains(face);
        let kept: Vec<usize> = (0..faces.len()).filter(|face| !left_out(face)).collect();
        let set = TrainingSet { recipe: &self.name, faces, labels: labels.clone(), watcher };

        let mut stored =
            fit(&set.select(&kept)).map_err(|error| error.renumbered(|face| kept[face]))?;
        if !conflicting.is_empty() {
            let note = Note::ConflictingDuplicates(conflicting.into_iter().collect());
            stored.summary.notes.insert(0, note);
        }
        Model::new(self.clone(), stored)
    }

    fn fit(&self, set: &TrainingSet<'_>) -> Result<Stored> {
        let Fitted { learned, note, calibration } = self.method.train(self.input(), set)?;
        let (faces, people) = (set.labels.len(), set.labels.classes());
        let summary = TrainingSummary { faces, people, notes: note.into_iter().collect() };
        let fingerprint = fingerprint(self.to_toml()?.as_bytes(), set);
        Ok(Stored { fingerprint, rule: None, summary, calibration, learned })
    }

    /// Trains without a quarter of the people, who then play the strangers: against each other,
    /// and against the training faces, since a gallery may hold either kind.
    fn calibrate(&self, set: &TrainingSet<'_>) -> Result<Option<Calibration>> {
        if set.labels.classes() < FEWEST_PEOPLE_TO_CALIBRATE {
            return Ok(None);
        }
        set.report("calibration", 0, 1)?;
        let Split { kept, held_out } = Split::new(&set.labels);
        let rest = set.select(&kept);
        let stored = self.fit(&rest).map_err(|error| error.renumbered(|face| kept[face]))?;
        let model = Model::new(self.clone(), stored)?;
        let templates = |faces: &[usize]| {
            let templates = model.templates(&set.select(faces).faces);
            templates.map_err(|error| error.renumbered(|face| faces[face]))
        };
        let (strangers, known) =
            (ImpostorScores::thinned(&held_out), ImpostorScores::thinned(&kept));
        let (probes, labels) = (templates(&strangers)?, set.labels.select(&strangers));
        let people = labels.classes();

        let among = ImpostorScores::among(model.scores(&probes, &probes)?.view(), &labels);
        let against_known = model.scores(&probes, &templates(&known)?)?.into_vec();
        let both = [
            among.into_calibration(people, people * (people - 1) / 2),
            ImpostorScores(against_known).into_calibration(people, people * rest.labels.classes()),
        ];
        Ok(Calibration::strictest(both.into_iter().flatten()))
    }
}

/// A checksum of the `settings` and of all that the training faces hold.
pub(crate) fn fingerprint(settings: &[u8], set: &TrainingSet<'_>) -> u32 {
    let sums: Vec<u32> = set.faces.par_iter().map(|face| face.checksum()).collect();
    let mut sum = crc32fast::Hasher::new();
    sum.update(settings);
    for (face, &person) in sums.iter().zip(set.labels.ids()) {
        sum.update([*face, person as u32].map(u32::to_le_bytes).as_flattened());
    }
    sum.finalize()
}
