//! Settings, and the plan that cuts an image into regions and blocks.

use gaborface_tensor::simd::vectorised;
use gaborface_tensor::simd::{self, Arch};
use gaborface_tensor::{ImageView, MatrixView, Pixel, Size};

use crate::DctError;
use crate::transform::{LANES, Lanes, Transform};

pub(crate) const MAX_BLOCK: usize = 128;
pub(crate) const MAX_PIXELS: usize = 200_000_000;

/// The settings of local DCT features. The default keeps the 10 coefficients after the mean in
/// blocks of 8×8 pixels, and groups those in regions of 32×32.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct DctParams {
    /// N, the side of a block, from 2 to 128 pixels.
    pub block: usize,
    /// Coefficients kept from each block.
    pub coefficients: usize,
    /// Leading coefficients left out before those. The first measures only brightness.
    pub skip: usize,
    /// The pixels whose blocks stand together in the output; a multiple of `block` each way.
    pub region: Size,
}

gaborface_tensor::setters!(DctParams {
    with_block(block: usize),
    with_coefficients(coefficients: usize),
    with_skip(skip: usize),
    with_region(region: Size),
});

impl Default for DctParams {
    fn default() -> Self {
        Self { block: 8, coefficients: 10, skip: 1, region: Size::new(32, 32) }
    }
}

impl DctParams {
    pub(crate) fn validate(&self) -> Result<(), DctError> {
        let Self { block, coefficients: kept, skip, region } = *self;
        if !(2..=MAX_BLOCK).contains(&block) {
            return Err(DctError::Block(block));
        }
        if kept == 0 || kept.saturating_add(skip) > block * block {
            return Err(DctError::Coefficients { kept, skip, available: block * block });
        }
        if region.is_empty() || region.width % block != 0 || region.height % block != 0 {
            return Err(DctError::Region { region, block });
        }
        Ok(())
    }
}

/// The raw coefficients of one image. For many images of one size, keep a [`DctPlan`].
pub fn dct_features<T: Pixel>(
    image: ImageView<'_, T>,
    params: DctParams,
) -> Result<Vec<f32>, DctError> {
    DctPlan::new(params, image.size())?.extract(image)
}

/// Local DCT features for images of one size. Threads share a plan, each with its own scratch.
#[derive(Debug, Clone)]
pub struct DctPlan {
    params: DctParams,
    size: Size,
    grid: Size,
    /// The top left pixel of each block, in the order of the output.
    corners: Vec<[u32; 2]>,
    transform: Transform,
    pub(crate) arch: Arch,
}

/// Working memory for a [`DctPlan`]. It grows to suit whichever plan uses it.
#[derive(Debug, Clone, Default)]
pub struct DctScratch(pub(crate) Vec<Lanes>);

/// The top left pixels of the tiles that cover `whole`, row by row.
fn tiles(whole: Size, tile: Size) -> impl Iterator<Item = [u32; 2]> {
    let steps = |len: usize, step| (0..len as u32).step_by(step);
    steps(whole.height, tile.height)
        .flat_map(move |y| steps(whole.width, tile.width).map(move |x| [x, y]))
}

impl DctPlan {
    /// Checks the settings. `size` must hold at least one region.
    pub fn new(params: DctParams, size: Size) -> Result<Self, DctError> {
        params.validate()?;
        let DctParams { block, coefficients, skip, region } = params;
        if size.width < region.width || size.height < region.height {
            return Err(DctError::TooSmall { size, region });
        }
        if size.area() > MAX_PIXELS {
            return Err(DctError::TooLarge(size));
        }
        let grid =
            Size::new(size.width.div_ceil(region.width), size.height.div_ceil(region.height));
        let blocks = |[left, top]: [u32; 2]| {
            tiles(region, Size::new(block, block)).map(move |[x, y]| [left + x, top + y])
        };
        let corners = tiles(size, region).flat_map(blocks).collect();
        let transform = Transform::new(block, skip, coefficients);
        Ok(Self { params, size, grid, corners, transform, arch: simd::arch() })
    }

    /// The settings.
    pub fn params(&self) -> &DctParams {
        &self.params
    }

    /// The size of the images.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of regions across and down.
    pub fn grid(&self) -> Size {
        self.grid
    }

    /// The number of regions.
    pub fn regions(&self) -> usize {
        self.grid.area()
    }

    /// The values of one region, which stand together in the output.
    pub fn region_len(&self) -> usize {
        self.output_len() / self.regions()
    }

    /// The length of the features.
    pub fn output_len(&self) -> usize {
        self.corners.len() * self.params.coefficients
    }

    /// Working memory for [`extract_into`](Self::extract_into).
    pub fn scratch(&self) -> DctScratch {
        DctScratch(vec![[0.0; LANES]; 2 * self.params.block.pow(2)])
    }

    /// The raw coefficients, region by region. A flat block gives zeros, apart from C(0, 0).
    pub fn extract<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, DctError> {
        let mut features = vec![0.0; self.output_len()];
        self.extract_into(image, &mut self.scratch(), &mut features)?;
        Ok(features)
    }

    /// As [`extract`](Self::extract), into [`output_len`](Self::output_len) values of the caller's.
    /// After an error, those values mean nothing.
    pub fn extract_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut DctScratch,
        output: &mut [f32],
    ) -> Result<(), DctError> {
        if image.size() != self.size {
            return Err(DctError::WrongSize { expected: self.size, found: image.size() });
        }
        if output.len() != self.output_len() {
            return Err(DctError::OutputLength {
                expected: self.output_len(),
                found: output.len(),
            });
        }
        let DctParams { block, coefficients, .. } = self.params;
        scratch.0.resize(2 * block * block, [0.0; LANES]);
        let (values, partial) = scratch.0.split_at_mut(block * block);
        vectorised(
            self.arch,
            #[inline(always)]
            || {
                let batches = output.chunks_mut(LANES * coefficients);
                for (corners, features) in self.corners.chunks(LANES).zip(batches) {
                    for (lane, &corner) in (0..LANES).zip(corners) {
                        // The usual size as a constant, so that its loops unroll.
                        match block {
                            8 => load_block(image, corner, 8, lane, values),
                            _ => load_block(image, corner, block, lane, values),
                        }
                    }
                    self.transform.apply(values, partial);
                    for (lane, features) in (0..LANES).zip(features.chunks_mut(coefficients)) {
                        for (feature, coefficient) in features.iter_mut().zip(&*values) {
                            *feature = coefficient[lane];
                        }
                    }
                }
                MatrixView::from_row(output).is_finite().then_some(()).ok_or(DctError::NonFinite)
            },
        )
    }
}

/// Copies the block at `corner` into one `lane` of `values`, repeating the image's edges.
#[inline(always)]
fn load_block<T: Pixel>(
    image: ImageView<'_, T>,
    corner: [u32; 2],
    side: usize,
    lane: usize,
    values: &mut [Lanes],
) {
    let (left, top) = (corner[0] as usize, corner[1] as usize);
    for y in 0..side {
        let row = image.row((top + y).min(image.size().height - 1));
        let values = &mut values[y * side..][..side];
        if let Some(pixels) = row.get(left..left + side) {
            for (value, pixel) in values.iter_mut().zip(pixels) {
                value[lane] = pixel.to_f32();
            }
        } else {
            for (x, value) in values.iter_mut().enumerate() {
                value[lane] = row[(left + x).min(row.len() - 1)].to_f32();
            }
        }
    }
}
