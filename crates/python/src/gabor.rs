//! Gabor filters and banks.

use std::cell::RefCell;
use std::f64::consts::{FRAC_PI_2, SQRT_2, TAU};
use std::sync::Arc;

use gaborface_gabor::{Border, Complex32, FilterPlan, GaborError, MapPlan, Scratch, Size, Wavelet};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use serde::Deserialize;

use crate::arrays::{self, Output};
use crate::errors::Result;
use crate::images::{Images, size_from, with_pixels};
use crate::stored::named;

type Kernel = gaborface_gabor::GaborKernel;

/// One Gabor filter, in the terms of OpenCV's `getGaborKernel`. With x to the right and y down:
///
/// g(x, y) = gain · exp(−(u² + γ²v²) / 2σ²) · (exp(i (2πu/λ + ψ)) − dc), where
/// v = −x sin θ + y cos θ and u = x cos θ + y sin θ + curvature · v².
///
/// Args:
///     sigma: σ, in pixels.
///     theta: θ, in radians.
///     wavelength: λ, in pixels.
///     aspect_ratio: γ. Below 1, the envelope is longer along the stripes than across them.
///     phase: ψ. OpenCV's default is π/2.
///     shape: The (height, width) that it is cut to. By default it reaches three deviations.
#[pyclass(frozen, eq, from_py_object, module = "gaborface")]
#[derive(Clone, PartialEq)]
pub struct GaborKernel(Kernel);

#[pymethods]
impl GaborKernel {
    #[new]
    #[pyo3(signature = (
        sigma, theta, wavelength, aspect_ratio = 1.0, phase = 0.0, *, shape = None, gain = 1.0,
        dc = 0.0, curvature = 0.0
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        sigma: f64,
        theta: f64,
        wavelength: f64,
        aspect_ratio: f64,
        phase: f64,
        shape: Option<[usize; 2]>,
        gain: f64,
        dc: f64,
        curvature: f64,
    ) -> Result<Self> {
        let kernel = Kernel::new(sigma, theta, wavelength)
            .with_aspect_ratio(aspect_ratio)
            .with_phase(phase)
            .with_size(shape.map(size_from));
        Self::checked(kernel.with_gain(gain).with_dc(dc).with_curvature(curvature))
    }

    /// scikit-image's `gabor_kernel`, in cycles a pixel, radians and octaves.
    #[staticmethod]
    #[pyo3(signature = (frequency, theta = 0.0, bandwidth = 1.0))]
    fn from_bandwidth(frequency: f64, theta: f64, bandwidth: f64) -> Result<Self> {
        Self::checked(Kernel::from_bandwidth(frequency, theta, bandwidth))
    }

    /// scikit-image's `gabor_kernel` with given deviations.
    #[staticmethod]
    #[pyo3(signature = (frequency, theta, sigma_x, sigma_y, n_stds = 3.0))]
    fn from_deviations(
        frequency: f64,
        theta: f64,
        sigma_x: f64,
        sigma_y: f64,
        n_stds: f64,
    ) -> Result<Self> {
        Self::checked(Kernel::from_deviations(frequency, theta, [sigma_x, sigma_y], n_stds))
    }

    /// Its values as complex64, with the origin in the middle.
    fn taps<'py>(&self, py: Python<'py>) -> Result<Output<'py, Complex32>> {
        let taps = py.detach(|| self.0.taps())?;
        let Size { width, height } = taps.size();
        Ok(arrays::shaped(py, taps.into_vec(), &[height, width]))
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        Ok((PyTuple::empty(py), self.keywords(py)?))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let keywords = self.keywords(py)?.into_iter().map(|(key, value)| format!("{key}={value}"));
        Ok(format!("GaborKernel({})", Vec::from_iter(keywords).join(", ")))
    }
}

impl GaborKernel {
    fn checked(kernel: Kernel) -> Result<Self> {
        kernel.validate()?;
        Ok(Self(kernel))
    }

    fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (kernel, keywords) = (self.0, PyDict::new(py));
        for (key, value) in [
            ("sigma", kernel.sigma),
            ("theta", kernel.theta),
            ("wavelength", kernel.wavelength),
            ("aspect_ratio", kernel.aspect_ratio),
            ("phase", kernel.phase),
            ("gain", kernel.gain),
            ("dc", kernel.dc),
            ("curvature", kernel.curvature),
        ] {
            keywords.set_item(key, value)?;
        }
        keywords.set_item("shape", kernel.size.map(|size| (size.height, size.width)))?;
        Ok(keywords)
    }
}

