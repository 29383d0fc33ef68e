use gaborface_tensor::{Border, ImageView, Pixel, Size};

use crate::bank::{Bank, Origin};
use crate::scale::Scale;
use crate::sink::Output;
use crate::{Complex32, GaborError, GaborKernel, Scratch, Wavelet};

/// The complex responses of one image. For many images of one size, keep a [`MapPlan`].
pub fn gabor_maps<T: Pixel>(
    image: ImageView<'_, T>,
    kernels: &[GaborKernel],
    border: Border,
) -> Result<Vec<Complex32>, GaborError> {
    MapPlan::from_kernels(kernels, image.size(), border)?.complex(image)
}

/// Each filter's response at every pixel, in the order filter, row, column.
#[derive(Debug, Clone)]
pub struct MapPlan(pub(crate) Bank);

impl MapPlan {
    /// A plan for images of `size`, which are zero outside.
    pub fn new(wavelet: Wavelet, size: Size) -> Result<Self, GaborError> {
        Self::from_kernels(&wavelet.kernels()?, size, Border::Zero)
    }

    /// A plan for 1 to 4,096 `kernels`, and images of `size` with this `border`. Kernels that differ
    /// only in θ share work, in whatever order they come.
    pub fn from_kernels(
        kernels: &[GaborKernel],
        size: Size,
        border: Border,
    ) -> Result<Self, GaborError> {
        Bank::dense(Scale::group(kernels, false)?, size, border).map(Self)
    }

    /// The number of values in all maps together.
    pub fn output_len(&self) -> usize {
        self.0.output_len()
    }

    /// Working memory for one thread.
    pub fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    /// Writes the complex responses to `out`.
    pub fn complex_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut Scratch,
        out: &mut [Complex32],
    ) -> Result<(), GaborError> {
        self.0.run(image, Origin::Zero, scratch, Output::Complex(out))
    }

    /// The complex responses.
    pub fn complex<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<Complex32>, GaborError> {
        Scratch::collect(self.output_len(), |scratch, out| self.complex_into(image, scratch, out))
    }

    /// Writes the moduli of the responses to `out`.
    pub fn modulus_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut Scratch,
        out: &mut [f32],
    ) -> Result<(), GaborError> {
        self.0.run(image, Origin::Zero, scratch, Output::Modulus(out))
    }

    /// The moduli of the responses.
    pub fn modulus<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, GaborError> {
        Scratch::collect(self.output_len(), |scratch, out| self.modulus_into(image, scratch, out))
    }
}
