//! The local ternary patterns of Tan and Triggs (2007).

use gaborface_tensor::{Image, ImageView, Pixel, Size};

use crate::coder::Comparison;
use crate::error::check_length;
use crate::{LbpError, LbpOptions, LbpParams, LbpPlan, LbpScratch, Mapping, Operator};

/// The upper and the lower code of each pixel of one image, as an [`LtpPlan`] defines them.
///
/// ```
/// use gaborface_lbp::{ImageView, Operator, Size, local_ternary_pattern};
///
/// let pixels: [u8; 9] = [
///     50, 59, 58, //
///     49, 54, 54, //
///     12, 57, 99,
/// ];
/// let image = ImageView::new(&pixels, Size::new(3, 3))?;
/// let [upper, lower] = local_ternary_pattern(image, Operator::Square, 5.0)?;
/// // North (bit 2) and south-east (7) are brighter by 5; west (4) and south-west (5) are darker.
/// assert_eq!([upper.view().at(1, 1), lower.view().at(1, 1)], [0b1000_0100, 0b0011_0000]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn local_ternary_pattern<T: Pixel>(
    image: ImageView<'_, T>,
    operator: Operator,
    threshold: f32,
) -> Result<[Image<u32>; 2], LbpError> {
    let params =
        LbpParams { operator, mapping: Mapping::Uniform, cell: Size::new(1 << 28, 1 << 28) };
    let plan = LtpPlan::new(params, threshold, image.size())?;
    Ok([plan.upper().codes(image)?, plan.lower().codes(image)?])
}

/// Local ternary patterns (LTP) for images of one size.
///
/// A neighbour within a threshold t of the centre counts as equal, so that noise in smooth regions
/// sets no bit. Each ternary code is split into two binary ones: the upper has the bits
/// [Iₙ ≥ I_c + t], and the lower has [Iₙ ≤ I_c − t].
#[derive(Debug, Clone)]
pub struct LtpPlan([LbpPlan; 2]);

impl LtpPlan {
    /// Checks the settings. `threshold` is t, above 0 and in the pixels' own unit.
    pub fn new(params: LbpParams, threshold: f32, size: Size) -> Result<Self, LbpError> {
        Self::with_options(params, threshold, LbpOptions::default(), size)
    }

    /// As [`new`](Self::new), with another border or a grid.
    pub fn with_options(
        params: LbpParams,
        threshold: f32,
        options: LbpOptions,
        size: Size,
    ) -> Result<Self, LbpError> {
        if !(threshold > 0.0 && threshold.is_finite()) {
            return Err(LbpError::Threshold(threshold));
        }
        let binary = LbpPlan::with_options(params, options, size)?;
        let half = |sign| binary.clone().comparing(Comparison::Ternary { sign, threshold });
        Ok(Self([1.0, -1.0].map(half)))
    }

    /// The plan of the upper codes and their histograms.
    pub fn upper(&self) -> &LbpPlan {
        &self.0[0]
    }

    /// The plan of the lower codes and their histograms.
    pub fn lower(&self) -> &LbpPlan {
        &self.0[1]
    }

    /// The length of the features: twice cells times bins.
    pub fn output_len(&self) -> usize {
        2 * self.upper().output_len()
    }

    /// Working memory for [`extract_into`](Self::extract_into).
    pub fn scratch(&self) -> LbpScratch {
        self.upper().scratch()
    }

    /// The upper histograms of all cells, then the lower ones, as counts.
    pub fn extract<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, LbpError> {
        let mut histograms = vec![0.0; self.output_len()];
        self.extract_into(image, &mut self.scratch(), &mut histograms)?;
        Ok(histograms)
    }

    /// As [`extract`](Self::extract), into [`output_len`](Self::output_len) values of the caller's.
    pub fn extract_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut LbpScratch,
        histograms: &mut [f32],
    ) -> Result<(), LbpError> {
        check_length(self.output_len(), histograms.len())?;
        let (upper, lower) = histograms.split_at_mut(self.upper().output_len());
        self.upper().extract_into(image, scratch, upper)?;
        self.lower().extract_into(image, scratch, lower)
    }
}
