//! Running a source over many faces.

use std::sync::Arc;

use gaborface_maps::FeatureMaps;
use gaborface_tensor::{Image, Matrix, Size};
use rayon::prelude::*;

use super::source::{Extraction, Source};
use crate::error::{Error, FaceProblem, Result, require};
use crate::face::Face;
use crate::limits::MOST_VALUES;

/// [`Features`](crate::Features) made ready for faces of one size.
#[derive(Debug, Clone)]
pub struct Extractor {
    size: Size,
    pub(crate) source: Arc<dyn Source>,
}

impl Extractor {
    pub(super) fn of(source: Arc<dyn Source>, size: Size) -> Result<Self> {
        let values = source.output_len();
        let rule = format!(
            "one set of features has {values} values a face, and the limit is {MOST_VALUES}; use a \
             smaller crop `size`, a larger `cell` or `stride`, or fewer filters"
        );
        require(values <= MOST_VALUES, &rule)?;
        Ok(Self { size, source })
    }

    /// What the features are, in a few words.
    pub fn name(&self) -> String {
        self.source.name()
    }

    /// The length of one face's vector.
    pub fn output_len(&self) -> usize {
        self.source.output_len()
    }

    /// The grid of image regions whose values follow each other in the vector, row by row.
    pub fn regions(&self) -> Size {
        self.source.regions()
    }

    /// The number of values in each region.
    pub(crate) fn channels(&self) -> usize {
        self.output_len() / self.regions().area()
    }

    /// One row of features for each crop, computed in parallel.
    pub fn extract<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
    ) -> Result<Matrix> {
        let faces: Vec<Face<'a>> = faces.into_iter().map(Into::into).collect();
        for (index, face) in faces.iter().enumerate() {
            face.check(self.size).map_err(|problem| Error::Face { index, problem })?;
        }
        self.extract_checked(&faces)
    }

    /// A crop's features as images, one for each filter, bin or coefficient. There are none if the
    /// face lacks these features.
    pub fn channel_images<'a>(&self, face: impl Into<Face<'a>>) -> Result<Vec<Image<f32>>> {
        let face = face.into();
        let values = self.extract([face])?.into_vec();
        let (grid, channels) = (self.regions(), self.channels());
        let channel = |k| Image::from_fn(grid, |x, y| values[(y * grid.width + x) * channels + k]);
        Ok(match self.source.planes() {
            _ if !self.source.applies_to(face) => Vec::new(),
            None => (0..channels).map(channel).collect(),
            Some(grid) => {
                let planes = values.chunks(grid.area()).map(|map| Image::new(map.to_vec(), grid));
                planes.collect::<Result<_, _>>()?
            }
        })
    }

    pub(crate) fn extract_checked(&self, faces: &[Face<'_>]) -> Result<Matrix> {
        in_rows(faces, self.output_len(), || self.source.worker())
    }

    /// Writes a face's features, and after them those of its mirror image.
    pub(crate) fn mirroring_worker(&self) -> impl FnMut(Face<'_>, &mut [f32]) -> Extraction<()> {
        let mut extract = self.source.worker();
        move |face, both| {
            let (own, mirrored) = both.split_at_mut(self.output_len());
            extract(face, own)?;
            let Some(partners) = self.source.mirror_channels() else {
                return extract(face.showing(&face.to_floats().view().mirrored()), mirrored);
            };
            let maps = FeatureMaps::from_cells(own.to_vec(), self.regions())?;
            mirrored.copy_from_slice(maps.mirrored(partners)?.as_slice());
            Ok(())
        }
    }
}

/// Has workers write a row of `length` values for each face, in parallel, one worker for each run
/// of faces. The error names the first face that failed.
pub(crate) fn in_rows<Worker: FnMut(Face<'_>, &mut [f32]) -> Extraction<()>>(
    faces: &[Face<'_>],
    length: usize,
    worker: impl Fn() -> Worker + Sync + Send,
) -> Result<Matrix> {
    let mut matrix = Matrix::zeros(faces.len(), length);
    let rows = matrix.as_mut_slice().par_chunks_mut(length).zip(faces).enumerate();
    let try_fill = |fill: &mut Worker, (index, (row, &face))| {
        let cause = fill(face, row).err()?;
        Some(Error::Face { index, problem: FaceProblem::Unusable(cause.to_string()) })
    };
    let failure = rows.map_init(worker, try_fill).find_map_first(|failure| failure);
    failure.map_or(Ok(matrix), Err)
}
