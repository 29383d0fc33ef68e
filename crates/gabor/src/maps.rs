use gaborface_tensor::{ImageView, Pixel, Size};

use crate::bank::{Bank, Origin};
use crate::lattice::Lattice;
use crate::sink::Output;
use crate::{Complex32, GaborError, Scratch, Wavelet};

/// Each filter's response at every pixel, in the order filter, row, column.
#[derive(Debug, Clone)]
pub struct MapPlan(pub(crate) Bank);

impl MapPlan {
    /// A plan for images of `size`.
    pub fn new(wavelet: Wavelet, size: Size) -> Result<Self, GaborError> {
        Bank::new(wavelet, size, |_| Ok(Lattice::sampled(size, 1))).map(Self)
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
