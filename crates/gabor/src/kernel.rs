use std::f64::consts::{LN_2, PI, TAU};

use gaborface_tensor::{Image, Size};
use rustfft::num_complex::{Complex32, Complex64};

use crate::error::{GaborError, require};

/// The most taps that the kernels of one bank may have between them.
pub(crate) const MAX_TAPS: f64 = (1 << 25) as f64;

/// One Gabor filter, in the terms of OpenCV's `getGaborKernel`. With x to the right and y down:
///
/// ```text
/// g(x, y) = gain · exp(−(u² + γ²v²) / 2σ²) · (exp(i (2πu/λ + ψ)) − dc)
///       v = −x sin θ + y cos θ
///       u =  x cos θ + y sin θ + c v²
/// ```
///
/// OpenCV's kernel is the real part, turned half round because `filter2D` correlates.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct GaborKernel {
    /// σ, the envelope's standard deviation along the wave, from 0.01 to 10⁶ pixels.
    pub sigma: f64,
    /// θ, the direction of the wave, in radians from x towards y.
    pub theta: f64,
    /// λ, in pixels: 0.01 or more.
    pub wavelength: f64,
    /// γ, from 0 to 1,000. Below 1, the envelope is longer along the stripes than across them.
    pub aspect_ratio: f64,
    /// ψ, in radians.
    pub phase: f64,
    /// The rectangle that the kernel is cut to. An even side grows by one, as in OpenCV. `None` is
    /// the square that reaches three of the longer standard deviation each way.
    pub size: Option<Size>,
    /// The envelope's peak: at least 10⁻⁹, and at most 5 × 10⁶ over the number of taps.
    pub gain: f64,
    /// What is taken from the wave so that brightness gets no response, from 0 to 1.
    pub dc: f64,
    /// c, the curvature of the wave fronts in reciprocal pixels, from −10 to 10.
    pub curvature: f64,
}

gaborface_tensor::setters!(GaborKernel {
    with_sigma(sigma: f64),
    with_theta(theta: f64),
    with_wavelength(wavelength: f64),
    with_aspect_ratio(aspect_ratio: f64),
    with_phase(phase: f64),
    with_size(size: Option<Size>),
    with_gain(gain: f64),
    with_dc(dc: f64),
    with_curvature(curvature: f64),
});

impl GaborKernel {
    /// A straight, round kernel with a peak of 1, and with ψ and dc of 0. OpenCV's default ψ is π/2.
    pub const fn new(sigma: f64, theta: f64, wavelength: f64) -> Self {
        let (aspect_ratio, phase, gain, dc, curvature) = (1.0, 0.0, 1.0, 0.0, 0.0);
        Self { sigma, theta, wavelength, aspect_ratio, phase, size: None, gain, dc, curvature }
    }

    /// scikit-image's `gabor_kernel(frequency, theta, bandwidth)`, in cycles a pixel and in octaves.
    pub fn from_bandwidth(frequency: f64, theta: f64, bandwidth: f64) -> Self {
        let ratio = bandwidth.exp2();
        let sigma = (LN_2 / 2.0).sqrt() / PI * (ratio + 1.0) / (ratio - 1.0) / frequency;
        Self::from_deviations(frequency, theta, [sigma; 2], 3.0)
    }

    /// scikit-image's `gabor_kernel` with `sigma_x` and `sigma_y`, cut at `n_stds` as it cuts it. The
    /// uncut envelope sums to 1.
    pub fn from_deviations(
        frequency: f64,
        theta: f64,
        [along, across]: [f64; 2],
        n_stds: f64,
    ) -> Self {
        let (sin, cos) = theta.sin_cos();
        let side = |a: f64, b: f64| {
            let reach = (n_stds * along * a).abs().max((n_stds * across * b).abs());
            (2.0 * reach.max(1.0).ceil() + 1.0) as usize
        };
        Self::new(along, theta, frequency.recip())
            .with_aspect_ratio(along / across)
            .with_size(Some(Size::new(side(cos, sin), side(sin, cos))))
            .with_gain((TAU * along * across).recip())
    }

