//! From a model and a trial's faces to its matrix of scores, a band of faces at a time.

use anyhow::Result;
use gaborface::{Matrix, Model, Templates};

use crate::faces::{Cast, Faces, Side};
use crate::progress::Tracker;

/// Faces that are turned into templates at once.
pub const BAND: usize = 1024;

/// A model at work on a protocol's faces.
pub struct Scorer<'a> {
    pub model: &'a Model,
    pub faces: &'a Faces<'a>,
    pub tracker: &'a Tracker,
}

impl Scorer<'_> {
    /// The trial's matrix and, if wanted, that of the wavelets alone. Only the gallery's templates
    /// are held whole.
    pub fn score(&self, cast: &Cast<'_>, without_dct: bool) -> Result<(Matrix, Option<Matrix>)> {
        let mut gallery = self.model.no_templates();
        self.in_bands("gallery templates", &cast.gallery, |band| Ok(gallery.append(band)?))?;

        let wavelets = self.model.curvature().filter(|_| without_dct);
        let (mut whole, mut partial) = (Matrix::default(), Matrix::default());
        let mut score = |probes: &Templates| {
            append(&mut whole, self.model.scores(probes, &gallery)?)?;
            wavelets.map_or(Ok(()), |model| {
                append(&mut partial, model.scores_without_dct(probes, &gallery)?)
            })
        };
        if cast.is_one_set() {
            self.tracker.stage("scores");
            score(&gallery)?;
        } else {
            self.in_bands("probe templates and scores", &cast.probes, score)?;
        }
        Ok((cast.with_failures(whole), wavelets.map(|_| cast.with_failures(partial))))
    }

    fn in_bands(
        &self,
        stage: &'static str,
        side: &Side<'_>,
        mut take: impl FnMut(&Templates) -> Result<()>,
    ) -> Result<()> {
        let bands = side.faces.chunks(BAND).zip(side.samples.chunks(BAND));
        let total = bands.len();
        for (index, (faces, samples)) in bands.enumerate() {
            self.tracker.step(stage, index, total);
            let templates = self.model.templates(faces.iter().copied());
            take(&templates.map_err(|error| self.faces.blame(samples, error))?)?;
        }
        Ok(())
    }
}

/// Adds `rows` at the bottom of `matrix`.
pub fn append(matrix: &mut Matrix, rows: Matrix) -> Result<()> {
    if matrix.rows() == 0 {
        *matrix = rows;
        return Ok(());
    }
    Ok(rows.iter_rows().try_for_each(|row| matrix.push_row(row))?)
}
