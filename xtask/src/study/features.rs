//! Features that a study computes once, and the scores of the templates made from them.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use gaborface::{Extractor, Features, Matrix, MatrixView, Recipe, Size};
use gaborface_subspace::linalg;

use crate::faces::{Cast, Faces};
use crate::protocol::Protocol;
use crate::scoring::{BAND, append};

/// One kind of features of a protocol's faces.
pub(super) struct Source<'a> {
    extractor: Extractor,
    faces: &'a Faces<'a>,
    /// With several trials, every usable sample and its features. One trial needs each face's only
    /// once, so they are streamed.
    kept: Option<(Vec<usize>, Matrix)>,
}

impl<'a> Source<'a> {
    pub fn new(
        protocol: &Protocol,
        faces: &'a Faces<'a>,
        recipe: &Recipe,
        kind: &Features,
    ) -> Result<Self> {
        let mut source = Self { extractor: recipe.extractor(kind)?, faces, kept: None };
        if protocol.trials.len() > 1 {
            let samples = faces.all().samples;
            let features = source.of(&samples)?;
            source.kept = Some((samples, features));
        }
        Ok(source)
    }

    /// The grid of blocks that the features are in.
    pub fn regions(&self) -> Size {
        self.extractor.regions()
    }

    /// A row for each of `samples`, which have crops.
    pub fn of(&self, samples: &[usize]) -> Result<Matrix> {
        if let Some((all, features)) = &self.kept {
            return Ok(rows_of(features.view(), all, samples));
        }
        let crops = samples.iter().map(|&sample| self.faces.crop(sample));
        let crops = crops.collect::<Option<Vec<_>>>().context("a usable face has no crop")?;
        self.extractor.extract(crops).map_err(|error| self.faces.blame(samples, error))
    }

    /// The rows that `convert` makes of the features of `samples`, a band at a time.
    pub fn convert(
        &self,
        samples: &[usize],
        mut convert: impl FnMut(Matrix) -> Result<Matrix>,
    ) -> Result<Matrix> {
        let mut converted = Matrix::default();
        for band in samples.chunks(BAND) {
            append(&mut converted, convert(self.of(band)?)?)?;
        }
        Ok(converted)
    }
}

/// The probes and the gallery together, each sample once and in ascending order.
pub(super) fn test_samples(cast: &Cast<'_>) -> Vec<usize> {
    let samples = cast.probes.samples.iter().chain(&cast.gallery.samples);
    samples.copied().collect::<BTreeSet<_>>().into_iter().collect()
}

/// A trial's matrix, from `templates` of its [`test_samples`] whose inner products are scores.
pub(super) fn scores(cast: &Cast<'_>, templates: MatrixView<'_>) -> Result<Matrix> {
    let all = test_samples(cast);
    let [probes, gallery] =
        [&cast.probes, &cast.gallery].map(|side| rows_of(templates, &all, &side.samples));
    Ok(cast.with_failures(linalg::inner_products(probes.view(), gallery.view())?))
}

/// The rows of `wanted`, where `rows` has one for each of the ascending samples `all`.
fn rows_of(rows: MatrixView<'_>, all: &[usize], wanted: &[usize]) -> Matrix {
    let place = |wanted: &usize| all.partition_point(|sample| sample < wanted);
    rows.select_rows(&wanted.iter().map(place).collect::<Vec<_>>())
}
