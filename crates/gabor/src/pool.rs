use gaborface_tensor::{ImageView, Pixel, Size};

use crate::bank::{Bank, Origin};
use crate::error::require;
use crate::lattice::Lattice;
use crate::scale::Scale;
use crate::sink::Output;
use crate::{GaborError, Scratch, Wavelet};

/// How many points of a cell are filtered to find its mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Density {
    /// Every pixel: the exact mean.
    Full,
    /// A step for each scale, longer where the modulus varies slowly.
    #[default]
    Automatic,
    /// The centre of each square of this side, at most the cell's. If it is even, the centres lie
    /// between pixels, and the kernel's formula is evaluated there. A square that straddles cells
    /// is shared among them by area.
    Step(usize),
}

impl Density {
    fn step(self, wavelet: Wavelet, scale: &Scale, cell: usize) -> usize {
        match self {
            Self::Full => 1,
            Self::Step(step) => step,
            Self::Automatic => {
                // A step that divides the cell is the more accurate.
                let longest =
                    (longest_step(wavelet, scale.kernel.sigma, cell) as usize).clamp(1, cell);
                let mut near = longest / 2 + 1..=longest;
                near.rfind(|&step| cell.is_multiple_of(step)).unwrap_or(longest)
            }
        }
    }
}

/// The longest step at which a cell's mean stays close to the exact one. The factors were chosen by
/// comparing the two on photographs of faces.
fn longest_step(wavelet: Wavelet, width: f64, cell: usize) -> f64 {
    let Wavelet { sigma, curvature, .. } = wavelet;
    // The modulus varies as fast as the filter's band is wide. A narrow envelope widens the band,
    // and so does curvature, which sweeps the frequency by 2cσ over one width of the envelope.
    let bandwidth = width.recip() + 0.2 * curvature.abs() * sigma;
    let shortest = if width > 0.8 { 2.0 } else { 1.0 };
    let fine = (1.9 / bandwidth).clamp(shortest, 4.0).min(cell as f64 / 2.0);
    // Only a very smooth modulus can do with one point a cell, or with steps beyond 4.
    fine.max(0.51 / bandwidth)
}

/// How moduli are averaged. The default is cells of 8×8 pixels at automatic density.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Pooling {
    /// The side of a cell, in pixels.
    pub cell: usize,
    /// The points of a cell that are filtered.
    pub density: Density,
}

gaborface_tensor::setters!(Pooling {
    with_cell(cell: usize),
    with_density(density: Density),
});

impl Default for Pooling {
    fn default() -> Self {
        Self { cell: 8, density: Density::default() }
    }
}

/// Each filter's mean modulus in each cell, in the order filter, row, column, not normalised.
///
/// Cells start at the top left. Pixels beyond the last whole cell are filtered into their
/// neighbours, but get no cell of their own. The outside is zero, so subtract the image's mean
/// first if its border should not count as an edge.
#[derive(Debug, Clone)]
pub struct PoolPlan(pub(crate) Bank);

impl PoolPlan {
    /// A plan for images of `size`, which must hold a whole cell.
    pub fn new(wavelet: Wavelet, size: Size, pooling: Pooling) -> Result<Self, GaborError> {
        let Pooling { cell, density } = pooling;
        require(cell > 0, "cell", cell, "1 or more")?;
        let lattice = |scale: &Scale| {
            if cell > size.width.min(size.height) {
                return Err(GaborError::TooSmall { size, name: "cell", value: cell });
            }
            let step = density.step(wavelet, scale, cell);
            require((1..=cell).contains(&step), "step", step, "from 1 to the cell's side")?;
            Ok(Lattice::pooled(size, cell, step))
        };
        Bank::new(wavelet, size, lattice).map(Self)
    }

    /// The columns and rows of cells.
    pub fn grid(&self) -> Size {
        self.0.grid
    }

    /// The pixels from one filtered point to the next, for each scale.
    pub fn steps(&self) -> Vec<usize> {
        self.0.steps().collect()
    }

    /// The number of means: filters × cells.
    pub fn output_len(&self) -> usize {
        self.0.output_len()
    }

    /// Working memory for one thread.
    pub fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    /// Writes the means to `out`.
    pub fn extract_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut Scratch,
        out: &mut [f32],
    ) -> Result<(), GaborError> {
        self.0.run(image, Origin::Zero, scratch, Output::Modulus(out))
    }

    /// The means.
    pub fn extract<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, GaborError> {
        Scratch::collect(self.output_len(), |scratch, out| self.extract_into(image, scratch, out))
    }
}
