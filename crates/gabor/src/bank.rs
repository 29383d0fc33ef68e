//! What all plans share: the checks, and the cheaper route for each scale.

use std::fmt;
use std::sync::Arc;

use gaborface_tensor::simd::{self, Arch};
use gaborface_tensor::{Border, ImageView, Pixel, Size};
use pulp::{Simd, WithSimd};

use crate::direct::Direct;
use crate::hybrid::Hybrid;
use crate::lattice::Lattice;
use crate::polyphase::Polyphase;
use crate::scale::Scale;
use crate::sink::{Output, Sink};
use crate::spectral::Spectral;
use crate::{GaborError, Scratch, Wavelet};

const MAX_SIDE: usize = 65_535;
const MAX_PIXELS: usize = 200_000_000;
const MAX_OUTPUT: usize = 1 << 31;
/// Between this and its reciprocal, squared responses stay within the range of `f32`.
const MAX_VALUE: f32 = 1e12;

/// The grey level that stands at zero, like the outside of the image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Zero,
    Mean,
}

/// How one scale is filtered.
pub(crate) enum Route {
    Direct(Direct),
    Hybrid(Hybrid),
    Spectral(Spectral),
}

/// One scale, ready to run.
pub(crate) struct Stage {
    pub scale: Scale,
    pub lattice: Lattice,
    pub route: Route,
}

#[derive(Clone)]
pub(crate) struct Bank {
    pub filters: usize,
    pub size: Size,
    /// The size of each output map.
    pub grid: Size,
    border: Border,
    /// Whether the output is standardised, which a flat image would not survive.
    needs_texture: bool,
    pub arch: Arch,
    pub stages: Arc<[Stage]>,
}

impl Bank {
    /// A bank whose scales are evaluated on `lattice(scale)`. All must have the same cells.
    pub fn new(
        wavelet: Wavelet,
        size: Size,
        lattice: impl Fn(&Scale) -> Result<Lattice, GaborError>,
    ) -> Result<Self, GaborError> {
        Self::of_scales(wavelet.each_scale()?, size, Border::Zero, lattice)
    }

    /// A bank that is evaluated at every pixel.
    pub fn dense(scales: Vec<Scale>, size: Size, border: Border) -> Result<Self, GaborError> {
        // The routes supply zeros themselves.
        let margin = |scale: &Scale| if border == Border::Zero { 0 } else { scale.radius() };
        Self::of_scales(scales, size, border, |scale| Ok(Lattice::dense(size, margin(scale))))
    }

    fn of_scales(
        scales: Vec<Scale>,
        size: Size,
        border: Border,
        lattice: impl Fn(&Scale) -> Result<Lattice, GaborError>,
    ) -> Result<Self, GaborError> {
        if size.is_empty() {
            return Err(GaborError::Empty);
        }
        let lattices: Vec<_> = scales.iter().map(lattice).collect::<Result<_, _>>()?;
        let (grid, filters) =
            (lattices[0].cells, scales.iter().map(|scale| scale.filters.len()).sum());
        if size.width.max(size.height) > MAX_SIDE
            || size.area() > MAX_PIXELS
            || grid.area().saturating_mul(filters) > MAX_OUTPUT
        {
            return Err(GaborError::TooLarge { size });
        }
        let route = |scale: &Scale, lattice: Lattice| {
            // Scales with one step share a layout, so that the image is stored once for them all.
            let is_peer =
                |other: &Lattice| (other.step, other.margin) == (lattice.step, lattice.margin);
            let peers = scales.iter().zip(&lattices).filter(|(_, other)| is_peer(other));
            let radius = peers.fold(0, |radius, (peer, _)| peer.radius().max(radius));
            let layout = Polyphase::new(lattice.extended(size), lattice.step, radius);
            let spectral = Spectral::new(scale.clone(), lattice, size);
            let hybrid = Hybrid::new(scale.clone(), lattice, layout);
            let direct = Direct::cost(scale, &lattice);
            if (scale.real || !scale.is_separable()) && hybrid.cost() < direct.min(spectral.cost())
            {
                Route::Hybrid(hybrid)
            } else if spectral.cost() < direct {
                Route::Spectral(spectral)
            } else {
                Route::Direct(Direct::new(scale, lattice, layout))
            }
        };
        let stage = |(scale, &lattice): (&Scale, _)| Stage {
            lattice,
            scale: scale.clone(),
            route: route(scale, lattice),
        };
        let stages = scales.iter().zip(&lattices).map(stage).collect();
        Ok(Self { filters, size, grid, border, needs_texture: false, arch: simd::arch(), stages })
    }

    /// The same bank, refusing flat images.
    pub fn needing_texture(self) -> Self {
        Self { needs_texture: true, ..self }
    }

    pub fn output_len(&self) -> usize {
        self.filters * self.grid.area()
    }

