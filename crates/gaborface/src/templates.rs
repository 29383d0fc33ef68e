use gaborface_tensor::{Matrix, MatrixView};

use crate::{Error, Result};

/// What a model keeps of some faces: one template a face, in order. Only the model that made them
/// can score them.
#[derive(Debug, Clone, PartialEq)]
pub struct Templates(pub(crate) Rows);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Rows {
    Real(Matrix),
}

impl Templates {
    /// The number of faces.
    pub fn len(&self) -> usize {
        match &self.0 {
            Rows::Real(rows) => rows.rows(),
        }
    }

    /// Whether there are no faces.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Copies the templates of the given faces. Panics if one does not exist.
    pub fn select(&self, faces: &[usize]) -> Self {
        Self(match &self.0 {
            Rows::Real(rows) => Rows::Real(rows.view().select_rows(faces)),
        })
    }

    /// Adds `more` after these.
    pub fn append(&mut self, more: &Self) -> Result<()> {
        let (Rows::Real(rows), Rows::Real(more)) = (&mut self.0, &more.0);
        more.iter_rows().try_for_each(|row| rows.push_row(row)).map_err(|_| Error::ForeignTemplates)
    }

    /// One face's template as plain numbers. Panics if there is no such face.
    pub fn values(&self, face: usize) -> Vec<f32> {
        match &self.0 {
            Rows::Real(rows) => rows.row(face).to_vec(),
        }
    }

    /// One face's template for storage, the same on every platform; [`Model::templates_from_bytes`]
    /// reads it back. Panics if there is no such face.
    ///
    /// [`Model::templates_from_bytes`]: crate::Model::templates_from_bytes
    pub fn to_bytes(&self, face: usize) -> Vec<u8> {
        match &self.0 {
            Rows::Real(rows) => {
                rows.row(face).iter().flat_map(|value| value.to_le_bytes()).collect()
            }
        }
    }

    pub(crate) fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let Rows::Real(rows) = &mut self.0;
        let (values, rest) = bytes.as_chunks();
        let row: Vec<f32> = values.iter().map(|&value| f32::from_le_bytes(value)).collect();
        if !rest.is_empty() || row.len() != rows.cols() || !MatrixView::from_row(&row).is_finite() {
            return Err(Error::ForeignTemplates);
        }
        Ok(rows.push_row(&row)?)
    }

    pub(crate) fn real(&self, dimensions: usize) -> Result<MatrixView<'_>> {
        match &self.0 {
            Rows::Real(rows) if rows.cols() == dimensions => Ok(rows.view()),
            _ => Err(Error::ForeignTemplates),
        }
    }
}