/// The papers' bank of Gabor filters, on a grey image or on each of a stack.
///
/// It gives the shape (..., scales × orientations, height, width), with the finest scale first. The
/// defaults are Tan and Triggs' 40 filters. `gabor_filter` explains `border` and `output`.
///
/// Args:
///     orientations: By default 8 over half a turn or, with a curvature, 16 over a whole turn.
///     sigma: The envelope's deviation in radians of the wave, by default 2π.
///     max_frequency: The finest scale's wave number in radians a pixel, by default π/2.
///     spacing: The ratio of each wave number to the next, by default √2.
///     curvature: That of the wave fronts, in reciprocal pixels. Arar et al. use 0.05 to 0.2.
///     aspect_ratio: As for `GaborKernel`.
///     kernel_shape: The (height, width) that every kernel is cut to.
#[pyfunction]
#[pyo3(signature = (
    image, *, scales = 5, orientations = None, sigma = TAU, max_frequency = FRAC_PI_2,
    spacing = SQRT_2, curvature = 0.0, aspect_ratio = 1.0, kernel_shape = None, border = "zero",
    output = "modulus"
))]
#[allow(clippy::too_many_arguments, reason = "they are keywords")]
pub fn gabor_bank<'py>(
    py: Python<'py>,
    image: Images<'py>,
    scales: usize,
    orientations: Option<usize>,
    sigma: f64,
    max_frequency: f64,
    spacing: f64,
    curvature: f64,
    aspect_ratio: f64,
    kernel_shape: Option<[usize; 2]>,
    border: &str,
    output: &str,
) -> Result<Bound<'py, PyAny>> {
    let mut wavelet = Wavelet::new(sigma, curvature)
        .with_scales(scales)
        .with_max_frequency(max_frequency)
        .with_spacing(spacing);
    wavelet.orientations = orientations.unwrap_or(wavelet.orientations);
    let mut kernels = wavelet.kernels()?;
    for kernel in &mut kernels {
        *kernel = kernel.with_aspect_ratio(aspect_ratio).with_size(kernel_shape.map(size_from));
    }
    respond(py, image, &[kernels.len()], kernels, border, output)
}

/// Convolves a grey image, or each of a stack, with one `GaborKernel` or a list of them.
///
/// It gives the shape (..., height, width) for one kernel, and (..., kernels, height, width) for a
/// list, which is quicker than a call for each. With the defaults it is OpenCV's `filter2D`.
///
/// Args:
///     border: What lies outside: "zero", "replicate", "reflect" (scikit-image's default), "mirror"
///         (OpenCV's) or "wrap".
///     output: "real" or "modulus", as float32, or "complex", as complex64.
#[pyfunction]
#[pyo3(signature = (image, kernels, *, border = "mirror", output = "real"))]
pub fn gabor_filter<'py>(
    py: Python<'py>,
    image: Images<'py>,
    kernels: &Bound<'py, PyAny>,
    border: &str,
    output: &str,
) -> Result<Bound<'py, PyAny>> {
    if let Ok(one) = kernels.cast::<GaborKernel>() {
        return respond(py, image, &[], vec![one.get().0], border, output);
    }
    let kernels: Vec<GaborKernel> = kernels.extract()?;
    let kernels = Vec::from_iter(kernels.into_iter().map(|kernel| kernel.0));
    respond(py, image, &[kernels.len()], kernels, border, output)
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Part {
    Real,
    Modulus,
    Complex,
}

/// The kernels, the images' size and border, and whether the real part is all that is wanted.
type Settings = (Vec<Kernel>, Size, Border, bool);

enum Plan {
    Real(FilterPlan),
    Complex(MapPlan),
}

// Planning and fresh memory cost more than filtering a face, so each thread keeps its last.
thread_local! {
    static LAST_PLAN: RefCell<Option<(Settings, Arc<Plan>)>> = const { RefCell::new(None) };
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// The working memory for an image of more pixels is given back.
const MOST_PIXELS_KEPT: usize = 1 << 20;

fn plan(py: Python<'_>, settings: Settings) -> Result<Arc<Plan>> {
    let plan = match LAST_PLAN.take() {
        Some((last, plan)) if last == settings => plan,
        _ => Arc::new(py.detach(|| match settings {
            (ref kernels, size, border, true) => {
                FilterPlan::new(kernels, size, border).map(Plan::Real)
            }
            (ref kernels, size, border, false) => {
                MapPlan::from_kernels(kernels, size, border).map(Plan::Complex)
            }
        })?),
    };
    LAST_PLAN.set(Some((settings, plan.clone())));
    Ok(plan)
}

fn with_scratch(
    size: Size,
    run: impl FnOnce(&mut Scratch) -> Result<(), GaborError>,
) -> Result<()> {
    let is_kept = size.area() <= MOST_PIXELS_KEPT;
    Ok(if is_kept { SCRATCH.with_borrow_mut(run) } else { run(&mut Scratch::default()) }?)
}

/// `axes` are those that the kernels take in the output.
fn respond<'py>(
    py: Python<'py>,
    image: Images<'py>,
    axes: &[usize],
    kernels: Vec<Kernel>,
    border: &str,
    output: &str,
) -> Result<Bound<'py, PyAny>> {
    let (size, part): (_, Part) = (image.size(), named("output", output)?);
    let plan = plan(py, (kernels, size, named("border", border)?, part == Part::Real))?;
    let each = [axes, &[size.height, size.width]].concat();
    macro_rules! run {
        ($plan:ident.$method:ident) => {
            with_pixels!(image, images => images.filter(py, &each, || (), |_, image, (), maps| {
                with_scratch(size, |scratch| $plan.$method(image, scratch, maps))
            }).map(Bound::into_any))
        };
    }
    match &*plan {
        Plan::Real(plan) => run!(plan.filter_into),
        Plan::Complex(plan) if part == Part::Modulus => run!(plan.modulus_into),
        Plan::Complex(plan) => run!(plan.complex_into),
    }
}
