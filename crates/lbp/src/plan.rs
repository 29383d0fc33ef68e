//! The plan that turns images into code images and histograms.

use gaborface_tensor::simd::vectorised;
use gaborface_tensor::simd::{self, Arch};
use gaborface_tensor::{Image, ImageView, Pixel, Size};

use crate::band::LANES;
use crate::coder::{Coder, Comparison};
use crate::error::check_length;
use crate::mapping::Binner;
use crate::{LbpError, LbpOptions, LbpParams};

/// The most pixels in an image, and the most counts in its histograms.
pub(crate) const MAX_VALUES: usize = 1 << 28;

/// The histograms of one image, as [`LbpPlan::extract`] gives them. For many images of one size,
/// keep the plan.
pub fn lbp_histograms<T: Pixel>(
    image: ImageView<'_, T>,
    params: LbpParams,
) -> Result<Vec<f32>, LbpError> {
    LbpPlan::new(params, image.size())?.extract(image)
}

/// LBP for images of one size. Threads share a plan, each with its own scratch.
///
/// A wrong size or a non-finite pixel is an error, after which the output's values mean nothing.
#[derive(Debug, Clone)]
pub struct LbpPlan {
    params: LbpParams,
    size: Size,
    grid: Size,
    cell: Size,
    /// The columns and rows before the first cell.
    inset: usize,
    coder: Coder,
    binner: Binner,
    /// For each column that is counted, where its cell's histogram starts within a row of cells.
    cell_starts: Vec<u32>,
    pub(crate) arch: Arch,
}

/// Working memory for an [`LbpPlan`]. It grows to suit whichever plan uses it.
#[derive(Debug, Clone, Default)]
pub struct LbpScratch {
    pub(crate) band: Vec<f32>,
    codes: Vec<u32>,
}

impl LbpPlan {
    /// Checks the settings. Each side of `size` must hold the operator: 5 pixels by default.
    pub fn new(params: LbpParams, size: Size) -> Result<Self, LbpError> {
        Self::with_options(params, LbpOptions::default(), size)
    }

    /// As [`new`](Self::new), with another border or a grid.
    pub fn with_options(
        params: LbpParams,
        options: LbpOptions,
        size: Size,
    ) -> Result<Self, LbpError> {
        let LbpParams { operator, mapping, cell } = params;
        operator.validate()?;
        if cell.is_empty() {
            return Err(LbpError::EmptyCell(cell));
        }
        let margin = operator.margin();
        let least = 2 * margin + 1;
        if size.width.min(size.height) < least {
            return Err(LbpError::TooSmall { size, least });
        }
        let binner = Binner::new(mapping, operator.points())?;
        let (grid, cell, inset) = match options.grid {
            Some(grid) => {
                let side = |side: usize, cells| (side - 2 * margin).checked_div(cells).unwrap_or(0);
                let cell = Size::new(side(size.width, grid.width), side(size.height, grid.height));
                if cell.is_empty() {
                    return Err(LbpError::Grid { grid, size });
                }
                (grid, cell, margin)
            }
            None => {
                let across = size.width.div_ceil(cell.width);
                (Size::new(across, size.height.div_ceil(cell.height)), cell, 0)
            }
        };
        if size.area().max(grid.area().saturating_mul(binner.bins())) > MAX_VALUES {
            return Err(LbpError::TooLarge(size));
        }
        let columns = 0..size.width.min(grid.width.saturating_mul(cell.width));
        let cell_starts = columns.map(|x| (x / cell.width * binner.bins()) as u32).collect();
        let (coder, arch) = (Coder::new(operator, size, options.border), simd::arch());
        Ok(Self { params, size, grid, cell, inset, coder, binner, cell_starts, arch })
    }

    pub(crate) fn comparing(mut self, comparison: Comparison) -> Self {
        self.coder.comparison = comparison;
        self
    }

    /// The settings.
    pub fn params(&self) -> &LbpParams {
        &self.params
    }

    /// The size of the images.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of cells across and down.
    pub fn grid(&self) -> Size {
        self.grid
    }

    /// The size of a whole cell.
    pub fn cell(&self) -> Size {
        self.cell
    }

    /// The bins in one cell's histogram.
    pub fn bins(&self) -> usize {
        self.binner.bins()
    }

    /// The length of the features: cells times bins.
    pub fn output_len(&self) -> usize {
        self.grid.area() * self.bins()
    }

    /// Working memory for the methods that end in `_into`.
    pub fn scratch(&self) -> LbpScratch {
        let mut scratch = LbpScratch::default();
        self.fit(&mut scratch);
        scratch
    }

