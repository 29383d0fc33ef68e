//! A band of rows, copied to floats with its border filled in. Every neighbour is then at a fixed
//! distance in that buffer, and a run of pixels is compared with no test for borders.

use std::ops::Range;

use gaborface_tensor::{Border, ImageView, Pixel, Size};

use crate::LbpError;

/// Pixels whose codes stay in registers together.
pub(crate) const LANES: usize = 64;

/// Floats in a cache line.
const LINE: usize = 16;

/// The layout of the bands of images of one size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Band {
    pub size: Size,
    pub margin: usize,
    pub stride: usize,
    /// Where the band's first pixel lies.
    pub centre: usize,
    rows: usize,
    border: Border,
}

impl Band {
    pub fn new(size: Size, margin: usize, border: Border) -> Self {
        // Rows start on cache lines, since loads that straddle two cost double.
        let stride = (size.width + 2 * margin).next_multiple_of(LINE);
        let centre = margin * stride + margin.next_multiple_of(LINE);
        Self { size, margin, stride, centre, rows: (8 * margin).max(16).min(size.height), border }
    }

    /// The most rows in a band, with both margins.
    pub fn lines(&self) -> usize {
        self.rows + 2 * self.margin
    }

    /// The floats in a band, with room to align it and for the last lanes to overshoot.
    pub fn len(&self) -> usize {
        LINE + self.centre + (self.rows + self.margin) * self.stride + LANES
    }

    /// `buffer` from its first cache line on.
    pub fn aligned<Level>(buffer: &mut [Level]) -> &mut [Level] {
        let to_line_start = buffer.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        &mut buffer[to_line_start..]
    }

    /// The rows of each band.
    pub fn each(self) -> impl Iterator<Item = Range<usize>> {
        let height = self.size.height;
        (0..height).step_by(self.rows).map(move |top| top..height.min(top + self.rows))
    }

    /// Copies `rows` of `image`, and the margin around them, to `band`.
    #[inline(always)]
    pub fn load<T: Pixel, Level: Copy + Default>(
        &self,
        image: ImageView<'_, T>,
        rows: Range<usize>,
        band: &mut [Level],
        convert: impl Fn(T) -> Level,
    ) -> Result<(), LbpError> {
        let (Size { width, height }, margin) = (self.size, self.margin);
        let first = self.centre - margin * self.stride - margin;
        let lines = band[first..].chunks_exact_mut(self.stride).take(rows.len() + 2 * margin);
        let mut finite = true;
        for (y, values) in (rows.start as isize - margin as isize..).zip(lines) {
            let Some(y) = self.border.source(y, height) else {
                values.fill(Level::default());
                continue;
            };
            for (value, &pixel) in values[margin..].iter_mut().zip(image.row(y)) {
                *value = convert(pixel);
                finite &= pixel.is_finite();
            }
            self.border.fill_margins(&mut values[..width + 2 * margin], margin);
        }
        if finite { Ok(()) } else { Err(LbpError::NonFinite) }
    }

    /// Where the pixel at the step (`x`, `y`) from the band's first pixel lies.
    #[inline(always)]
    pub fn index(&self, x: isize, y: isize) -> usize {
        self.centre.wrapping_add_signed(y * self.stride as isize + x)
    }
}
