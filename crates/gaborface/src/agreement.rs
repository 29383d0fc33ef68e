//! Which parts of two faces their score rests on, by occlusion (Zeiler and Fergus 2014).

use gaborface_tensor::{Image, Matrix};

use crate::error::{Error, Result};
use crate::face::Face;
use crate::model::Model;

/// Tiles across the crop.
const COLUMNS: usize = 6;

impl Model {
    /// For each tile of the crop, how much of the two faces' score is lost when that tile of either
    /// is wiped smooth, on average. It is negative where they disagree. Colour is left as it is.
    pub fn agreement<'a>(&self, pair: [impl Into<Face<'a>>; 2]) -> Result<Matrix> {
        let [first, second] = pair.map(|face| self.crop(face));
        let crops = [
            first.map_err(|problem| Error::Face { index: 0, problem })?,
            second.map_err(|problem| Error::Face { index: 1, problem })?,
        ];
        let size = self.recipe().crop.size;
        let columns = COLUMNS.min(size.width);
        let rows = (columns * size.height / size.width).clamp(1, size.height.min(4 * COLUMNS));
        let whole = self.templates(&crops)?;
        let score = self.scores(&whole, &whole)?[(0, 1)];
        let mut losses = Matrix::zeros(rows, columns);
        for (side, crop) in crops.iter().enumerate() {
            let image = crop.face().to_floats();
            let span =
                |tile: usize, tiles, pixels| tile * pixels / tiles..(tile + 1) * pixels / tiles;
            let wipe = |tile: usize| {
                wiped(
                    &image,
                    span(tile % columns, columns, size.width),
                    span(tile / columns, rows, size.height),
                )
            };
            let images: Vec<Image<f32>> = (0..rows * columns).map(wipe).collect();
            let occluded = self.templates(images.iter().map(|image| crop.face().showing(image)))?;
            let scores = self.scores(&occluded, &whole.select(&[1 - side]))?;
            for (loss, left) in losses.as_mut_slice().iter_mut().zip(scores.as_slice()) {
                *loss += (score - left) / 2.0;
            }
        }
        Ok(losses)
    }
}

/// `image` with a tile filled in from its four edges, so that no new edge appears.
fn wiped(image: &Image<f32>, columns: Span, rows: Span) -> Image<f32> {
    let (mut result, at) = (image.clone(), |x, y| image.view().at(x, y));
    for (x, y) in rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y))) {
        let edges = [(columns.start, y), (columns.end - 1, y), (x, rows.start), (x, rows.end - 1)];
        let weights = edges.map(|(u, v)| 1.0 / (0.1 + (x.abs_diff(u) + y.abs_diff(v)) as f32));
        let sum: f32 = edges.iter().zip(weights).map(|(&(u, v), weight)| weight * at(u, v)).sum();
        result.row_mut(y)[x] = sum / weights.iter().sum::<f32>();
    }
    result
}

type Span = std::ops::Range<usize>;
