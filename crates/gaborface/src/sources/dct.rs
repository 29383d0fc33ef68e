//! Local DCT coefficients.

use gaborface_dct::{DctParams, DctPlan};
use gaborface_tensor::Size;

use super::source::{Input, Lighting, Source, Worker};
use crate::error::{Error, Result};

#[derive(Debug)]
pub(super) struct Dct(Lighting, DctPlan);

impl Dct {
    pub fn new(params: DctParams, input: Input) -> Result<Self> {
        let plan = DctPlan::new(params, input.size).map_err(Error::in_key("dct"))?;
        Ok(Self(Lighting::new(input.lighting, input.size)?, plan))
    }
}

impl Source for Dct {
    fn name(&self) -> String {
        "DCT coefficients".into()
    }

    fn output_len(&self) -> usize {
        self.1.output_len()
    }

    fn regions(&self) -> Size {
        self.1.grid()
    }

    fn worker(&self) -> Worker<'_> {
        let mut scratch = self.1.scratch();
        self.0.before(move |image, out| Ok(self.1.extract_into(image, &mut scratch, out)?))
    }
}
