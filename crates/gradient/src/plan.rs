use std::f64::consts::TAU;

use gaborface_tensor::{ImageView, MatrixView, Pixel, Size, simd};

use crate::{GradientError, derivatives};

/// Which derivative to take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Order {
    /// The first.
    Edges,
    /// The second.
    Lines,
}

/// Settings of the oriented derivatives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct GradientParams {
    /// Edges or lines.
    pub order: Order,
    /// The number of maps: even, from 4 to 64.
    pub channels: usize,
    /// The side of a cell, in pixels.
    pub cell: usize,
}

gaborface_tensor::setters!(GradientParams {
    with_order(order: Order),
    with_channels(channels: usize),
    with_cell(cell: usize),
});

impl GradientParams {
    /// Derivatives of this `order`, in `channels` maps with cells of side `cell`.
    pub const fn new(order: Order, channels: usize, cell: usize) -> Self {
        Self { order, channels, cell }
    }
}

/// [`GradientParams`] made ready for images of one size. Threads can share it.
#[derive(Debug, Clone)]
pub struct GradientPlan {
    params: GradientParams,
    size: Size,
    /// Each channel is the positive part of this combination of three rows of derivatives.
    weights: Vec<[f32; 3]>,
}

impl GradientPlan {
    /// Checks `params` for images of `size`.
    pub fn new(params: GradientParams, size: Size) -> Result<Self, GradientError> {
        let GradientParams { order, channels, cell } = params;
        if !(4..=64).contains(&channels) || !channels.is_multiple_of(2) {
            return Err(GradientError::Channels(channels));
        }
        if cell == 0 || cell > size.width.min(size.height) {
            return Err(GradientError::Cell { cell, size });
        }
        let step = TAU / channels as f64;
        let weights = |channel: usize| {
            let (sin, cos) = (step * channel as f64).sin_cos();
            let (weights, scale) = match order {
                Order::Edges => ([cos, sin, -step.cos()], (1.0 - step.cos()).recip()),
                Order::Lines => {
                    let sign = if channel < channels / 2 { 1.0 } else { -1.0 };
                    ([cos * cos, sin * sin, 2.0 * sin * cos], sign)
                }
            };
            weights.map(|weight| (weight * scale / (cell * cell) as f64) as f32)
        };
        Ok(Self { params, size, weights: (0..channels).map(weights).collect() })
    }

    /// The cells across and down.
    pub fn grid(&self) -> Size {
        Size::new(self.size.width / self.params.cell, self.size.height / self.params.cell)
    }

    /// For each channel, the channel that takes its place when the image is mirrored.
    pub fn mirror_channels(&self) -> Vec<usize> {
        let (all, half) = (self.params.channels, self.params.channels / 2);
        let partner = |channel| match self.params.order {
            Order::Edges => (all + half - channel) % all,
            Order::Lines => channel / half * half + (all - channel) % half,
        };
        (0..all).map(partner).collect()
    }

    /// The mean response of each channel in each cell.
    pub fn extract<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, GradientError> {
        self.extract_on(simd::arch(), image)
    }

    fn extract_on<T: Pixel>(
        &self,
        arch: simd::Arch,
        image: ImageView<'_, T>,
    ) -> Result<Vec<f32>, GradientError> {
        if image.size() != self.size {
            return Err(GradientError::Size { expected: self.size, found: image.size() });
        }
        let mut maps = vec![0.0; self.params.channels * self.grid().area()];
        let finite = simd::vectorised(
            arch,
            #[inline(always)]
            || {
                let padded = match self.params.order {
                    Order::Edges => image.padded(1),
                    Order::Lines => derivatives::blurred(image.padded(3).view()),
                };
                self.pool(padded.view(), &mut maps);
                padded.view().is_finite()
            },
        );
        let finite = finite && MatrixView::from_row(&maps).is_finite();
        if finite { Ok(maps) } else { Err(GradientError::NotFinite) }
    }

    /// Sums each column over a row of cells first, so that the inner loop runs along image rows.
    #[inline(always)]
    fn pool(&self, padded: ImageView<'_, f32>, maps: &mut [f32]) {
        let (cell, grid) = (self.params.cell, self.grid());
        let width = grid.width * cell;
        let mut parts: [Vec<f32>; 3] = std::array::from_fn(|_| vec![0.0; width]);
        let mut columns = vec![0.0; self.weights.len() * width];
        for cell_row in 0..grid.height {
            columns.fill(0.0);
            for y in cell_row * cell..(cell_row + 1) * cell {
                let rows = [padded.row(y), padded.row(y + 1), padded.row(y + 2)];
                match self.params.order {
                    Order::Edges => derivatives::first(rows, &mut parts),
                    Order::Lines => derivatives::second(rows, &mut parts),
                }
                let [a, b, c] = [&parts[0][..width], &parts[1][..width], &parts[2][..width]];
                for (sums, &[wa, wb, wc]) in columns.chunks_exact_mut(width).zip(&self.weights) {
                    for x in 0..width {
                        let response = wa * a[x] + wb * b[x] + wc * c[x];
                        sums[x] += if response < 0.0 { 0.0 } else { response };
                    }
                }
            }
            for (map, sums) in maps.chunks_exact_mut(grid.area()).zip(columns.chunks_exact(width)) {
                let cells = &mut map[cell_row * grid.width..][..grid.width];
                // With the count known, the loop becomes vector shuffles.
                match cell {
                    4 => add_runs(sums, 4, cells),
                    _ => add_runs(sums, cell, cells),
                }
            }
        }
    }
}