    /// Checks the settings, as every plan does.
    pub fn validate(&self) -> Result<(), GaborError> {
        let Self { sigma, theta, wavelength, aspect_ratio, phase, size, gain, dc, curvature } =
            *self;
        require(wavelength >= 0.01, "wavelength", wavelength, "0.01 pixels or more")?;
        require((0.01..=1e6).contains(&sigma), "sigma", sigma, "from 0.01 to 1e6 pixels")?;
        require(theta.is_finite(), "theta", theta, "a finite angle")?;
        require(phase.is_finite(), "phase", phase, "a finite angle")?;
        let is_usable = (0.0..=1e3).contains(&aspect_ratio);
        require(is_usable, "aspect_ratio", aspect_ratio, "from 0 to 1000")?;
        require(!size.is_some_and(Size::is_empty), "size", size, "at least 1 pixel each way")?;
        require((0.0..=1.0).contains(&dc), "dc", dc, "from 0 to 1")?;
        require(curvature.abs() <= 10.0, "curvature", curvature, "from −10 to 10")?;
        // Routes lay out the square around the kernel.
        if self.square_taps() > MAX_TAPS {
            return Err(GaborError::KernelsTooLarge);
        }
        // Beyond that, a squared response could overflow.
        let is_usable = gain >= 1e-9 && gain * self.square_taps() <= 5e6;
        require(is_usable, "gain", gain, "from 1e-9 to 5e6 over the kernel's longer side squared")
    }

    /// The kernel's values, with the origin in the middle.
    pub fn taps(&self) -> Result<Image<Complex32>, GaborError> {
        self.validate()?;
        let ([across, down], direction) = (self.radii(), self.theta.sin_cos());
        Ok(Image::from_fn(Size::new(2 * across + 1, 2 * down + 1), |x, y| {
            let tap = self.at(direction, x as f64 - across as f64, y as f64 - down as f64);
            Complex32::new(tap.re as f32, tap.im as f32)
        }))
    }

    /// The pixels that it reaches along x and along y.
    pub(crate) fn radii(&self) -> [usize; 2] {
        match self.size {
            Some(size) => [size.width / 2, size.height / 2],
            // The margin keeps rounding from adding a tap when the reach is a whole number.
            None => {
                [(3.0 * self.sigma / self.aspect_ratio.abs().min(1.0) - 1e-9).ceil() as usize; 2]
            }
        }
    }

    /// The larger of the [`radii`](Self::radii).
    pub(crate) fn radius(&self) -> usize {
        let [across, down] = self.radii();
        across.max(down)
    }

    pub(crate) fn square_taps(&self) -> f64 {
        (2.0 * self.radius() as f64 + 1.0).powi(2)
    }

    /// The wave number, in radians a pixel.
    pub(crate) fn frequency(&self) -> f64 {
        TAU / self.wavelength
    }

    /// Whether `offset` along x (`axis` 0) or y lies within the cut. Points between pixels have taps
    /// on its very edge.
    fn reaches(&self, axis: usize, offset: f64) -> bool {
        self.size.is_none() || offset.abs() <= self.radii()[axis] as f64 + 0.5
    }

    /// A round envelope's factor along x (`axis` 0) or y.
    pub(crate) fn envelope(&self, axis: usize, offset: f64) -> f64 {
        let height = if self.reaches(axis, offset) { self.gain.sqrt() } else { 0.0 };
        height * (-0.5 * (offset / self.sigma).powi(2)).exp()
    }

    /// g(x, y) for the θ with the given sine and cosine.
    pub(crate) fn at(&self, (sin, cos): (f64, f64), x: f64, y: f64) -> Complex64 {
        if !(self.reaches(0, x) && self.reaches(1, y)) {
            return Complex64::ZERO;
        }
        let across = y * cos - x * sin;
        let along = x * cos + y * sin + self.curvature * across * across;
        let spread = (along.powi(2) + (self.aspect_ratio * across).powi(2)) / self.sigma.powi(2);
        let wave = Complex64::cis(self.frequency() * along + self.phase) - self.dc;
        wave * (self.gain * (-0.5 * spread).exp())
    }
}
