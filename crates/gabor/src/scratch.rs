use crate::GaborError;
use crate::lattice::LANES;

/// Working memory for one thread. It grows on first use, and one may serve any number of plans.
#[derive(Debug, Clone, Default)]
pub struct Scratch {
    /// The image as floats, row by row.
    pub(crate) pixels: Buffer,
    /// The same with its border written out.
    pub(crate) extended: Buffer,
    /// The image in polyphase order.
    pub(crate) stored: Buffer,
    /// The stages of a route.
    pub(crate) work: Buffer,
    /// The rows of the sink.
    pub(crate) sums: Buffer,
    /// Pooled maps on their way into blocks.
    pub(crate) pooled: Buffer,
}

impl Scratch {
    /// Runs `write` with fresh scratch and a fresh output of `len` values.
    pub(crate) fn collect<V: Clone + Default>(
        len: usize,
        write: impl FnOnce(&mut Self, &mut [V]) -> Result<(), GaborError>,
    ) -> Result<Vec<V>, GaborError> {
        let mut out = vec![V::default(); len];
        write(&mut Self::default(), &mut out).map(|()| out)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Buffer(pub Vec<f32>);

impl Buffer {
    /// `len` floats that start on a cache line, holding whatever they held before.
    pub fn take(&mut self, len: usize) -> &mut [f32] {
        if self.0.len() < len + LANES {
            self.0 = vec![0.0; len + LANES];
        }
        let start = self.0.as_ptr().align_offset(LANES * size_of::<f32>()).min(LANES);
        &mut self.0[start..][..len]
    }
}
