//! The lighting chain of Tan and Triggs.

use gaborface_tensor::simd::{self, Arch, MulAdd, smaller};
use gaborface_tensor::{Image, ImageView, Pixel, Size};

use crate::PreprocessError;
use crate::band_pass::{self, BandPass, LINE};
use crate::elementary::{Power, rough_powers_of, squash};
use crate::error::{check_finite, check_setting, check_size};

/// An image whose range is below this share of its peak holds only rounding errors.
const FLAT_RANGE: f32 = 1e-5;

/// The settings of the [lighting chain](crate#lighting). The defaults are the paper's.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct LightingParams {
    /// γ, the power that lifts shadows, up to 4. Zero takes log(I + max I / 256) instead.
    pub gamma: f32,
    /// σ₀, in pixels: the Gaussian that removes noise. Zero leaves it out.
    pub inner_sigma: f32,
    /// σ₁, in pixels: the Gaussian whose subtraction removes shading. It must exceed σ₀.
    pub outer_sigma: f32,
    /// α, the power that keeps highlights from setting the contrast, from 0.01 to 2.
    pub alpha: f32,
    /// τ, the bound on the output's magnitude.
    pub tau: f32,
}

gaborface_tensor::setters!(LightingParams {
    with_gamma(gamma: f32),
    with_inner_sigma(inner_sigma: f32),
    with_outer_sigma(outer_sigma: f32),
    with_alpha(alpha: f32),
    with_tau(tau: f32),
});

impl Default for LightingParams {
    fn default() -> Self {
        Self { gamma: 0.2, inner_sigma: 1.0, outer_sigma: 2.0, alpha: 0.1, tau: 10.0 }
    }
}

/// Normalises the lighting of one image. For many images of one size, keep a [`LightingPlan`].
pub fn normalise_lighting<T: Pixel>(
    image: ImageView<'_, T>,
    params: LightingParams,
) -> Result<Image<f32>, PreprocessError> {
    LightingPlan::new(params, image.size())?.normalise(image)
}

/// The lighting chain for images of one size. Threads share a plan, each with its own scratch.
#[derive(Debug, Clone)]
pub struct LightingPlan {
    params: LightingParams,
    size: Size,
    band_pass: BandPass,
    mask: Option<Vec<bool>>,
    /// Pixels that the mask keeps.
    kept: usize,
    pub(crate) arch: Arch,
}

/// Working memory for a [`LightingPlan`]. It grows to suit whichever plan uses it.
#[derive(Debug, Clone, Default)]
pub struct LightingScratch(pub(crate) Vec<f32>);

impl LightingPlan {
    /// Checks the settings. Each side of `size` must hold the outer Gaussian: 13 pixels by default.
    pub fn new(params: LightingParams, size: Size) -> Result<Self, PreprocessError> {
        let LightingParams { gamma, inner_sigma, outer_sigma, alpha, tau } = params;
        if gamma != 0.0 {
            check_setting("gamma, unless 0 for the logarithm,", gamma, 0.001..=4.0)?;
        }
        check_setting("inner_sigma", inner_sigma, 0.0..=100.0)?;
        check_setting("outer_sigma", outer_sigma, (inner_sigma * 1.01).max(0.3)..=200.0)?;
        check_setting("alpha", alpha, 0.01..=2.0)?;
        check_setting("tau", tau, 0.01..=1e6)?;
        check_size(size, 2 * band_pass::radius(outer_sigma) + 1)?;
        let band_pass = BandPass::new(inner_sigma, outer_sigma, size);
        Ok(Self { params, size, band_pass, mask: None, kept: size.area(), arch: simd::arch() })
    }

    /// Keeps only the pixels where `mask` is true. It applies after the Gaussians, so that its
    /// outline leaves no edge: the other pixels count in neither mean, and come out as 0.
    pub fn with_mask(mut self, mask: ImageView<'_, bool>) -> Result<Self, PreprocessError> {
        self.check_same_size(mask.size())?;
        let mask = mask.to_image().into_vec();
        self.kept = mask.iter().filter(|&&keep| keep).count();
        self.mask = Some(mask);
        if self.kept == 0 { Err(PreprocessError::EmptyMask) } else { Ok(self) }
    }

    /// The settings.
    pub fn params(&self) -> &LightingParams {
        &self.params
    }

    /// The size of the input and of the output.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Working memory for [`normalise_into`](Self::normalise_into).
    pub fn scratch(&self) -> LightingScratch {
        LightingScratch(vec![0.0; self.workspace_len()])
    }

