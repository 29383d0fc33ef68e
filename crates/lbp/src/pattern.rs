//! scikit-image's `local_binary_pattern`.

use std::ops::Range;
use std::str::FromStr;

use gaborface_tensor::simd::{self, Arch, vectorised};
use gaborface_tensor::{Border, Image, ImageView, Pixel};
use pulp::{Simd, WithSimd};

use crate::band::{Band, LANES};
use crate::error::check_length;
use crate::mapping::Binner;
use crate::operator::{POINTS, RADII};
use crate::plan::MAX_VALUES;
use crate::sampler::{Sampler, Statistic};
use crate::{LbpError, Mapping};

/// What [`local_binary_pattern`] gives for each pixel. It parses from scikit-image's names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Method {
    /// `default`: the code.
    #[default]
    Default,
    /// `ror`: its [least rotation](Mapping::LeastRotation).
    Ror,
    /// `uniform`: its [rotation-invariant uniform](Mapping::RotationInvariantUniform) bin.
    Uniform,
    /// `nri_uniform`: its [uniform](Mapping::UniformByOnes) bin.
    NriUniform,
    /// `var`: the variance of the neighbours, with divisor P. As in scikit-image, it is NaN where
    /// it would be exactly 0.
    Var,
}

impl Method {
    /// The mapping that numbers codes in the same way. The variance has none.
    pub fn mapping(self) -> Option<Mapping> {
        match self {
            Self::Default => Some(Mapping::Raw),
            Self::Ror => Some(Mapping::LeastRotation),
            Self::Uniform => Some(Mapping::RotationInvariantUniform),
            Self::NriUniform => Some(Mapping::UniformByOnes),
            Self::Var => None,
        }
    }
}

impl FromStr for Method {
    type Err = LbpError;

    fn from_str(name: &str) -> Result<Self, LbpError> {
        let methods = [
            ("default", Self::Default),
            ("ror", Self::Ror),
            ("uniform", Self::Uniform),
            ("nri_uniform", Self::NriUniform),
            ("var", Self::Var),
        ];
        let found = methods.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, method)| method).ok_or_else(|| LbpError::Method(name.into()))
    }
}

/// `skimage.feature.local_binary_pattern(image, points, radius, method)`, for 1 to 32 points, a
/// radius from 0 to 256, and an image of any size up to 2²⁸ pixels, which is zero outside.
///
/// It computes in `f64` and rounds as scikit-image does, so even ties fall alike. Codes of 32 points
/// are unsigned here, and overflow there.
///
/// ```
/// use gaborface_lbp::{ImageView, Method, Size, local_binary_pattern};
///
/// let image = ImageView::new(&[1u8, 9, 5, 5], Size::new(2, 2))?;
/// let codes = local_binary_pattern(image, 4, 1.0, Method::Default)?;
/// assert_eq!(codes.as_slice(), [9.0, 0.0, 1.0, 6.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn local_binary_pattern<T: Pixel>(
    image: ImageView<'_, T>,
    points: u32,
    radius: f64,
    method: Method,
) -> Result<Image<f64>, LbpError> {
    if image.size().area() > MAX_VALUES {
        return Err(LbpError::TooLarge(image.size()));
    }
    let mut output = Image::filled(image.size(), 0.0);
    local_binary_pattern_into(image, points, radius, method, output.as_mut_slice())?;
    Ok(output)
}

/// As [`local_binary_pattern`], row by row into the caller's buffer. After an error, its values mean
/// nothing.
pub fn local_binary_pattern_into<T: Pixel>(
    image: ImageView<'_, T>,
    points: u32,
    radius: f64,
    method: Method,
    output: &mut [f64],
) -> Result<(), LbpError> {
    pattern_on(simd::arch(), image, points, radius, method, output)
}

pub(crate) fn pattern_on<T: Pixel>(
    arch: Arch,
    image: ImageView<'_, T>,
    points: u32,
    radius: f64,
    method: Method,
    output: &mut [f64],
) -> Result<(), LbpError> {
    if !(1..=*POINTS.end()).contains(&points) || !(0.0..=(*RADII.end()).into()).contains(&radius) {
        return Err(LbpError::Circle { points, radius });
    }
    let size = image.size();
    check_length(size.area(), output.len())?;
    if size.is_empty() {
        return Ok(());
    }
    let band = Band::new(size, radius.ceil() as usize, Border::Zero);
    if size.area().max(band.len()) > MAX_VALUES {
        return Err(LbpError::TooLarge(size));
    }
    let mut sampler = Sampler::new(points, radius, band);
    let binner = method.mapping().map(|mapping| Binner::without_table(mapping, points));
    let mut levels = vec![0.0; band.len()];
    let levels = Band::aligned(&mut levels);
    for rows in band.each() {
        vectorised(
            arch,
            #[inline(always)]
            || band.load(image, rows.clone(), levels, T::to_f64),
        )?;
        let output = &mut output[rows.start * size.width..rows.end * size.width];
        Job { sampler: &mut sampler, binner: binner.as_ref(), levels, rows, output }.run(arch);
    }
    Ok(())
}

/// The work on one band.
struct Job<'a> {
    sampler: &'a mut Sampler,
    binner: Option<&'a Binner>,
    levels: &'a [f64],
    rows: Range<usize>,
    output: &'a mut [f64],
}

impl Job<'_> {
    /// Not generic, so that the kernel is compiled once for all types of pixel.
    #[inline(never)]
    fn run(self, arch: Arch) {
        arch.dispatch(self);
    }
}

impl WithSimd for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let statistic = if self.binner.is_some() { Statistic::Code } else { Statistic::Variance };
        self.sampler.write(simd, self.levels, self.rows, statistic, self.output);
        let Some(binner) = self.binner else { return };
        let mut codes = [0; 4 * LANES];
        for values in self.output.chunks_mut(codes.len()) {
            for (code, value) in codes.iter_mut().zip(&*values) {
                *code = value.to_bits() as u32;
            }
            binner.apply(&mut codes);
            for (value, &code) in values.iter_mut().zip(&codes) {
                *value = code.into();
            }
        }
    }
}
