//! Running one recipe on a protocol.

use std::path::Path;

use anyhow::Result;
use gaborface::curvature::Selection;
use gaborface::{Model, Note, Progress, Recipe, TrainOptions};

use crate::faces::{Cast, Faces};
use crate::measure::{Curves, Estimate, Scored};
use crate::output::pictures::{self, Album};
use crate::peers::opencv::Recogniser;
use crate::progress::{StageTimes, Tracker};
use crate::protocol::Protocol;
use crate::scoring::Scorer;
use gaborface_io::interrupt::uninterrupted;

/// What to keep of a run, beyond its figures.
pub struct Keep<'a> {
    /// Writes the scores. That comes before the figures, whose failure then loses nothing.
    pub scores: &'a dyn Fn(Scored<'_>) -> Result<()>,
    /// The file for the first trial's model.
    pub model: Option<&'a Path>,
    /// Whether to keep pictures of faces.
    pub faces: bool,
    /// Whether to keep a curvature model's scores before the DCT joins them.
    pub without_dct: bool,
}

/// One recipe's results.
pub struct Run {
    /// The recipe.
    pub recipe: Recipe,
    /// Its text, or that of the recogniser for which it stands in.
    pub settings: String,
    /// One for each of the protocol's figures.
    pub estimates: Vec<Estimate>,
    /// One for each of its tests.
    pub curves: Vec<Curves>,
    /// What training chose, and left out.
    pub notes: Vec<String>,
    /// Why each test image that counts as a failure does.
    pub failures: Vec<String>,
    /// Why each training image that gave no crop did not.
    pub unusable_training: Vec<String>,
    /// The faces and the people that the first trial trained on.
    pub trained_on: (usize, usize),
    /// The length of the first trial's templates, if they are ours.
    pub template_bytes: Option<usize>,
    /// How many crops came from the cache.
    pub cached: usize,
    /// How the first trial chose its wavelets, if it did.
    pub selection: Option<Selection>,
    /// The studied figures before the DCT joined the wavelets, if they were asked for.
    pub without_dct: Option<Vec<f64>>,
    /// Pictures of faces, if they were asked for.
    pub album: Album,
    /// Seconds by stage.
    pub times: StageTimes,
}

/// Trains, scores and measures `recipe`, whose crops are `faces`; or `opencv` in its place.
pub fn run(
    protocol: &Protocol,
    recipe: &Recipe,
    opencv: Option<Recogniser>,
    faces: &Faces<'_>,
    keep: &Keep<'_>,
) -> Result<Run> {
    let (trials, tracker) = (&protocol.trials, Tracker::new(&recipe.name));
    let mut run = Run {
        recipe: recipe.clone(),
        settings: opencv.map_or_else(|| recipe.to_toml(), |opencv| Ok(opencv.settings()))?,
        estimates: Vec::new(),
        curves: Vec::new(),
        notes: Vec::new(),
        failures: faces
            .problems(trials.iter().flat_map(|one| one.probes.iter().chain(&one.gallery))),
        unusable_training: faces.problems(trials.iter().flat_map(|one| &one.training)),
        trained_on: (0, 0),
        template_bytes: None,
        cached: faces.cached,
        selection: None,
        without_dct: None,
        album: Album::new(),
        times: Vec::new(),
    };
    let (mut matrices, mut without_dct, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (index, trial) in trials.iter().enumerate() {
        tracker.round(index, trials.len());
        let (cast, file) = (faces.cast(trial)?, keep.model.filter(|_| index == 0));
        if let Some(opencv) = opencv {
            tracker.stage("OpenCV");
            let attempt = opencv.attempt(protocol, trial, &cast)?;
            if index == 0 {
                run.trained_on = (attempt.trained_on.len(), attempt.trained_on.classes());
            }
            matrices.push(attempt.scores);
            notes.push(attempt.notes);
            continue;
        }
        let model = train(recipe, &cast, file, &tracker)
            .map_err(|error| faces.blame(&cast.training.samples, error))?;
        let summary = model.summary();
        notes.push(summary.notes.iter().map(|note| describe(note, protocol, &cast)).collect());
        if index == 0 {
            run.trained_on = (summary.faces, summary.people);
            run.template_bytes = Some(model.template_bytes());
            run.selection = model.curvature().and_then(|model| model.selection()).cloned();
        }
        let scorer = Scorer { model: &model, faces, tracker: &tracker };
        let (whole, wavelets_only) = scorer.score(&cast, keep.without_dct)?;
        matrices.push(whole);
        without_dct.extend(wavelets_only);
    }
    run.notes = merge(notes, protocol);

    let scored = Scored { protocol, scores: &matrices };
    tracker.stage("writing scores");
    (keep.scores)(scored)?;
    for (index, test) in protocol.tests.iter().enumerate() {
        tracker.step("metrics", index, protocol.tests.len());
        let (estimates, curves) = scored.measure(test)?;
        run.estimates.extend(estimates);
        run.curves.push(curves);
    }
    if !without_dct.is_empty() {
        let outcomes = Scored { protocol, scores: &without_dct }.studied()?;
        run.without_dct = Some(outcomes.iter().map(|outcomes| outcomes.rate()).collect());
    }
    if keep.faces {
        tracker.stage("pictures");
        run.album = pictures::album(scored, recipe, faces)?;
    }
    Ok(Run { times: tracker.finish(), ..run })
}

fn train(
    recipe: &Recipe,
    cast: &Cast<'_>,
    file: Option<&Path>,
    tracker: &Tracker,
) -> gaborface::Result<Model> {
    tracker.stage("checking faces");
    let report = |progress: Progress| tracker.step(progress.stage, progress.done, progress.total);
    let options = TrainOptions { calibrate: file.is_some(), progress: Some(&report) };
    let model = recipe.train_with(cast.training.faces.iter().copied(), &cast.labels, options)?;
    if let Some(file) = file {
        tracker.stage("saving the model");
        uninterrupted(|| model.save(file))?;
    }
    Ok(model)
}

fn describe(note: &Note, protocol: &Protocol, cast: &Cast<'_>) -> String {
    let Note::ConflictingDuplicates(faces) = note else { return note.to_string() };
    let name = |&face: &usize| protocol.samples[cast.training.samples[face]].id.as_str();
    format!("{note}: {}", faces.iter().map(name).collect::<Vec<_>>().join(", "))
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
