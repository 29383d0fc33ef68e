//! Histograms of local binary patterns.

use gaborface_lbp::{LbpParams, LbpPlan};
use gaborface_tensor::Size;

use super::source::{Input, Lighting, Source, Worker};
use crate::error::{Error, Result};

#[derive(Debug)]
pub(super) struct Lbp(Lighting, LbpPlan);

impl Lbp {
    pub fn new(params: LbpParams, input: Input) -> Result<Self> {
        let plan = LbpPlan::new(params, input.size).map_err(Error::in_key("lbp"))?;
        Ok(Self(Lighting::new(input.lighting, input.size)?, plan))
    }
}

impl Source for Lbp {
    fn name(&self) -> String {
        "Local binary patterns".into()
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
