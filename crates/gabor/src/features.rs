use gaborface_tensor::{ImageView, Pixel, Size};

use crate::bank::{Bank, Origin};
use crate::error::require;
use crate::lattice::Lattice;
use crate::sink::Output;
use crate::{GaborError, Scratch, Wavelet};

/// The feature vector of one image. For many images of one size, keep a [`FeaturePlan`].
pub fn gabor_features<T: Pixel>(
    image: ImageView<'_, T>,
    wavelet: Wavelet,
    stride: usize,
) -> Result<Vec<f32>, GaborError> {
    FeaturePlan::new(wavelet, image.size(), stride)?.extract(image)
}

/// The feature vector of Tan and Triggs: each filter's modulus at the pixels `stride / 2`,
/// `stride / 2 + stride`, … each way, in the order filter, row, column. Each filter's samples are
/// brought to mean 0 and variance 1.
#[derive(Debug, Clone)]
pub struct FeaturePlan(pub(crate) Bank);

impl FeaturePlan {
    /// A plan for images of `size`, which must hold two samples or more. The paper's `stride` is 8.
    pub fn new(wavelet: Wavelet, size: Size, stride: usize) -> Result<Self, GaborError> {
        require(stride > 0, "stride", stride, "1 or more")?;
        let lattice = Lattice::sampled(size, stride);
        let too_small = GaborError::TooSmall { size, name: "stride", value: stride };
        let checked = if lattice.cells.area() < 2 { Err(too_small) } else { Ok(lattice) };
        Bank::new(wavelet, size, |_| checked.clone()).map(Bank::needing_texture).map(Self)
    }

    /// The columns and rows of samples.
    pub fn grid(&self) -> Size {
        self.0.grid
    }

    /// The length of the feature vector.
    pub fn output_len(&self) -> usize {
        self.0.output_len()
    }

    /// Working memory for one thread.
    pub fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    /// Writes the feature vector to `out`.
    pub fn extract_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut Scratch,
        out: &mut [f32],
    ) -> Result<(), GaborError> {
        self.0.run(image, Origin::Zero, scratch, Output::Modulus(out))?;
        self.0.standardise(out, self.grid().area());
        Ok(())
    }

    /// The feature vector.
    pub fn extract<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, GaborError> {
        Scratch::collect(self.output_len(), |scratch, out| self.extract_into(image, scratch, out))
    }
}
