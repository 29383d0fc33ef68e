use gaborface_tensor::{Matrix, MatrixView, simd};

use crate::compact::Compact;
use crate::error::{Error, Result};

/// What a model keeps of some faces: one template a face, in order. Only the model that made them
/// can score them.
#[derive(Debug, Clone, PartialEq)]
pub struct Templates {
    pub(crate) rows: Rows,
    /// The fingerprint of the model.
    pub(crate) model: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Rows {
    Real(Matrix),
    Compact(Compact),
}

impl Templates {
    /// The number of faces.
    pub fn len(&self) -> usize {
        match &self.rows {
            Rows::Real(rows) => rows.rows(),
            Rows::Compact(rows) => rows.len(),
        }
    }

    /// Whether there are no faces.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Copies the templates of the given faces. Panics if one does not exist.
    pub fn select(&self, faces: &[usize]) -> Self {
        let rows = match &self.rows {
            Rows::Real(rows) => Rows::Real(rows.view().select_rows(faces)),
            Rows::Compact(rows) => Rows::Compact(rows.select(faces)),
        };
        Self { rows, ..*self }
    }

    /// Adds `more` after these.
    pub fn append(&mut self, more: &Self) -> Result<()> {
        self.rows.append(more.of_model(self.model)?)
    }

    /// One face's template as plain numbers. For `best` and `quick` they have unit length, and
    /// their inner products are the scores before any cohort normalisation. Panics if there is no
    /// such face.
    pub fn values(&self, face: usize) -> Vec<f32> {
        match &self.rows {
            Rows::Real(rows) => rows.row(face).to_vec(),
            Rows::Compact(rows) => rows.values(face),
        }
    }

    /// The mean and the deviation of one face's cosines with its cohort, if its model normalises scores
    /// by them as [`CohortStats::normalise`](gaborface_fusion::CohortStats::normalise) does. Panics if
    /// there is no such face.
    pub fn cohort(&self, face: usize) -> Option<[f32; 2]> {
        let Rows::Compact(rows) = &self.rows else { return None };
        Some(rows.stats[face].into()).filter(|&stats| stats != [0.0, 1.0])
    }

    /// One face's template for storage, the same on every platform; [`Model::templates_from_bytes`]
    /// reads it back. Panics if there is no such face.
    ///
    /// [`Model::templates_from_bytes`]: crate::Model::templates_from_bytes
    pub fn to_bytes(&self, face: usize) -> Vec<u8> {
        match &self.rows {
            Rows::Real(rows) => {
                rows.row(face).iter().flat_map(|value| value.to_le_bytes()).collect()
            }
            Rows::Compact(rows) => rows.to_bytes(face),
        }
    }

    /// A face's values, scaled to unit length.
    pub(crate) fn direction(&self, face: usize) -> Vec<f32> {
        let mut values = self.values(face);
        if let Rows::Real(_) = self.rows {
            simd::normalise(&mut values);
        }
        values
    }

    fn add_direction(&self, face: usize, sums: &mut [f32]) {
        match &self.rows {
            Rows::Real(_) => {
                sums.iter_mut().zip(self.direction(face)).for_each(|(sum, value)| *sum += value);
            }
            Rows::Compact(rows) => rows.add_values(face, sums),
        }
    }

    pub(crate) fn directions(&self) -> Result<Matrix> {
        Ok(Matrix::from_rows((0..self.len()).map(|face| self.direction(face)))?)
    }

    /// The mean of the directions, and their mean cosine with each other, which for one is 1. There
    /// must be a face.
    pub(crate) fn centroid(&self) -> (Vec<f32>, f32) {
        let (mut sum, count) = (self.direction(0), self.len() as f32);
        (1..self.len()).for_each(|face| self.add_direction(face, &mut sum));
        let pairs = (simd::dot(&sum, &sum) - count) / (count * (count - 1.0));
        sum.iter_mut().for_each(|sum| *sum /= count);
        (sum, if self.len() > 1 { pairs.min(1f32.next_down()) } else { 1.0 })
    }

    /// The one template of a person who has these, and their centroid. Only compact templates are
    /// pooled.
    pub(crate) fn pooled(&self) -> Result<(Self, Vec<f32>)> {
        let (centroid, _) = self.centroid();
        let pooled = match &self.rows {
            Rows::Compact(rows) if rows.len() > 1 => {
                Self { rows: Rows::Compact(rows.pooled(&centroid)?), ..*self }
            }
            _ => self.select(&[0]),
        };
        Ok((pooled, centroid))
    }

    pub(crate) fn of_model(&self, fingerprint: u32) -> Result<&Rows> {
        if self.model == fingerprint { Ok(&self.rows) } else { Err(Error::ForeignTemplates) }
    }
}

impl Rows {
    pub fn append(&mut self, more: &Self) -> Result<()> {
        match self {
            Rows::Real(rows) => {
                Ok(more.real(rows.cols())?.iter_rows().try_for_each(|row| rows.push_row(row))?)
            }
            Rows::Compact(rows) => rows.append(more.compact(rows.dimensions())?),
        }
    }

    pub fn bytes_each(&self) -> usize {
        match self {
            Rows::Real(rows) => size_of::<f32>() * rows.cols(),
            Rows::Compact(rows) => rows.bytes_each(),
        }
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.len() != self.bytes_each() {
            return Err(Error::ForeignTemplates);
        }
        match self {
            Rows::Real(rows) => {
                let row: Vec<f32> =
                    bytes.as_chunks().0.iter().map(|&v| f32::from_le_bytes(v)).collect();
                let finite = MatrixView::from_row(&row).is_finite();
                if finite { Ok(rows.push_row(&row)?) } else { Err(Error::ForeignTemplates) }
            }
            Rows::Compact(rows) => rows.push_bytes(bytes),
        }
    }

    pub fn real(&self, dimensions: usize) -> Result<MatrixView<'_>> {
        match self {
            Rows::Real(rows) if rows.cols() == dimensions => Ok(rows.view()),
            _ => Err(Error::ForeignTemplates),
        }
    }

    pub fn compact(&self, dimensions: usize) -> Result<&Compact> {
        match self {
            Rows::Compact(rows) if rows.dimensions() == dimensions => Ok(rows),
            _ => Err(Error::ForeignTemplates),
        }
    }
}