#[inline(always)]
fn add_runs(values: &[f32], run: usize, sums: &mut [f32]) {
    for (sum, values) in sums.iter_mut().zip(values.chunks_exact(run)) {
        *sum = values.iter().sum();
    }
}

#[cfg(test)]
mod tests {
    use gaborface_tensor::Image;

    use super::*;

    fn noise(size: Size) -> Image<u8> {
        let mut random = fastrand::Rng::with_seed(size.area() as u64);
        Image::from_fn(size, |_, _| random.u8(..))
    }

    /// The formulae of the crate's first page, a pixel at a time.
    fn response(image: &Image<u8>, params: GradientParams, channel: usize, x: i32, y: i32) -> f64 {
        let Size { width, height } = image.size();
        let inside = |at: i32, side: usize| at.clamp(0, side as i32 - 1) as usize;
        let at = |dx, dy| f64::from(image.view().at(inside(x + dx, width), inside(y + dy, height)));
        let step = TAU / params.channels as f64;
        let (sin, cos) = (step * channel as f64).sin_cos();
        if params.order == Order::Edges {
            let (gx, gy) = ((at(1, 0) - at(-1, 0)) / 2.0, (at(0, 1) - at(0, -1)) / 2.0);
            return (gx * cos + gy * sin - gx.hypot(gy) * step.cos()).max(0.0) / (1.0 - step.cos());
        }
        let taps = [(-2, 1.0), (-1, 4.0), (0, 6.0), (1, 4.0), (2, 1.0)];
        let smooth = |dx: i32, dy: i32| -> f64 {
            let row = |(j, v): (i32, f64)| taps.map(|(i, u)| u * v * at(dx + i, dy + j) / 256.0);
            taps.into_iter().flat_map(row).sum()
        };
        let dxx = smooth(1, 0) + smooth(-1, 0) - 2.0 * smooth(0, 0);
        let dyy = smooth(0, 1) + smooth(0, -1) - 2.0 * smooth(0, 0);
        let dxy = (smooth(1, 1) + smooth(-1, -1) - smooth(1, -1) - smooth(-1, 1)) / 4.0;
        let along = dxx * cos * cos + dyy * sin * sin + 2.0 * dxy * sin * cos;
        if channel < params.channels / 2 { along.max(0.0) } else { (-along).max(0.0) }
    }

    #[test]
    fn every_instruction_set_matches_the_formulae() {
        let cases = [(Size::new(1, 1), 1, 4), (Size::new(37, 11), 3, 6), (Size::new(20, 9), 4, 16)];
        for ((size, cell, channels), order) in
            cases.into_iter().flat_map(|case| [(case, Order::Edges), (case, Order::Lines)])
        {
            let (image, params) = (noise(size), GradientParams { order, channels, cell });
            let plan = GradientPlan::new(params, size).unwrap();
            let (grid, maps) = (plan.grid(), plan.extract(image.view()).unwrap());
            for (index, &found) in maps.iter().enumerate() {
                let (left, top) =
                    (index % grid.width * cell, index % grid.area() / grid.width * cell);
                let pixel = |i| ((left + i % cell) as i32, (top + i / cell) as i32);
                let each = (0..cell * cell)
                    .map(pixel)
                    .map(|(x, y)| response(&image, params, index / grid.area(), x, y));
                assert!((f64::from(found) - each.sum::<f64>() / (cell * cell) as f64).abs() < 1e-3);
            }
            for (name, arch) in simd::available() {
                assert_eq!(plan.extract_on(arch, image.view()).unwrap(), maps, "{name}");
            }
        }
    }

    #[test]
    fn a_mirrored_image_exchanges_channels() {
        let image = noise(Size::new(8, 8));
        for order in [Order::Edges, Order::Lines] {
            let plan =
                GradientPlan::new(GradientParams { order, channels: 12, cell: 8 }, image.size())
                    .unwrap();
            let plain = plan.extract(image.view()).unwrap();
            let mirrored = plan.extract(image.view().mirrored().view()).unwrap();
            for (found, partner) in mirrored.iter().zip(plan.mirror_channels()) {
                assert!((found - plain[partner]).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn bad_input_is_a_typed_error() {
        let (size, params) =
            (Size::new(8, 8), GradientParams { order: Order::Edges, channels: 8, cell: 4 });
        let plan = |params, size| GradientPlan::new(params, size);
        assert!(matches!(plan(params, Size::new(0, 9)), Err(GradientError::Cell { .. })));
        assert_eq!(
            plan(GradientParams { channels: 7, ..params }, size).unwrap_err(),
            GradientError::Channels(7)
        );
        let plan = plan(params, size).unwrap();
        assert!(matches!(
            plan.extract(noise(Size::new(4, 16)).view()),
            Err(GradientError::Size { .. })
        ));
        assert_eq!(
            plan.extract(Image::filled(size, f32::NAN).view()),
            Err(GradientError::NotFinite)
        );
    }
}
