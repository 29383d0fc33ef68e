use crate::lent::Lent;
use crate::{Pixel, ShapeError, Size};

/// An image that owns its pixels.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct Image<T> {
    size: Size,
    pixels: Vec<T>,
}

impl<T: Copy> Image<T> {
    /// Takes over `pixels`, which hold the image row by row.
    pub fn new(pixels: Vec<T>, size: Size) -> Result<Self, ShapeError> {
        ShapeError::check_length(size.area(), pixels.len())?;
        Ok(Self { size, pixels })
    }

    /// An image of one value.
    pub fn filled(size: Size, value: T) -> Self {
        Self { size, pixels: vec![value; size.area()] }
    }

    /// The image whose pixel at (x, y) is `pixel(x, y)`.
    pub fn from_fn(size: Size, mut pixel: impl FnMut(usize, usize) -> T) -> Self {
        let mut pixels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            pixels.extend((0..size.width).map(|x| pixel(x, y)));
        }
        Self { size, pixels }
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Borrows the whole image.
    #[inline(always)]
    pub fn view(&self) -> ImageView<'_, T> {
        ImageView { size: self.size, stride: self.size.width, pixels: &self.pixels, lent: None }
    }

    /// All pixels, row by row.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.pixels
    }

    /// All pixels, row by row, for writing.
    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.pixels
    }

    /// Row `y`, for writing. Panics if there is no such row.
    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.pixels[y * self.size.width..][..self.size.width]
    }

    /// Gives up the pixels.
    pub fn into_vec(self) -> Vec<T> {
        self.pixels
    }
}

/// A borrowed image, whose rows may lie further apart than its width.
#[derive(Debug, Clone, Copy)]
pub struct ImageView<'a, T> {
    size: Size,
    stride: usize,
    pixels: &'a [T],
    /// Where the rows are if not in `pixels`, which is then empty.
    lent: Option<Lent<'a, T>>,
}

impl<'a, T: Copy> ImageView<'a, T> {
    /// Views `pixels`, which hold the image row by row with no padding.
    pub fn new(pixels: &'a [T], size: Size) -> Result<Self, ShapeError> {
        ShapeError::check_length(size.area(), pixels.len())?;
        Ok(Self { size, stride: size.width, pixels, lent: None })
    }

    /// Views `pixels`, in which each row starts `stride` values after the one before. The last
    /// row needs no padding.
    pub fn with_stride(pixels: &'a [T], size: Size, stride: usize) -> Result<Self, ShapeError> {
        if stride < size.width {
            return Err(ShapeError::Stride { stride, width: size.width });
        }
        if size.is_empty() {
            return Ok(Self { size, stride: 0, pixels: &[], lent: None });
        }
        let needed = stride.saturating_mul(size.height - 1).saturating_add(size.width);
        let too_short = ShapeError::Length { needed, found: pixels.len() };
        Ok(Self { size, stride, pixels: pixels.get(..needed).ok_or(too_short)?, lent: None })
    }

    /// Views `lines`, which must have this `size`.
    #[cfg(any(feature = "faer", feature = "nalgebra", feature = "ndarray"))]
    pub(crate) fn lent(lines: &'a dyn crate::lent::Lines<T>, size: Size) -> Self {
        let lent = (!size.is_empty()).then_some(Lent { lines, x: 0, y: 0 });
        Self { size, stride: 0, pixels: &[], lent }
    }

    /// The width and height.
    #[inline(always)]
    pub fn size(self) -> Size {
        self.size
    }

