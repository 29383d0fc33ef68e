//! Features that a study computes once.

use gaborface::{Extractor, Features, Matrix, Recipe, Size};
use rayon::prelude::*;

use crate::{Faces, Result, in_chunks};

/// One kind of features of a protocol's faces.
pub(super) struct Source<'a> {
    extractor: Extractor,
    recipe: &'a Recipe,
    faces: &'a Faces<'a>,
    /// With several trials, every usable sample and its features. One trial needs each face's only
    /// once, so they are streamed.
    kept: Option<(Vec<usize>, Matrix)>,
}

impl<'a> Source<'a> {
    pub fn new(faces: &'a Faces<'a>, recipe: &'a Recipe, kind: &Features) -> Result<Self> {
        let mut source = Self { extractor: recipe.extractor(kind)?, recipe, faces, kept: None };
        if faces.protocol.trials.len() > 1 {
            let samples = faces.usable();
            let features = source.of(&samples)?;
            source.kept = Some((samples, features));
        }
        Ok(source)
    }

    /// The grid of blocks that the features are in.
    pub fn regions(&self) -> Size {
        self.extractor.regions()
    }

    /// A row for each of `samples`, which have faces.
    pub fn of(&self, samples: &[usize]) -> Result<Matrix> {
        if let Some((all, features)) = &self.kept {
            let row = |wanted: &usize| all.partition_point(|sample| sample < wanted);
            return Ok(features.view().select_rows(&Vec::from_iter(samples.iter().map(row))));
        }
        let crop = |&sample: &usize| {
            let crop = self.recipe.crop(self.faces.face(sample)?);
            crop.map_err(|error| self.faces.blame(&[sample], error))
        };
        let crops = samples.par_iter().map(crop).collect::<Result<Vec<_>, _>>()?;
        self.extractor.extract(&crops).map_err(|error| self.faces.blame(samples, error))
    }

    /// The rows that `convert` makes of the features of `samples`, a chunk at a time.
    pub fn convert(
        &self,
        samples: &[usize],
        mut convert: impl FnMut(Matrix) -> Result<Matrix>,
    ) -> Result<Matrix> {
        in_chunks(samples.len(), |chunk| convert(self.of(&samples[chunk])?))
    }
}
