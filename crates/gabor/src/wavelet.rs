use std::f64::consts::{FRAC_PI_2, PI, SQRT_2, TAU};

use gaborface_tensor::Image;
use rustfft::num_complex::Complex32;

use crate::GaborKernel;
use crate::error::{GaborError, require};
use crate::kernel::MAX_TAPS;
use crate::scale::Scale;

/// A family of Gabor filters. The default is that of Tan and Triggs: 5 scales, 8 orientations,
/// σ = 2π, a highest wave number of π/2 and a spacing of √2.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Wavelet {
    /// The number of wave numbers, from 1 to 32.
    pub scales: usize,
    /// The number of orientations, from 1 to 128. They start at 0, and span π when the wavelet is
    /// straight and 2π when it is curved.
    pub orientations: usize,
    /// σ, the envelope's width in radians of the wave, from 0.1 to 100.
    pub sigma: f64,
    /// The finest scale's wave number k, in radians a pixel, up to π.
    pub max_frequency: f64,
    /// The ratio of each wave number to the next, above 1 and up to 16. One scale needs none.
    pub spacing: f64,
    /// c, the curvature of the wave fronts in reciprocal pixels, from −10 to 10. Straight is 0.
    pub curvature: f64,
}

gaborface_tensor::setters!(Wavelet {
    with_scales(scales: usize),
    with_orientations(orientations: usize),
    with_sigma(sigma: f64),
    with_max_frequency(max_frequency: f64),
    with_spacing(spacing: f64),
    with_curvature(curvature: f64),
});

impl Default for Wavelet {
    fn default() -> Self {
        Self::new(TAU, 0.0)
    }
}

impl Wavelet {
    /// The papers' five scales, with orientations π/8 apart: 8 if `curvature` is 0, else 16.
    pub const fn new(sigma: f64, curvature: f64) -> Self {
        let orientations = if curvature == 0.0 { 8 } else { 16 };
        Self {
            scales: 5,
            orientations,
            sigma,
            max_frequency: FRAC_PI_2,
            spacing: SQRT_2,
            curvature,
        }
    }

    /// The 20 wavelets of Arar et al., 1,440 filters in all: for each curvature of 0, 0.05, 0.1,
    /// 0.15 and 0.2, a σ of π/2, π, 3π/2 and 2π.
    pub fn curvature_family() -> Vec<Self> {
        let with_each_sigma =
            |curvature| [0.5, 1.0, 1.5, 2.0].map(|turns| Self::new(turns * PI, curvature));
        [0.0, 0.05, 0.1, 0.15, 0.2].into_iter().flat_map(with_each_sigma).collect()
    }

    /// The number of filters: scales × orientations.
    pub const fn filters(&self) -> usize {
        self.scales.saturating_mul(self.orientations)
    }

    /// For each filter, the filter whose modulus takes its place when the image is mirrored. A curved
    /// wavelet with an odd number of orientations has none.
    pub fn mirror_filters(&self) -> Option<Vec<usize>> {
        let turns = self.orientations;
        let half_turn = if self.is_straight() { turns } else { turns / 2 };
        let partner =
            |filter| filter / turns * turns + (turns + half_turn - filter % turns) % turns;
        (self.is_straight() || turns.is_multiple_of(2))
            .then(|| (0..self.filters()).map(partner).collect())
    }

    /// Whether the curvature is 0.
    pub const fn is_straight(&self) -> bool {
        self.curvature == 0.0
    }

    /// Checks the settings, as every plan does.
    pub fn validate(&self) -> Result<(), GaborError> {
        let Self { scales, orientations, sigma, max_frequency, spacing, curvature } = *self;
        require((1..=32).contains(&scales), "scales", scales, "from 1 to 32")?;
        require((1..=128).contains(&orientations), "orientations", orientations, "from 1 to 128")?;
        require((0.1..=100.0).contains(&sigma), "sigma", sigma, "from 0.1 to 100")?;
        let below_nyquist = max_frequency > 0.0 && max_frequency <= PI;
        require(below_nyquist, "max_frequency", max_frequency, "above 0 and at most π")?;
        let is_spaced = scales == 1 || (spacing > 1.0 && spacing <= 16.0);
        require(is_spaced, "spacing", spacing, "above 1 and at most 16")?;
        require(curvature.abs() <= 10.0, "curvature", curvature, "from −10 to 10")?;
        let taps: f64 = (0..scales).map(|scale| self.filter(scale, 0).square_taps()).sum();
        if taps * orientations as f64 > MAX_TAPS {
            return Err(GaborError::KernelsTooLarge);
        }
        Ok(())
    }

    /// One filter's kernel: a square of odd side, with the origin in the middle.
    pub fn kernel(&self, scale: usize, orientation: usize) -> Result<Image<Complex32>, GaborError> {
        self.validate()?;
        require(scale < self.scales, "scale", scale, "less than `scales`")?;
        let exists = orientation < self.orientations;
        require(exists, "orientation", orientation, "less than `orientations`")?;
        self.filter(scale, orientation).taps()
    }

    /// Every filter, in order. Change their aspect ratio or size here, and give them to a plan.
    pub fn kernels(&self) -> Result<Vec<GaborKernel>, GaborError> {
        self.validate()?;
        let filter = |index| self.filter(index / self.orientations, index % self.orientations);
        Ok((0..self.filters()).map(filter).collect())
    }

    pub(crate) fn each_scale(&self) -> Result<Vec<Scale>, GaborError> {
        Scale::group(&self.kernels()?, false)
    }

    fn filter(&self, scale: usize, orientation: usize) -> GaborKernel {
        let frequency = self.max_frequency / self.spacing.powi(scale as i32);
        let width = self.sigma / frequency;
        let span = if self.is_straight() { PI } else { TAU };
        let theta = span * orientation as f64 / self.orientations as f64;
        // Beyond this σ the term is under 10⁻¹³, and could only bring slow subnormal products.
        let dc = if self.sigma < 8.0 { (-0.5 * self.sigma * self.sigma).exp() } else { 0.0 };
        GaborKernel::new(width, theta, TAU / frequency)
            .with_gain(width.powi(-2))
            .with_dc(dc)
            .with_curvature(self.curvature)
    }
}
