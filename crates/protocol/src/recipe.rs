//! Recipes as recognisers.

use std::path::Path;

use gaborface::{
    FileProblem, Geometry, Image, Labels, Matrix, Model, Note, Recipe, Templates, TrainOptions,
};

use crate::trial_data::CHUNK;
use crate::write::{check_writable, uninterrupted};
use crate::{Error, Recogniser, Reporter, Result, Split, Training, TrialData, TrialScores};
use crate::{in_chunks, pictures};

/// Is shown each trial's model, with the trial.
pub type Inspector<'a> = &'a dyn Fn(&Model, &TrialData<'_>) -> Result<()>;

/// A recipe, and what to do with its models beyond scoring.
#[derive(Clone, Copy)]
pub struct RecipeRunner<'a> {
    /// The recipe.
    pub recipe: &'a Recipe,
    /// Where to save the first trial's model, which is then calibrated too.
    pub model_file: Option<&'a Path>,
    /// Who else wants to see the models.
    pub inspector: Option<Inspector<'a>>,
}

impl<'a> From<&'a Recipe> for RecipeRunner<'a> {
    fn from(recipe: &'a Recipe) -> Self {
        Self { recipe, model_file: None, inspector: None }
    }
}

impl Recogniser for Recipe {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn settings(&self) -> Result<String> {
        Ok(self.to_toml()?)
    }

    fn crop(&self) -> Geometry {
        self.crop
    }

    fn check(&self, training: &Labels) -> Result<()> {
        self.check_memory(training)?;
        if training.classes() < training.len() {
            return Ok(());
        }
        // Only training tells whether one image of each person will do, so try it on a few patterns.
        let pattern = |seed| Image::from_fn(self.crop.size, |x, y| (seed * x * y % 251) as u8);
        let patterns = [1, 7, 29, 113].map(pattern);
        match self.train(&patterns, &Labels::new(0..patterns.len())) {
            Err(error @ gaborface::Error::OneImageEach { .. }) => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn run(&self, data: &TrialData<'_>, progress: Reporter<'_>) -> Result<TrialScores> {
        RecipeRunner::from(self).run(data, progress)
    }
}

impl Recogniser for RecipeRunner<'_> {
    fn name(&self) -> String {
        self.recipe.name()
    }

    fn settings(&self) -> Result<String> {
        self.recipe.settings()
    }

    fn crop(&self) -> Geometry {
        self.recipe.crop
    }

    fn check(&self, training: &Labels) -> Result<()> {
        self.model_file.map_or(Ok(()), check_model_file)?;
        Recogniser::check(self.recipe, training)
    }

    fn run(&self, data: &TrialData<'_>, progress: Reporter<'_>) -> Result<TrialScores> {
        let file = self.model_file.filter(|_| data.index == 0);
        progress.stage("checking faces")?;
        let options = TrainOptions { calibrate: file.is_some(), progress: progress.0 };
        let model = self
            .recipe
            .train_with(data.training.faces.iter().copied(), &data.labels, options)
            .map_err(|error| data.faces.blame(&data.training.samples, error))?;
        if let Some(file) = file {
            progress.stage("saving the model")?;
            uninterrupted(|| model.save(file))?;
        }
        let scores = template_scores(&model, data, progress, |a, b| model.scores(a, b))?;
        if let Some(inspect) = self.inspector {
            progress.stage("inspecting the model")?;
            inspect(&model, data)?;
        }
        let (summary, template_bytes) = (model.summary(), Some(model.template_bytes()));
        Ok(TrialScores {
            scores,
            training: Training { faces: summary.faces, people: summary.people, template_bytes },
            notes: summary.notes.iter().map(|note| describe(note, data)).collect(),
            stages: pictures::stage_pictures(&model, data.probes.faces[0])?,
        })
    }
}

/// What `score` makes of `model`'s templates of the usable probes and gallery faces. Only the
/// gallery's templates are held whole.
pub fn template_scores(
    model: &Model,
    data: &TrialData<'_>,
    progress: Reporter<'_>,
    score: impl Fn(&Templates, &Templates) -> gaborface::Result<Matrix>,
) -> Result<Matrix> {
    let templates = |stage, split: &Split<'_>, start: usize| {
        let (listed, total) = (split.faces.len(), split.faces.len().div_ceil(CHUNK));
        progress.step(stage, start / CHUNK, total)?;
        let templates =
            model.templates(split.faces[start..listed.min(start + CHUNK)].iter().copied());
        templates.map_err(|error| data.faces.blame(&split.samples[start..], error))
    };
    let mut gallery = model.no_templates();
    for start in (0..data.gallery.faces.len()).step_by(CHUNK) {
        gallery.append(&templates("gallery templates", &data.gallery, start)?)?;
    }
    if data.probes.samples == data.gallery.samples {
        progress.stage("scores")?;
        return Ok(score(&gallery, &gallery)?);
    }
    in_chunks(data.probes.faces.len(), |rows| {
        Ok(score(&templates("probe templates and scores", &data.probes, rows.start)?, &gallery)?)
    })
}

/// Finds out whether a model can be saved as `file`, in place of nothing but another model.
pub fn check_model_file(file: &Path) -> Result<()> {
    check_writable(file).map_err(Error::ModelFile)?;
    let has_content = file.metadata().is_ok_and(|file| file.len() > 0);
    match has_content.then(|| Model::load(file)) {
        Some(Err(gaborface::Error::File { problem: FileProblem::NotAModel, .. })) => {
            Err(Error::NotAModel(file.into()))
        }
        _ => Ok(()),
    }
}

fn describe(note: &Note, data: &TrialData<'_>) -> String {
    let Note::ConflictingDuplicates(faces) = note else { return note.to_string() };
    let name = |&face: &usize| data.faces.protocol.samples[data.training.samples[face]].id.as_str();
    format!("{note}: {}", faces.iter().map(name).collect::<Vec<_>>().join(", "))
}
