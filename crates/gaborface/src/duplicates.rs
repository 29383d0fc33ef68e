//! Finding one picture that was filed under several names, even after it was saved again.

use gaborface_preprocess::resize;
use gaborface_subspace::linalg;
use gaborface_tensor::{Labels, Matrix, Size, simd};
use rayon::prelude::*;

use crate::{Face, Result};

const THUMBNAIL: Size = Size::new(20, 20);

/// Thumbnails' edges correlate above this only for copies. It holds for JPEG down to quality 50.
const SAME_PICTURE: f32 = 0.995;

/// Faces whose products with all others are held at once.
const BAND: usize = 512;

/// The faces that have a copy under another label, in ascending order.
pub(crate) fn under_several_names(faces: &[Face<'_>], labels: &Labels) -> Result<Vec<usize>> {
    let prints: Vec<Vec<f32>> = faces.par_iter().map(|&face| edges(face)).collect::<Result<_>>()?;
    let (prints, people) = (Matrix::from_rows(prints)?, labels.ids());
    let mut conflicting = std::collections::BTreeSet::new();
    for start in (0..faces.len()).step_by(BAND) {
        let end = faces.len().min(start + BAND);
        let (band, earlier) =
            (prints.view().slice_rows(start..end), prints.view().slice_rows(0..end));
        for (face, likeness) in (start..).zip(linalg::inner_products(band, earlier)?.iter_rows()) {
            let is_copy =
                |&other: &usize| likeness[other] > SAME_PICTURE && people[other] != people[face];
            conflicting.extend((0..face).filter(is_copy).flat_map(|other| [face, other]));
        }
    }
    Ok(conflicting.into_iter().collect())
}

/// The Laplacian of a thumbnail, of unit length. Unlike the pixels, it is not ruled by lighting.
fn edges(face: Face<'_>) -> Result<Vec<f32>> {
    let thumbnail = resize(face.to_floats().view(), THUMBNAIL)?;
    let at = |x, y| thumbnail.view().at(x, y);
    let inner =
        (1..THUMBNAIL.height - 1).flat_map(|y| (1..THUMBNAIL.width - 1).map(move |x| (x, y)));
    let laplacian =
        |(x, y)| 4.0 * at(x, y) - at(x - 1, y) - at(x + 1, y) - at(x, y - 1) - at(x, y + 1);
    let mut edges: Vec<f32> = inner.map(laplacian).collect();
    simd::normalise(&mut edges);
    Ok(edges)
}
