//! Finding one picture that was given twice, even after it was saved again.

use std::collections::BTreeSet;

use gaborface_preprocess::resize;
use gaborface_subspace::linalg;
use gaborface_tensor::{Labels, Matrix, Size, simd};
use rayon::prelude::*;

use crate::error::Result;
use crate::face::Face;

const THUMBNAIL: Size = Size::new(20, 20);

/// Thumbnails' edges correlate above this only for copies. It holds for JPEG down to quality 50.
const SAME_PICTURE: f32 = 0.995;

/// Faces whose products with all others are held at once.
const BAND: usize = 512;

/// Whether two face crops are one picture, though it may have been resized or saved again.
pub fn same_picture<'a>(a: impl Into<Face<'a>>, b: impl Into<Face<'a>>) -> Result<bool> {
    Ok(simd::dot(&edges(a.into())?, &edges(b.into())?) > SAME_PICTURE)
}

/// The faces that are copies of others.
#[derive(Default)]
pub(crate) struct Copies {
    /// Those with a copy under another label.
    pub conflicting: BTreeSet<usize>,
    /// Those with an earlier copy under the same label.
    pub repeated: BTreeSet<usize>,
}

impl Copies {
    pub fn find(faces: &[Face<'_>], labels: &Labels) -> Result<Self> {
        let prints: Vec<Vec<f32>> =
            faces.par_iter().map(|&face| edges(face)).collect::<Result<_>>()?;
        let (prints, people) = (Matrix::from_rows(prints)?, labels.ids());
        let mut copies = Self::default();
        for start in (0..faces.len()).step_by(BAND) {
            let end = faces.len().min(start + BAND);
            let (band, earlier) =
                (prints.view().slice_rows(start..end), prints.view().slice_rows(0..end));
            for (face, likeness) in
                (start..).zip(linalg::inner_products(band, earlier)?.iter_rows())
            {
                for other in (0..face).filter(|&other| likeness[other] > SAME_PICTURE) {
                    if people[other] == people[face] {
                        copies.repeated.insert(face);
                    } else {
                        copies.conflicting.extend([face, other]);
                    }
                }
            }
        }
        Ok(copies)
    }
}

/// The Laplacian of a thumbnail, of unit length. Unlike the pixels, it is not ruled by lighting.
fn edges(face: Face<'_>) -> Result<Vec<f32>> {
    let mut edges = laplacian(face, THUMBNAIL)?;
    simd::normalise(&mut edges);
    Ok(edges)
}

/// The Laplacian at the inner pixels of a thumbnail of `size`.
pub(crate) fn laplacian(face: Face<'_>, size: Size) -> Result<Vec<f32>> {
    let thumbnail = resize(face.to_floats().view(), size)?;
    let at = |x, y| thumbnail.view().at(x, y);
    let inner = (1..size.height - 1).flat_map(|y| (1..size.width - 1).map(move |x| (x, y)));
    let around = |x, y| at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
    Ok(inner.map(|(x, y)| 4.0 * at(x, y) - around(x, y)).collect())
}
