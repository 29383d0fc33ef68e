//! One recogniser on every trial of a protocol.

use gaborface::Matrix;
use gaborface_report::Picture;

use crate::{
    Curves, Difference, Estimate, FaceError, Faces, Metric, Outcomes, Part, Protocol, Recogniser,
    Reporter, Result, Scored, TRIALS, Training,
};

/// One recogniser's results.
#[derive(Default)]
pub struct Run {
    /// The recogniser's name, numbered if an earlier run has it too.
    pub name: String,
    /// The text of its settings.
    pub settings: String,
    /// One for each of the protocol's [figures](Protocol::figures).
    pub estimates: Vec<Estimate>,
    /// What each of those counts, for paired tests.
    pub outcomes: Vec<Outcomes>,
    /// How each compares with that of the best run; `None` for the best itself.
    pub against_best: Vec<Option<Difference>>,
    /// One for each of its tests.
    pub curves: Vec<Curves>,
    /// What training chose, and left out.
    pub notes: Vec<String>,
    /// Why each test image that counts as a failure does.
    pub failures: Vec<FaceError>,
    /// Why each training image that gave no face did not.
    pub unusable_training: Vec<FaceError>,
    /// What the first trial learned from.
    pub training: Training,
    /// How many faces came from the cache.
    pub cached: usize,
    /// Rows of pictures of faces, if they were asked for.
    pub pictures: Vec<Part>,
    /// Seconds by stage, in order of first appearance.
    pub times: Vec<(&'static str, f64)>,
}

impl Run {
    /// The run before it is measured, each trial's matrix, and the first trial's pictures of stages.
    pub(crate) fn score(
        recogniser: &dyn Recogniser,
        faces: &Faces<'_>,
        progress: Reporter<'_>,
    ) -> Result<(Self, Vec<Matrix>, Vec<Picture>)> {
        let trials = &faces.protocol.trials;
        let tested = trials.iter().flat_map(|one| one.probes.iter().chain(&one.gallery));
        let mut run = Self {
            settings: recogniser.settings()?,
            failures: faces.problems(tested),
            unusable_training: faces.problems(trials.iter().flat_map(|one| &one.training)),
            cached: faces.cached,
            ..Self::default()
        };
        let (mut matrices, mut notes, mut stages) = (Vec::new(), Vec::new(), Vec::new());
        for data in faces.trials()? {
            progress.step(TRIALS, data.index, trials.len())?;
            progress.stage("recogniser")?;
            let scored = recogniser.run(&data, progress)?;
            if data.index == 0 {
                (run.training, stages) = (scored.training, scored.stages);
            }
            matrices.push(data.with_failures(scored.scores)?);
            notes.push(scored.notes);
        }
        run.notes = merge(notes, faces.protocol);
        Ok((run, matrices, stages))
    }

    pub(crate) fn measure(&mut self, scored: Scored<'_>, progress: Reporter<'_>) -> Result<()> {
        let tests = &scored.protocol.tests;
        for (done, test) in tests.iter().enumerate() {
            progress.step("metrics", done, tests.len())?;
            let (figures, curves) = scored.measure(test)?;
            for (estimate, outcomes) in figures {
                self.estimates.push(estimate);
                self.outcomes.push(outcomes);
            }
            self.curves.push(curves);
        }
        Ok(())
    }

    /// Tests each of `runs` against the best of them, figure by figure.
    pub(crate) fn compare(runs: &mut [Self], protocol: &Protocol) -> Result<()> {
        runs.iter_mut().for_each(|run| run.against_best.clear());
        for (place, (_, figure)) in protocol.figures().enumerate() {
            let sign = if figure.metric == Metric::EqualError { 1.0 } else { -1.0 };
            let loss = |at: usize| sign * runs[at].estimates[place].rate;
            let Some(best) = (0..runs.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))) else {
                break;
            };
            for at in 0..runs.len() {
                let [own, other] = [at, best].map(|run| &runs[run].outcomes[place]);
                let difference =
                    (at != best).then(|| Difference::between(own, other)).transpose()?;
                runs[at].against_best.push(difference);
            }
        }
        Ok(())
    }

    /// The seconds of all stages.
    pub fn seconds(&self) -> f64 {
        self.times.iter().map(|time| time.1).sum()
    }
}

/// Each distinct note of any trial, once, with the trials that made it unless all did.
fn merge(notes: Vec<Vec<String>>, protocol: &Protocol) -> Vec<String> {
    let mut merged: Vec<(String, Vec<&str>)> = Vec::new();
    for (trial, notes) in protocol.trials.iter().zip(notes) {
        for note in notes {
            match merged.iter_mut().find(|(earlier, _)| *earlier == note) {
                Some((_, trials)) => trials.push(&trial.name),
                None => merged.push((note, vec![&trial.name])),
            }
        }
    }
    let line = |(note, trials): (String, Vec<&str>)| {
        if trials.len() == protocol.trials.len() {
            note
        } else {
            format!("{note} ({})", trials.join(", "))
        }
    };
    merged.into_iter().map(line).collect()
}
