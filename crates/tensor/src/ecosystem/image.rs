use std::ops::Deref;

use image::{GenericImageView, ImageBuffer, Luma, Primitive, Rgb, SubImage};

use crate::{Image, ImageView, ShapeError, Size};

fn size_of(image: &impl GenericImageView) -> Size {
    Size::new(image.width() as usize, image.height() as usize)
}

impl<'a, T: Primitive, C: Deref<Target = [T]>> From<&'a ImageBuffer<Luma<T>, C>>
    for ImageView<'a, T>
{
    fn from(image: &'a ImageBuffer<Luma<T>, C>) -> Self {
        let size = size_of(image);
        Self::with_stride(image.as_raw(), size, size.width).expect("an image fills its size")
    }
}

impl<'a, C: Deref<Target = [u8]>> From<&'a ImageBuffer<Rgb<u8>, C>> for ImageView<'a, [u8; 3]> {
    fn from(image: &'a ImageBuffer<Rgb<u8>, C>) -> Self {
        let (pixels, size) = (image.as_raw().as_chunks().0, size_of(image));
        Self::with_stride(pixels, size, size.width).expect("an image fills its size")
    }
}

/// Views a region of a grey or an RGB image.
impl<'a, T: Copy, I: GenericImageView> TryFrom<&'a SubImage<&I>> for ImageView<'a, T>
where
    Self: From<&'a I>,
{
    type Error = ShapeError;

    fn try_from(region: &'a SubImage<&I>) -> Result<Self, ShapeError> {
        let (x, y) = region.offsets();
        Self::from(region.inner()).crop(x as usize, y as usize, size_of(&**region))
    }
}

impl<T: Primitive> From<ImageBuffer<Luma<T>, Vec<T>>> for Image<T> {
    fn from(image: ImageBuffer<Luma<T>, Vec<T>>) -> Self {
        let (size, mut pixels) = (size_of(&image), image.into_raw());
        pixels.truncate(size.area());
        Self::new(pixels, size).expect("an image fills its size")
    }
}

impl<T: Primitive> TryFrom<Image<T>> for ImageBuffer<Luma<T>, Vec<T>> {
    type Error = ShapeError;

    fn try_from(image: Image<T>) -> Result<Self, ShapeError> {
        let size = image.size();
        let sides = u32::try_from(size.width).ok().zip(u32::try_from(size.height).ok());
        let buffer = sides.and_then(|(x, y)| Self::from_raw(x, y, image.into_vec()));
        buffer.ok_or(ShapeError::TooLarge(size))
    }
}
