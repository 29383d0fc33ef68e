//! Feature maps: several channels of filter responses on one grid of cells, and the steps that
//! make them robust before anything is learned.
//!
//! - [`FeatureMaps::pooled_softly`] halves the grid with overlapping weights, so that a small shift
//!   of the image changes the values smoothly.
//! - [`FeatureMaps::normalise_contrast`] and [`FeatureMaps::subtract_surround`] keep the local
//!   pattern, and drop what is due to lighting or common to the whole image.
//! - [`FeatureMaps::mirrored`] gives the maps of the mirrored image without filtering it again.
//! - [`FeatureMaps::region`] cuts out a block.
//!
//! Values are stored cell by cell, row by row, with each cell's channels together. Edge cells
//! repeat outside the grid.
//!
//! ```
//! use gaborface_maps::{FeatureMaps, Size};
//!
//! // One channel of 4×2 cells. Each pooled cell weighs four columns by 1, 3, 3, 1.
//! let row = [0.0, 8.0, 0.0, 0.0];
//! let maps = FeatureMaps::from_planes(&[row, row].concat(), Size::new(4, 2))?;
//! assert_eq!(maps.pooled_softly().as_slice(), [3.0, 1.0]);
//! # Ok::<(), gaborface_maps::MapsError>(())
//! ```

mod filters;

pub use gaborface_tensor::Size;

/// Why maps could not be made or cut.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapsError {
    /// The values are not a whole number of maps, or there are none.
    #[error("{values} values are not one or more maps of {grid} cells; check the grid")]
    Length {
        /// Values given.
        values: usize,
        /// The grid given.
        grid: Size,
    },
    /// A value is NaN or infinite.
    #[error("a response is NaN or infinite; repair the image")]
    NotFinite,
    /// A region is empty, or reaches outside the grid.
    #[error("a region of {region} cells does not lie in the {grid} grid there; make it smaller")]
    Region {
        /// The region's size.
        region: Size,
        /// The grid.
        grid: Size,
    },
    /// The mirror partners do not name one channel for each channel.
    #[error("give each of the {0} channels one mirror partner among them")]
    Partners(usize),
}

/// At least one channel on a grid of at least one cell.
#[derive(Debug, Clone, PartialEq)]
pub struct FeatureMaps {
    grid: Size,
    channels: usize,
    values: Vec<f32>,
}

impl FeatureMaps {
    /// From whole maps that follow each other, as the Gabor and gradient crates give them.
    pub fn from_planes(planes: &[f32], grid: Size) -> Result<Self, MapsError> {
        if planes.is_empty() || !planes.len().is_multiple_of(grid.area()) {
            return Err(MapsError::Length { values: planes.len(), grid });
        }
        if !gaborface_tensor::MatrixView::from_row(planes).is_finite() {
            return Err(MapsError::NotFinite);
        }
        let (channels, mut values) = (planes.len() / grid.area(), vec![0.0; planes.len()]);
        // Four planes at a time, so that each cell takes one whole store.
        let (area, in_fours) = (grid.area(), channels / 4 * 4);
        for (four, planes) in planes.chunks_exact(4 * area).enumerate() {
            let [a, b, c, d] = [0, 1, 2, 3].map(|plane| &planes[plane * area..][..area]);
            for (cell, i) in values.chunks_exact_mut(channels).zip(0..area) {
                cell[4 * four..][..4].copy_from_slice(&[a[i], b[i], c[i], d[i]]);
            }
        }
        for (channel, plane) in planes.chunks_exact(area).enumerate().skip(in_fours) {
            values
                .chunks_exact_mut(channels)
                .zip(plane)
                .for_each(|(cell, &value)| cell[channel] = value);
        }
        Ok(Self { grid, channels, values })
    }

    /// From the values of [`as_slice`](Self::as_slice): all channels of each cell in turn.
    pub fn from_cells(values: Vec<f32>, grid: Size) -> Result<Self, MapsError> {
        if values.is_empty() || !values.len().is_multiple_of(grid.area()) {
            return Err(MapsError::Length { values: values.len(), grid });
        }
        Ok(Self { grid, channels: values.len() / grid.area(), values })
    }

    /// The cells across and down.
    pub fn grid(&self) -> Size {
        self.grid
    }

    /// The number of channels.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// All values.
    pub fn as_slice(&self) -> &[f32] {
        &self.values
    }

    /// A copy of the `region` whose top left cell is (`x`, `y`).
    pub fn region(&self, x: usize, y: usize, region: Size) -> Result<Self, MapsError> {
        let (right, bottom) = (x.saturating_add(region.width), y.saturating_add(region.height));
        if region.is_empty() || right > self.grid.width || bottom > self.grid.height {
            return Err(MapsError::Region { region, grid: self.grid });
        }
        let mut values = Vec::with_capacity(region.area() * self.channels);
        for row in y..bottom {
            values.extend_from_slice(&self.row(row)[x * self.channels..right * self.channels]);
        }
        Ok(Self { grid: region, values, ..*self })
    }

    /// The maps of the mirrored image, in which channel k holds what `partners[k]` held.
    pub fn mirrored(&self, partners: &[usize]) -> Result<Self, MapsError> {
        if partners.len() != self.channels || partners.iter().any(|&k| k >= self.channels) {
            return Err(MapsError::Partners(self.channels));
        }
        let mut values = Vec::with_capacity(self.values.len());
        for cell in
            (0..self.grid.height).flat_map(|y| self.row(y).chunks_exact(self.channels).rev())
        {
            values.extend(partners.iter().map(|&partner| cell[partner]));
        }
        Ok(Self { values, ..*self })
    }

    /// Replaces each value by its square root, keeping its sign. Strong edges then no longer
    /// drown the weak ones.
    pub fn take_roots(&mut self) {
        self.values.iter_mut().for_each(|value| *value = value.abs().sqrt().copysign(*value));
    }

    fn row(&self, y: usize) -> &[f32] {
        let length = self.grid.width * self.channels;
        &self.values[y * length..][..length]
    }
}
