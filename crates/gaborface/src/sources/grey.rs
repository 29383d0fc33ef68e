//! The pixels themselves.

use gaborface_tensor::Size;

use super::source::{Input, Lighting, Source, Worker};
use crate::error::Result;

#[derive(Debug)]
pub(super) struct Grey(Lighting, Size);

impl Grey {
    pub fn new(input: Input) -> Result<Self> {
        Ok(Self(Lighting::new(input.lighting, input.size)?, input.size))
    }
}

impl Source for Grey {
    fn name(&self) -> String {
        "Grey levels".into()
    }

    fn output_len(&self) -> usize {
        self.1.area()
    }

    fn planes(&self) -> Option<Size> {
        Some(self.1)
    }

    fn worker(&self) -> Worker<'_> {
        self.0.before(|image, out| {
            let rows = out.chunks_exact_mut(image.size().width).zip(image.rows());
            rows.for_each(|(out, row)| out.copy_from_slice(row));
            Ok(())
        })
    }
}