    /// Normalises `image`, whose values are brightness on any scale. Negative or non-finite values
    /// and flat images are errors.
    pub fn normalise<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
    ) -> Result<Image<f32>, PreprocessError> {
        let mut output = Image::filled(self.size, 0.0);
        self.normalise_into(image, &mut self.scratch(), output.as_mut_slice())?;
        Ok(output)
    }

    /// As [`normalise`](Self::normalise), writing row by row to `output` without allocating.
    /// After an error, the values in `output` mean nothing.
    pub fn normalise_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut LightingScratch,
        output: &mut [f32],
    ) -> Result<(), PreprocessError> {
        self.check_same_size(image.size())?;
        let (expected, found) = (self.size.area(), output.len());
        if expected != found {
            return Err(PreprocessError::OutputLength { expected, found });
        }
        simd::with_mul_add(
            self.arch,
            #[inline(always)]
            |mul_add| self.lift(mul_add, image, output),
        )?;
        self.filter_and_equalise(scratch, output)
    }

    fn workspace_len(&self) -> usize {
        LINE + self.size.area().max(self.band_pass.workspace_len())
    }

    fn check_same_size(&self, found: Size) -> Result<(), PreprocessError> {
        let wrong = PreprocessError::WrongSize { expected: self.size, found };
        if found == self.size { Ok(()) } else { Err(wrong) }
    }

    /// The brightest value of an image that is fit to be normalised.
    #[inline(always)]
    fn checked_peak<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<f32, PreprocessError> {
        // Bits sort as non-negative floats do, and put every other float at or above infinity.
        // Adding zero turns −0 into 0.
        let bits = |pixel: &T| (pixel.to_f32() + 0.0).to_bits();
        let (mut low, mut peak) = (u32::MAX, 0);
        for run in image.runs() {
            for pixel in run {
                (low, peak) = (low.min(bits(pixel)), peak.max(bits(pixel)));
            }
        }
        if peak >= f32::INFINITY.to_bits() {
            check_finite(image)?;
            return Err(PreprocessError::Negative);
        }
        let mut high = peak;
        if let Some(mask) = &self.mask {
            (low, high) = (u32::MAX, 0);
            for (row, mask) in image.rows().zip(mask.chunks(self.size.width)) {
                for (pixel, &keep) in row.iter().zip(mask) {
                    low = low.min(if keep { bits(pixel) } else { u32::MAX });
                    high = high.max(if keep { bits(pixel) } else { 0 });
                }
            }
        }
        let [low, high, peak] = [low, high, peak].map(f32::from_bits);
        let flat = high - low <= FLAT_RANGE * high || !high.is_normal();
        if flat { Err(PreprocessError::Flat) } else { Ok(peak) }
    }

    /// Step 1. The chain ignores the input's scale, and a peak of 1 keeps every step in range.
    #[inline(always)]
    fn lift<T: Pixel>(
        &self,
        mul_add: MulAdd,
        image: ImageView<'_, T>,
        output: &mut [f32],
    ) -> Result<(), PreprocessError> {
        let power = Power::new(self.checked_peak(image)?.recip(), self.params.gamma);
        let mut rest = output;
        for run in image.runs() {
            power.of(
                mul_add,
                run,
                rest.split_off_mut(..run.len()).expect("the length was checked"),
            );
        }
        Ok(())
    }

    /// Steps 2 to 5.
    fn filter_and_equalise(
        &self,
        scratch: &mut LightingScratch,
        image: &mut [f32],
    ) -> Result<(), PreprocessError> {
        scratch.0.resize(self.workspace_len(), 0.0);
        // Loads that straddle cache lines cost double.
        let to_line_start = scratch.0.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        let workspace = &mut scratch.0[to_line_start..];
        self.arch.dispatch(band_pass::Job { band_pass: &self.band_pass, image, workspace });
        simd::with_mul_add(
            self.arch,
            #[inline(always)]
            |mul_add| {
                if let Some(mask) = &self.mask {
                    for (value, &keep) in image.iter_mut().zip(mask) {
                        *value = if keep { *value } else { 0.0 };
                    }
                }
                self.equalise(mul_add, image, &mut workspace[..image.len()])
            },
        )
    }

    /// Steps 3 to 5. One power serves both means: min(τ, |I| / a)^α = min(τ^α, |I|^α / a^α).
    #[inline(always)]
    fn equalise(
        &self,
        mul_add: MulAdd,
        image: &mut [f32],
        powers: &mut [f32],
    ) -> Result<(), PreprocessError> {
        let LightingParams { alpha, tau, .. } = self.params;
        rough_powers_of(mul_add, image, alpha, powers);
        let first_mean = self.capped_mean(powers, f32::INFINITY);
        let cap = f64::from(tau).powf(alpha.into()) * first_mean;
        let both_means = self.capped_mean(powers, cap as f32);
        if both_means == 0.0 {
            return Err(PreprocessError::Flat);
        }
        let gain = both_means.powf(-f64::from(alpha).recip()) / f64::from(tau);
        squash(mul_add, image, gain as f32, tau);
        Ok(())
    }

    #[inline(always)]
    fn capped_mean(&self, values: &[f32], cap: f32) -> f64 {
        // Short sums in f32, their total in f64: the power 1/α magnifies any error.
        let mut total = 0.0;
        for run in values.chunks(4096) {
            total += f64::from(simd::sum_by(run, |value| smaller(value, cap)));
        }
        total / self.kept as f64
    }
}
