//! Gabor moduli, as each of the two papers takes them.

use gaborface_gabor::{BlockPlan, Blocks, FeaturePlan, Scratch, Wavelet};
use gaborface_tensor::Size;

use super::source::{Input, Lighting, Source, Worker};
use crate::error::{Error, Result, require};
use crate::limits::MOST_RESPONSES;

#[derive(Debug)]
pub(super) struct Sampled(Lighting, FeaturePlan);

impl Sampled {
    pub fn new(wavelet: Wavelet, stride: usize, input: Input) -> Result<Self> {
        check_filtering(&wavelet, input.size)?;
        let plan = FeaturePlan::new(wavelet, input.size, stride).map_err(Error::recipe)?;
        Ok(Self(Lighting::new(input.lighting, input.size)?, plan))
    }
}

impl Source for Sampled {
    fn name(&self) -> String {
        "Gabor moduli".into()
    }

    fn output_len(&self) -> usize {
        self.1.output_len()
    }

    fn planes(&self) -> Option<Size> {
        Some(self.1.grid())
    }

    fn worker(&self) -> Worker<'_> {
        let mut scratch = Scratch::default();
        self.0.before(move |image, out| Ok(self.1.extract_into(image, &mut scratch, out)?))
    }
}

#[derive(Debug)]
pub(super) struct InBlocks(Lighting, BlockPlan, Wavelet);

impl InBlocks {
    pub fn new(wavelet: Wavelet, blocks: Blocks, input: Input) -> Result<Self> {
        check_filtering(&wavelet, input.size)?;
        let plan = BlockPlan::new(wavelet, input.size, blocks).map_err(Error::in_key("blocks"))?;
        Ok(Self(Lighting::new(input.lighting, input.size)?, plan, wavelet))
    }
}

impl Source for InBlocks {
    fn name(&self) -> String {
        let Wavelet { curvature, sigma, .. } = self.2;
        format!("Gabor blocks, curvature {curvature}, σ = {sigma:.2}")
    }

    fn output_len(&self) -> usize {
        self.1.output_len()
    }

    fn regions(&self) -> Size {
        self.1.grid()
    }

    fn worker(&self) -> Worker<'_> {
        let mut scratch = Scratch::default();
        self.0.before(move |image, out| Ok(self.1.extract_into(image, &mut scratch, out)?))
    }
}

/// Call this before `wavelet` is planned for images of `size`, since planning makes its kernels.
pub(super) fn check_filtering(wavelet: &Wavelet, size: Size) -> Result<()> {
    wavelet.validate().map_err(Error::recipe)?;
    require(
        wavelet.filters().saturating_mul(size.area()) <= MOST_RESPONSES,
        &format!(
            "{} filters on {size} pixels exceed the limit of {MOST_RESPONSES} responses; use a \
             smaller crop `size`, or fewer `scales` or `orientations`",
            wavelet.filters()
        ),
    )
}
