use gaborface_tensor::{ImageView, Pixel, Size};

use crate::bank::{Bank, Origin, check_length};
use crate::error::require;
use crate::sink::Output;
use crate::{Density, GaborError, PoolPlan, Pooling, Scratch, Wavelet};

/// How an image is cut into blocks. The default has the 32×32-pixel blocks of Arar et al. Its
/// cells of 8×8 pixels, at automatic density, are our own choice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Blocks {
    /// The side of a block, in pixels: a multiple of the cell.
    pub block: usize,
    /// The side of a cell, in pixels.
    pub cell: usize,
    /// The points of a cell that are filtered.
    pub density: Density,
}

gaborface_tensor::setters!(Blocks {
    with_block(block: usize),
    with_cell(cell: usize),
    with_density(density: Density),
});

impl Default for Blocks {
    fn default() -> Self {
        let Pooling { cell, density } = Pooling::default();
        Self { block: 32, cell, density }
    }
}

/// The block vectors of Arar et al., one after another, row by row of whole blocks.
///
/// The image's mean is subtracted, and its moduli are pooled as by a [`PoolPlan`]. A block's vector
/// holds its cells in the order filter, row, column, and is brought to mean 0 and variance 1.
#[derive(Debug, Clone)]
pub struct BlockPlan {
    pub(crate) bank: Bank,
    /// Cells along the side of a block.
    pub(crate) side: usize,
}

impl BlockPlan {
    /// A plan for images of `size`, which must hold a whole block.
    pub fn new(wavelet: Wavelet, size: Size, blocks: Blocks) -> Result<Self, GaborError> {
        let Blocks { block, cell, density } = blocks;
        let PoolPlan(bank) = PoolPlan::new(wavelet, size, Pooling { cell, density })?;
        require(block > 0 && block.is_multiple_of(cell), "block", block, "a multiple of the cell")?;
        if block > size.width.min(size.height) {
            return Err(GaborError::TooSmall { size, name: "block", value: block });
        }
        let varies = block > cell || wavelet.filters() > 1;
        require(varies, "block", block, "larger than the cell when there is only one filter")?;
        Ok(Self { bank: bank.needing_texture(), side: block / cell })
    }

    /// The columns and rows of blocks.
    pub fn grid(&self) -> Size {
        Size::new(self.bank.grid.width / self.side, self.bank.grid.height / self.side)
    }

    /// The number of blocks.
    pub fn blocks(&self) -> usize {
        self.grid().area()
    }

    /// The length of one block's vector.
    pub fn block_len(&self) -> usize {
        self.bank.filters * self.side * self.side
    }

    /// The length of all block vectors together.
    pub fn output_len(&self) -> usize {
        self.blocks() * self.block_len()
    }

    /// Working memory for one thread.
    pub fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    /// Writes the block vectors to `out`.
    pub fn extract_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut Scratch,
        out: &mut [f32],
    ) -> Result<(), GaborError> {
        check_length(self.output_len(), out.len())?;
        let mut pooled = std::mem::take(&mut scratch.pooled);
        let maps = pooled.take(self.bank.output_len());
        let result = self.bank.run(image, Origin::Mean, scratch, Output::Modulus(maps));
        let result = result.map(|()| self.partition(maps, out));
        scratch.pooled = pooled;
        result
    }

    /// The block vectors.
    pub fn extract<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, GaborError> {
        Scratch::collect(self.output_len(), |scratch, out| self.extract_into(image, scratch, out))
    }

    fn partition(&self, maps: &[f32], out: &mut [f32]) {
        let (side, cells, across) = (self.side, self.bank.grid, self.grid().width);
        for (block, vector) in out.chunks_exact_mut(self.block_len()).enumerate() {
            let corner = (block / across * cells.width + block % across) * side;
            for (filter, square) in vector.chunks_exact_mut(side * side).enumerate() {
                let map = &maps[filter * cells.area() + corner..];
                for row in 0..side {
                    square[row * side..][..side].copy_from_slice(&map[row * cells.width..][..side]);
                }
            }
        }
        self.bank.standardise(out, self.block_len());
    }
}