    /// Row `y`. Panics if there is no such row.
    #[inline(always)]
    pub fn row(self, y: usize) -> &'a [T] {
        match self.lent {
            None => &self.pixels[y * self.stride..][..self.size.width],
            Some(lent) => lent.row(y, self.size),
        }
    }

    /// The rows, from the top.
    #[inline(always)]
    pub fn rows(self) -> impl DoubleEndedIterator<Item = &'a [T]> + ExactSizeIterator + Clone {
        (0..self.size.height).map(move |y| self.row(y))
    }

    /// The pixels in row order, in as few slices as hold them, since each loop costs time to start.
    #[inline(always)]
    pub fn runs(self) -> impl Iterator<Item = &'a [T]> {
        let whole = self.as_contiguous();
        whole.into_iter().chain(self.rows().take(if whole.is_some() { 0 } else { usize::MAX }))
    }

    /// The pixel at (`x`, `y`). Panics if it lies outside.
    #[inline(always)]
    pub fn at(self, x: usize, y: usize) -> T {
        self.row(y)[x]
    }

    /// Views the region of `size` whose top left pixel is (`x`, `y`).
    pub fn crop(self, x: usize, y: usize, size: Size) -> Result<Self, ShapeError> {
        if x.saturating_add(size.width) > self.size.width
            || y.saturating_add(size.height) > self.size.height
        {
            return Err(ShapeError::Region { x, y, region: size, image: self.size });
        }
        if let Some(lent) = self.lent.filter(|_| !size.is_empty()) {
            let lent = Some(Lent { x: lent.x + x, y: lent.y + y, ..lent });
            return Ok(Self { size, lent, ..self });
        }
        let from_corner = self.pixels.get(y * self.stride + x..).unwrap_or_default();
        Self::with_stride(from_corner, size, self.stride.max(size.width))
    }

    /// A new image with `convert` applied to each pixel.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Image<U> {
        let mut pixels = Vec::with_capacity(self.size.area());
        for row in self.rows() {
            pixels.extend(row.iter().map(|&pixel| convert(pixel)));
        }
        Image { size: self.size, pixels }
    }

    /// A copy that owns its pixels.
    pub fn to_image(self) -> Image<T> {
        self.map(|pixel| pixel)
    }

    /// A copy with left and right exchanged.
    pub fn mirrored(self) -> Image<T> {
        let mut image = self.to_image();
        (0..self.size.height).for_each(|y| image.row_mut(y).reverse());
        image
    }

    /// The values in row order, if there is no padding between the rows.
    pub fn as_contiguous(self) -> Option<&'a [T]> {
        (self.pixels.len() == self.size.area()).then_some(self.pixels)
    }

    /// The values from the first pixel to the last, and the distance between rows. A strided view
    /// of another library's array has none, since that library lends only one row at a time.
    #[inline(always)]
    pub fn raw_parts(self) -> Option<(&'a [T], usize)> {
        self.lent.is_none().then_some((self.pixels, self.stride))
    }
}

impl<T: Pixel> ImageView<'_, T> {
    /// Whether no pixel is NaN or infinite.
    #[inline(always)]
    pub fn is_finite(self) -> bool {
        // No early exit, so that the loop vectorises.
        let mut all = true;
        for run in self.runs() {
            all = run.iter().fold(all, |all, pixel| all & pixel.is_finite());
        }
        all
    }

    /// A copy in floats, with the edge pixels repeated `margin` times on every side. Panics if the
    /// image is empty.
    #[inline(always)]
    pub fn padded(self, margin: usize) -> Image<f32> {
        let Size { width, height } = self.size;
        let mut out = Image::filled(Size::new(width + 2 * margin, height + 2 * margin), 0.0);
        for y in 0..height + 2 * margin {
            let (source, row) =
                (self.row(y.saturating_sub(margin).min(height - 1)), out.row_mut(y));
            row[..margin].fill(source[0].to_f32());
            row[margin + width..].fill(source[width - 1].to_f32());
            for (out, pixel) in row[margin..].iter_mut().zip(source) {
                *out = pixel.to_f32();
            }
        }
        out
    }

    /// Whether all pixels are equal.
    pub fn is_flat(self) -> bool {
        let Some(&first) = self.runs().flatten().next() else { return true };
        self.rows().flatten().all(|&pixel| pixel == first)
    }
}

impl<'a, T: Copy> From<&'a Image<T>> for ImageView<'a, T> {
    fn from(image: &'a Image<T>) -> Self {
        image.view()
    }
}
