use gaborface_fusion::{Plsr, ScoreFusion, WeightedSum};
use gaborface_subspace::linalg;
use gaborface_tensor::{Matrix, MatrixView};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::classifier::BlockClassifier;
use super::selection::{Joining, Selection};
use crate::error::Result;
use crate::face::Face;
use crate::methods::method::{Encoder, Scale};
use crate::sources::Extractor;
use crate::templates::{Rows, Templates};

/// Probes whose scores from every classifier are held at once, on each thread.
const BAND: usize = 512;

/// LLR and PLSR give scores on scales of their own. The mean of many blocks' cosines is this far
/// below 1 for all but a few strangers.
const LEARNED_REACH: f32 = 0.7;

/// The trained parts of the curvature method, from [`Model::curvature`](crate::Model::curvature).
/// A template is its classifiers' templates end to end.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CurvatureModel {
    pub(super) wavelets: Vec<(f64, f64)>,
    /// One for each wavelet, then the DCT's.
    pub(super) classifiers: Vec<BlockClassifier>,
    pub(super) joining: Joining,
}

impl CurvatureModel {
    /// The wavelets in use, each a curvature and σ / π.
    pub fn wavelets(&self) -> &[(f64, f64)] {
        &self.wavelets
    }

    /// How they were chosen, unless there were too few people to choose.
    pub fn selection(&self) -> Option<&Selection> {
        if let Joining::Learned { selection, .. } = &self.joining { Some(selection) } else { None }
    }

    /// The scores of the wavelets alone, before the DCT classifier joins them.
    pub fn scores_without_dct(&self, probes: &Templates, gallery: &Templates) -> Result<Matrix> {
        self.join(&probes.rows, &gallery.rows, None)
    }

    fn join(&self, probes: &Rows, gallery: &Rows, plsr: Option<&Plsr>) -> Result<Matrix> {
        let (probes, gallery) = (probes.real(self.dimensions())?, gallery.real(self.dimensions())?);
        let mut scores = Matrix::zeros(probes.rows(), gallery.rows());
        let bands = scores.as_mut_slice().par_chunks_mut(BAND * gallery.rows().max(1));
        bands.enumerate().try_for_each(|(band, out)| {
            let probes = probes.slice_rows(band * BAND..probes.rows().min((band + 1) * BAND));
            self.join_band(probes, gallery, plsr, out)
        })?;
        Ok(scores)
    }

    fn join_band(
        &self,
        probes: MatrixView<'_>,
        gallery: MatrixView<'_>,
        plsr: Option<&Plsr>,
        out: &mut [f32],
    ) -> Result<()> {
        let (mut each, mut start) = (Vec::new(), 0);
        for classifier in &self.classifiers[..self.wavelets.len() + usize::from(plsr.is_some())] {
            let columns = start..start + classifier.dimensions();
            start = columns.end;
            let (probes, gallery) =
                (probes.slice_cols(columns.clone()), gallery.slice_cols(columns));
            each.push(linalg::inner_products(probes, gallery)?);
        }
        let each: Vec<&[f32]> = each.iter().map(Matrix::as_slice).collect();
        let (wavelets, dct) = each.split_at(self.wavelets.len());
        match &self.joining {
            Joining::Sum => {
                WeightedSum::new(&vec![1.0; wavelets.len()]).fuse_into(wavelets, out)?
            }
            Joining::Learned { llr, .. } => llr.fuse_into(wavelets, out)?,
        }
        if let Some(plsr) = plsr {
            let fused = out.to_vec();
            plsr.fuse_into(&[&fused, dct[0]], out)?;
        }
        Ok(())
    }
}

impl Encoder for CurvatureModel {
    /// A template's blocks have unit length, and the sum rule adds their cosines.
    fn scale(&self, _: &Rows, _: usize) -> Scale {
        let blocks: usize = self.classifiers.iter().map(|one| one.block_columns().len()).sum();
        let mut scale = Scale::linear(0.0, blocks as f32);
        scale.fixed_reach = self.selection().map(|_| LEARNED_REACH);
        scale
    }

    fn scores(&self, probes: &Rows, gallery: &Rows) -> Result<Matrix> {
        let plsr =
            if let Joining::Learned { plsr, .. } = &self.joining { plsr.as_ref() } else { None };
        self.join(probes, gallery, plsr)
    }

    fn dimensions(&self) -> usize {
        self.classifiers.iter().map(BlockClassifier::dimensions).sum()
    }

    fn encode(&self, extractors: &[Extractor], faces: &[Face<'_>]) -> Result<Rows> {
        let part = |(classifier, extractor): (&BlockClassifier, &Extractor)| {
            classifier.templates(extractor.extract_checked(faces)?)
        };
        let parts =
            self.classifiers.iter().zip(extractors).map(part).collect::<Result<Vec<_>>>()?;
        Ok(Rows::Real(Matrix::beside(&parts)?))
    }
}
