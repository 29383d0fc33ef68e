//! Bilinear warping by a similarity, with a low-pass filter when shrinking.
//!
//! The part of the source that the output shows is first copied to a grid of floats. When an output
//! pixel spans s > 1 source pixels, the grid holds the blurred source at a spacing of max(1, s/2),
//! so the cost follows the output's area and the part shown, and nothing jumps as s varies.

use gaborface_tensor::simd::{self, Arch, vectorised, whole_and_fraction};
use gaborface_tensor::{Image, ImageView, Pixel, Size};
use nalgebra::{Point2, Similarity2, Vector2};

use crate::axis::Axis;
use crate::error::{check_finite, check_setting, check_size};
use crate::resample::resample;
use crate::{PreprocessError, Similarity};

/// The image of `size` that shows `image` moved by `transform`, which takes source coordinates to
/// output coordinates.
///
/// Sampling is bilinear and edges are repeated. When one output pixel spans s > 1 source pixels,
/// the source is first blurred by a Gaussian of σ = ½√(s² − 1). Only the part that the output shows
/// is read; if that is nothing, it is an error.
pub fn warp<T: Pixel>(
    image: ImageView<'_, T>,
    transform: &Similarity,
    size: Size,
) -> Result<Image<T>, PreprocessError> {
    warp_on(simd::arch(), image, transform, size)
}

pub(crate) fn warp_on<T: Pixel>(
    arch: Arch,
    image: ImageView<'_, T>,
    transform: &Similarity,
    size: Size,
) -> Result<Image<T>, PreprocessError> {
    warp_displaced(arch, image, transform, size, None)
}

/// [`warp`], in which each output pixel shows what would have come to lie its `flow` away.
pub(crate) fn warp_displaced<T: Pixel>(
    arch: Arch,
    image: ImageView<'_, T>,
    transform: &Similarity,
    size: Size,
    flow: Option<&Flow>,
) -> Result<Image<T>, PreprocessError> {
    let source = image.size();
    check_size(source, 1)?;
    check_size(size, 1)?;
    check_setting("the scale from image to crop", transform.scale(), 0.001..=1000.0)?;
    let to_source = transform.0.inverse();
    // Two rectangles meet if each meets the other's bounding box.
    let shown = Bounds::of(size, &to_source);
    if !shown.meets(source) || !Bounds::of(source, &transform.0).meets(size) {
        return Err(PreprocessError::Outside(source));
    }

    let step = to_source.scaling();
    let spacing = (step / 2.0).max(1.0);
    let margin = Vector2::repeat(step * flow.map_or(0.0, Flow::reach));
    let (low, high) = (shown.low - margin, shown.high + margin);
    let columns = GridLines::covering(low.x, high.x, source.width, spacing);
    let rows = GridLines::covering(low.y, high.y, source.height, spacing);
    let sigma = (step * step - 1.0).max(0.0).sqrt() / 2.0;
    let grid = if CUT * sigma > 1.0 {
        resample(arch, image, &columns.gaussian(sigma), &rows.gaussian(sigma))
    } else {
        copy_grid(arch, image, &columns, &rows)
    };

    let mut to_grid = to_source.append_scaling(spacing.recip());
    to_grid.isometry.translation.vector -= Vector2::new(columns.first as f64, rows.first as f64);
    let warped = interpolate(arch, &grid, &to_grid, [columns.edge(), rows.edge()], size, flow);
    check_finite(warped.view())?;
    Ok(warped)
}

/// A displacement of each pixel of the output, in its own pixels.
pub(crate) struct Flow {
    pub right: Image<f32>,
    pub downward: Image<f32>,
}

impl Flow {
    /// No displacement is longer than this.
    fn reach(&self) -> f64 {
        let largest = |map: &Image<f32>| map.as_slice().iter().fold(0.0, |a, b| b.abs().max(a));
        largest(&self.right).hypot(largest(&self.downward)).into()
    }
}

/// Deviations at which the Gaussian is cut.
const CUT: f64 = 3.0;

/// The box around the pixel centres of a transformed image.
struct Bounds {
    low: Point2<f64>,
    high: Point2<f64>,
}

impl Bounds {
    fn of(size: Size, transform: &Similarity2<f64>) -> Self {
        let (right, bottom) = ((size.width - 1) as f64, (size.height - 1) as f64);
        let [a, b, c, d] = [[0.0, 0.0], [right, 0.0], [0.0, bottom], [right, bottom]]
            .map(|corner| transform * Point2::from(corner));
        Self { low: a.inf(&b).inf(&c).inf(&d), high: a.sup(&b).sup(&c).sup(&d) }
    }

    fn meets(&self, size: Size) -> bool {
        self.high.x >= -0.5
            && self.high.y >= -0.5
            && self.low.x <= size.width as f64 - 0.5
            && self.low.y <= size.height as f64 - 0.5
    }
}

