use std::ops::AddAssign;

use gaborface_tensor::{Image, ImageView, Pixel, ShapeError, Size};

/// A borrowed, upright photo with eight bits for each value, in colour or grey.
#[derive(Debug, Clone, Copy)]
pub struct Photo<'a> {
    /// Each row holds the channels of each pixel in turn.
    pub(crate) bytes: ImageView<'a, u8>,
    pub(crate) channels: usize,
}

impl<'a> Photo<'a> {
    /// A grey photo.
    pub fn grey(image: ImageView<'a, u8>) -> Self {
        Self { bytes: image, channels: 1 }
    }

    /// A colour photo, stored row by row as red, green, blue, red, …
    pub fn rgb(bytes: &'a [u8], size: Size) -> Result<Self, ShapeError> {
        Ok(Self { bytes: ImageView::new(bytes, Self::in_bytes(size, 3))?, channels: 3 })
    }

    /// A colour photo in which each row starts `stride` bytes after the one before.
    pub fn rgb_with_stride(bytes: &'a [u8], size: Size, stride: usize) -> Result<Self, ShapeError> {
        let bytes = ImageView::with_stride(bytes, Self::in_bytes(size, 3), stride)?;
        Ok(Self { bytes, channels: 3 })
    }

    /// The width and height, in pixels.
    pub fn size(self) -> Size {
        Size::new(self.bytes.size().width / self.channels, self.bytes.size().height)
    }

    fn in_bytes(size: Size, channels: usize) -> Size {
        Size::new(size.width.saturating_mul(channels), size.height)
    }

    /// A region, which must lie inside.
    pub(crate) fn crop(self, x: usize, y: usize, size: Size) -> Self {
        let bytes = self.bytes.crop(x * self.channels, y, Self::in_bytes(size, self.channels));
        Self { bytes: bytes.expect("the region lies inside the photo"), ..self }
    }

    /// The means of blocks of `factor` × `factor` pixels, laid out like `bytes`. Blocks at the
    /// right and bottom edges may be smaller.
    pub(crate) fn shrink(self, factor: usize) -> Image<u8> {
        // Sums of whole bytes vectorise well on any processor; 16 bits hold up to 257 of them.
        match (self.channels, factor <= 257) {
            (1, true) => self.block_means::<1, u16>(factor),
            (1, false) => self.block_means::<1, f32>(factor),
            (_, true) => self.block_means::<3, u16>(factor),
            (_, false) => self.block_means::<3, f32>(factor),
        }
    }

    fn block_means<const CHANNELS: usize, Sum>(self, factor: usize) -> Image<u8>
    where
        Sum: Copy + From<u8> + Into<f32> + AddAssign,
    {
        let Size { width, height } = self.size();
        let size = Size::new(width.div_ceil(factor), height.div_ceil(factor));
        let mut means = Image::filled(Self::in_bytes(size, CHANNELS), 0);
        let mut columns = vec![Sum::from(0); width * CHANNELS];
        for y in 0..size.height {
            let rows = y * factor..height.min((y + 1) * factor);
            columns.fill(Sum::from(0));
            for row in rows.clone() {
                for (sum, &value) in columns.iter_mut().zip(self.bytes.row(row)) {
                    *sum += Sum::from(value);
                }
            }
            let blocks = columns.as_chunks::<CHANNELS>().0.chunks(factor);
            for (mean, block) in
                means.row_mut(y).as_chunks_mut::<CHANNELS>().0.iter_mut().zip(blocks)
            {
                let share = ((block.len() * rows.len()) as f32).recip();
                let mut sums = [0.0; CHANNELS];
                for column in block {
                    (0..CHANNELS).for_each(|channel| sums[channel] += column[channel].into());
                }
                (0..CHANNELS)
                    .for_each(|channel| mean[channel] = u8::from_f32(sums[channel] * share));
            }
        }
        means
    }
}

impl<'a> From<&'a Image<u8>> for Photo<'a> {
    fn from(image: &'a Image<u8>) -> Self {
        Self::grey(image.view())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_gives_block_means() {
        let mut rng = fastrand::Rng::with_seed(1);
        let bytes = Image::from_fn(Size::new(3 * 37, 23), |_, _| rng.u8(..));
        let colour = Photo::rgb(bytes.as_slice(), Size::new(37, 23)).unwrap();
        for (photo, factor) in [(colour, 2), (colour, 5), (colour, 300), (Photo::from(&bytes), 3)] {
            let (small, channels) = (photo.shrink(factor), photo.channels);
            let expected = Image::from_fn(small.size(), |at, y| {
                let in_block = |index: &usize| index / channels / factor == at / channels;
                let row = |row: &[u8]| -> Vec<f32> {
                    let indices = (at % channels..row.len()).step_by(channels).filter(in_block);
                    indices.map(|index| f32::from(row[index])).collect()
                };
                let block: Vec<_> =
                    bytes.view().rows().skip(y * factor).take(factor).flat_map(row).collect();
                block.iter().sum::<f32>() / block.len() as f32
            });
            let mut pairs = small.as_slice().iter().zip(expected.as_slice());
            assert!(pairs.all(|(&found, expected)| (f32::from(found) - expected).abs() < 0.501));
        }
    }

    #[test]
    fn a_buffer_of_the_wrong_length_is_refused() {
        assert!(Photo::rgb(&[0; 4], Size::new(2, 2)).is_err());
        assert!(Photo::rgb(&[0; 4], Size::new(usize::MAX, 2)).is_err());
        let padded = Photo::rgb_with_stride(&[0; 14], Size::new(2, 2), 8);
        assert_eq!(padded.unwrap().size(), Size::new(2, 2));
    }
}