    pub fn steps(&self) -> impl Iterator<Item = usize> {
        self.stages.iter().map(|stage| stage.lattice.step)
    }

    pub fn run<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        origin: Origin,
        scratch: &mut Scratch,
        out: Output<'_>,
    ) -> Result<(), GaborError> {
        check_length(self.output_len(), out.len())?;
        if image.size().is_empty() {
            return Err(GaborError::Empty);
        }
        if image.size() != self.size {
            return Err(GaborError::WrongSize { expected: self.size, found: image.size() });
        }
        let pixels = scratch.pixels.take(self.size.area());
        for (floats, row) in pixels.chunks_exact_mut(self.size.width).zip(image.rows()) {
            floats.iter_mut().zip(row).for_each(|(float, pixel)| *float = pixel.to_f32());
        }
        self.filter(origin, scratch, out)
    }

    /// Brings each run of `len` values to mean 0 and variance 1.
    pub fn standardise(&self, values: &mut [f32], len: usize) {
        gaborface_tensor::simd::vectorised(
            self.arch,
            #[inline(always)]
            || {
                for run in values.chunks_exact_mut(len) {
                    simd::standardise(run);
                }
            },
        );
    }

    /// Writes `pixels` with `margin` pixels of border on each side.
    #[inline(always)]
    fn extend(&self, pixels: &[f32], margin: usize, extended: &mut [f32]) {
        let Size { width, height } = self.size;
        for (y, line) in (-(margin as isize)..).zip(extended.chunks_exact_mut(width + 2 * margin)) {
            let y = self.border.source(y, height).expect("a border of zeros has no margin");
            line[margin..][..width].copy_from_slice(&pixels[y * width..][..width]);
            self.border.fill_margins(line, margin);
        }
    }

    /// Not generic, so that the kernels are compiled once, in this crate.
    fn filter(
        &self,
        origin: Origin,
        scratch: &mut Scratch,
        out: Output<'_>,
    ) -> Result<(), GaborError> {
        self.arch.dispatch(Job { bank: self, origin, scratch, out })
    }
}

impl fmt::Debug for Bank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { filters, size, grid, border, .. } = self;
        write!(f, "{filters} filters from {size} to {grid}, with the border {border:?}")
    }
}

pub(crate) fn check_length(expected: usize, found: usize) -> Result<(), GaborError> {
    if expected == found { Ok(()) } else { Err(GaborError::OutputLength { expected, found }) }
}

struct Job<'a, 'out> {
    bank: &'a Bank,
    origin: Origin,
    scratch: &'a mut Scratch,
    out: Output<'out>,
}

impl WithSimd for Job<'_, '_> {
    type Output = Result<(), GaborError>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { bank, origin, scratch, mut out } = self;
        let pixels = scratch.pixels.take(bank.size.area());
        check_values(pixels, bank.needs_texture)?;
        if origin == Origin::Mean {
            subtract_mean(pixels, bank.size.width);
        }
        let mut latest = None;
        for Stage { scale, lattice, route } in &*bank.stages {
            let mut sink = Sink::new(*lattice, &scale.filters, out.reborrow(), &mut scratch.sums);
            let mut pixels = &*pixels;
            if lattice.margin > 0 {
                let extended = scratch.extended.take(lattice.extended(bank.size).area());
                bank.extend(pixels, lattice.margin, extended);
                pixels = extended;
            }
            let mut stored: &[f32] = &[];
            if let Route::Direct(Direct { layout, .. }) | Route::Hybrid(Hybrid { layout, .. }) =
                route
            {
                let buffer = scratch.stored.take(layout.len());
                if latest.replace(layout) != Some(layout) {
                    layout.store(pixels, buffer);
                }
                stored = buffer;
            }
            match route {
                Route::Direct(direct) => direct.run(simd, stored, &mut scratch.work, &mut sink),
                Route::Hybrid(hybrid) => hybrid.run(simd, stored, &mut scratch.work, &mut sink),
                Route::Spectral(spectral) => {
                    spectral.run(simd, pixels, &mut scratch.work, &mut sink)
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn check_values(pixels: &[f32], needs_texture: bool) -> Result<(), GaborError> {
    // No early exit, so that the loop vectorises.
    if !pixels.iter().fold(true, |all, pixel| all & (pixel.abs() <= MAX_VALUE)) {
        return Err(GaborError::NonFinite);
    }
    if needs_texture && pixels.iter().all(|pixel| (pixel - pixels[0]).abs() < MAX_VALUE.recip()) {
        return Err(GaborError::Flat);
    }
    Ok(())
}

#[inline(always)]
fn subtract_mean(pixels: &mut [f32], width: usize) {
    let mut total = 0.0;
    for row in pixels.chunks_exact(width) {
        total += f64::from(simd::sum_by(row, |pixel| pixel));
    }
    let mean = (total / pixels.len() as f64) as f32;
    for pixel in pixels {
        *pixel -= mean;
    }
}