/// The grid's lines along one axis: `count` multiples of `spacing`, from the `first`.
struct GridLines {
    first: usize,
    count: usize,
    spacing: f64,
    source_len: usize,
}

impl GridLines {
    /// Lines from `low` or before to beyond `high`, both taken into the source.
    fn covering(low: f64, high: f64, source_len: usize, spacing: f64) -> Self {
        let line =
            |position: f64| (position.clamp(0.0, (source_len - 1) as f64) / spacing) as usize;
        Self { first: line(low), count: line(high) - line(low) + 2, spacing, source_len }
    }

    /// The last position that may be sampled, counted in lines from the first.
    fn edge(&self) -> f32 {
        let source_edge = (self.source_len - 1) as f64 / self.spacing - self.first as f64;
        (source_edge as f32).min(((self.count - 1) as f32).next_down())
    }

    fn gaussian(&self, sigma: f64) -> Axis {
        let centre = |line: usize| (self.first + line) as f64 * self.spacing;
        // Lowered to meet zero at the cut, so that a tap enters smoothly as σ grows.
        let bell = |deviations: f64| (-0.5 * deviations * deviations).exp();
        let at_cut = bell(CUT);
        let weight = |distance: f64| bell(distance / sigma) - at_cut;
        Axis::new(self.source_len, self.count, centre, CUT * sigma, weight)
    }
}

/// The grid of spacing 1, without a blur. Its last lines may lie one beyond the source.
fn copy_grid<T: Pixel>(
    arch: Arch,
    image: ImageView<'_, T>,
    columns: &GridLines,
    rows: &GridLines,
) -> Image<f32> {
    let mut grid = Image::filled(Size::new(columns.count, rows.count), 0.0);
    vectorised(
        arch,
        #[inline(always)]
        || {
            for line in 0..rows.count {
                let row = &image.row((rows.first + line).min(rows.source_len - 1))[columns.first..];
                let values = grid.row_mut(line);
                values[columns.count - 1] = row[row.len() - 1].to_f32();
                for (value, pixel) in values.iter_mut().zip(row) {
                    *value = pixel.to_f32();
                }
            }
        },
    );
    grid
}

/// Output pixels interpolated together.
const BATCH: usize = 32;

/// Finds positions for a batch, fetches their neighbours, then blends: only the fetch is scalar.
fn interpolate<T: Pixel>(
    arch: Arch,
    grid: &Image<f32>,
    to_grid: &Similarity2<f64>,
    [right_edge, bottom_edge]: [f32; 2],
    size: Size,
    flow: Option<&Flow>,
) -> Image<T> {
    let mut output = Image::filled(size, T::default());
    let width = grid.size().width;
    let step = (to_grid * Vector2::x()).cast::<f32>();
    vectorised(
        arch,
        #[inline(always)]
        || {
            // Of equal length, so that one bounds check serves both.
            let lower_rows = &grid.as_slice()[width..];
            let upper_rows = &grid.as_slice()[..lower_rows.len()];
            let (mut across, mut down, mut corners) = ([0.0; BATCH], [0.0; BATCH], [0u32; BATCH]);
            let (mut upper, mut lower) = ([[0.0f32; 2]; BATCH], [[0.0f32; 2]; BATCH]);
            for y in 0..size.height {
                for (batch, pixels) in output.row_mut(y).chunks_mut(BATCH).enumerate() {
                    let start = to_grid * Point2::new((batch * BATCH) as f64, y as f64);
                    let start = start.cast::<f32>();
                    for i in 0..BATCH {
                        across[i] = start.x + i as i32 as f32 * step.x;
                        down[i] = start.y + i as i32 as f32 * step.y;
                    }
                    if let Some(Flow { right, downward }) = flow {
                        let [right, downward] =
                            [right, downward].map(|map| &map.view().row(y)[batch * BATCH..]);
                        for (i, (dx, dy)) in right.iter().zip(downward).take(BATCH).enumerate() {
                            across[i] += dx * step.x - dy * step.y;
                            down[i] += dx * step.y + dy * step.x;
                        }
                    }
                    for i in 0..BATCH {
                        let (column, row);
                        (column, across[i]) = whole_and_fraction(across[i], right_edge);
                        (row, down[i]) = whole_and_fraction(down[i], bottom_edge);
                        corners[i] = row * width as u32 + column;
                    }
                    for i in 0..BATCH {
                        let pair = corners[i] as usize..corners[i] as usize + 2;
                        upper[i].copy_from_slice(&upper_rows[pair.clone()]);
                        lower[i].copy_from_slice(&lower_rows[pair]);
                    }
                    for i in 0..pixels.len().min(BATCH) {
                        let top = upper[i][0] + across[i] * (upper[i][1] - upper[i][0]);
                        let bottom = lower[i][0] + across[i] * (lower[i][1] - lower[i][0]);
                        pixels[i] = T::from_f32(top + down[i] * (bottom - top));
                    }
                }
            }
        },
    );
    output
}
