//! Another system's vectors as a recogniser.

use gaborface::Matrix;
use gaborface_subspace::linalg;

use crate::{Error, Recogniser, Reporter, Result, TrialData, TrialScores};

/// The cosine of the [vectors](crate::Protocol::add_vectors) of this name. It learns nothing.
#[derive(Debug, Clone)]
pub struct Cosine(pub String);

impl Recogniser for Cosine {
    fn name(&self) -> String {
        self.0.clone()
    }

    fn settings(&self) -> Result<String> {
        Ok("# The cosine of vectors from another system, as they were given.\n".into())
    }

    fn run(&self, data: &TrialData<'_>, _: Reporter<'_>) -> Result<TrialScores> {
        let row = |sample: usize| {
            let mut vectors = data.faces.protocol.vectors.get(sample).into_iter().flatten();
            let vector = vectors.find(|vector| vector.name.eq_ignore_ascii_case(&self.0));
            let values = &vector.ok_or_else(|| Error::NoVectors(self.0.clone()))?.values;
            // Squares of very large or very small values do not fit an `f32`.
            let largest =
                values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
            Ok(Vec::from_iter(values.iter().map(|value| value / largest)))
        };
        let rows = data.test_samples().into_iter().map(row).collect::<Result<Vec<_>>>()?;
        let mut vectors = Matrix::from_rows(rows)?;
        linalg::normalise_rows(&mut vectors);
        Ok(data.inner_products(vectors.view())?.into())
    }
}