    /// The histograms of all cells, row by row, as counts.
    pub fn extract<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, LbpError> {
        let mut histograms = vec![0.0; self.output_len()];
        self.extract_into(image, &mut self.scratch(), &mut histograms)?;
        Ok(histograms)
    }

    /// As [`extract`](Self::extract), into [`output_len`](Self::output_len) values of the caller's.
    pub fn extract_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut LbpScratch,
        histograms: &mut [f32],
    ) -> Result<(), LbpError> {
        check_length(self.output_len(), histograms.len())?;
        // Integers add sooner than floats and never stall at 2²⁴, so count in those, in place.
        let counts: &mut [u32] = pulp::bytemuck::cast_slice_mut(histograms);
        let (row_len, cell_height) = (self.grid.width * self.bins(), self.cell.height);
        self.for_each_row(
            image,
            scratch,
            #[inline(always)]
            |y, codes| {
                let Some(y) = y.checked_sub(self.inset) else { return };
                if y / cell_height >= self.grid.height {
                    return;
                }
                let counts = &mut counts[y / cell_height * row_len..][..row_len];
                if y % cell_height == 0 {
                    counts.fill(0);
                }
                self.binner.apply(codes);
                let codes = &mut codes[self.inset..][..self.cell_starts.len()];
                for (bin, start) in codes.iter_mut().zip(&self.cell_starts) {
                    *bin += start;
                }
                tally(codes, counts);
                if (y + 1) % cell_height == 0 || y + 1 == self.size.height {
                    for count in counts {
                        *count = (*count as i32 as f32).to_bits();
                    }
                }
            },
        )
    }

    /// The code of each pixel, before any mapping.
    pub fn codes<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Image<u32>, LbpError> {
        let mut codes = Image::filled(self.size, 0);
        self.codes_into(image, &mut self.scratch(), codes.as_mut_slice())?;
        Ok(codes)
    }

    /// As [`codes`](Self::codes), row by row into the caller's buffer.
    pub fn codes_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut LbpScratch,
        output: &mut [u32],
    ) -> Result<(), LbpError> {
        check_length(self.size.area(), output.len())?;
        let width = self.size.width;
        self.for_each_row(image, scratch, |y, codes| {
            output[y * width..][..width].copy_from_slice(&codes[..width]);
        })
    }

    /// The bin of each pixel: its code after the mapping.
    pub fn mapped_codes<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Image<u32>, LbpError> {
        let mut bins = Image::filled(self.size, 0);
        self.mapped_codes_into(image, &mut self.scratch(), bins.as_mut_slice())?;
        Ok(bins)
    }

    /// As [`mapped_codes`](Self::mapped_codes), row by row into the caller's buffer.
    pub fn mapped_codes_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut LbpScratch,
        output: &mut [u32],
    ) -> Result<(), LbpError> {
        self.codes_into(image, scratch, output)?;
        vectorised(
            self.arch,
            #[inline(always)]
            || self.binner.apply(output),
        );
        Ok(())
    }

    fn fit(&self, scratch: &mut LbpScratch) {
        scratch.band.resize(self.coder.band.len(), 0.0);
        scratch.codes.resize(self.size.width.next_multiple_of(LANES), 0);
    }

    fn for_each_row<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut LbpScratch,
        visit: impl FnMut(usize, &mut [u32]),
    ) -> Result<(), LbpError> {
        if image.size() != self.size {
            return Err(LbpError::WrongSize { expected: self.size, found: image.size() });
        }
        self.fit(scratch);
        vectorised(
            self.arch,
            #[inline(always)]
            || self.coder.for_each_row(image, &mut scratch.band, &mut scratch.codes, visit),
        )
    }
}

/// Counts each of `indices`. Neighbours often share a bin and would wait for each other, so several
/// stretches of the row advance together. Inlined, it would run out of registers.
#[inline(never)]
fn tally(indices: &[u32], counts: &mut [u32]) {
    const STRETCHES: usize = 8;
    let len = indices.len() / STRETCHES;
    let mut stretches = [indices; STRETCHES];
    for (index, stretch) in stretches.iter_mut().enumerate() {
        *stretch = &indices[index * len..][..len];
    }
    for step in 0..len {
        for stretch in stretches {
            counts[stretch[step] as usize] += 1;
        }
    }
    for &index in &indices[STRETCHES * len..] {
        counts[index as usize] += 1;
    }
}
