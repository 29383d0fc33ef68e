//! Stretching a whole image to another size.

use gaborface_tensor::simd::vectorised;
use gaborface_tensor::simd::{self, Arch};
use gaborface_tensor::{Image, ImageView, Pixel, Size};

use crate::PreprocessError;
use crate::axis::Axis;
use crate::error::{check_finite, check_size};
use crate::resample::resample;

/// Stretches the whole of `image` to `size`. Along an axis that shrinks, each pixel is the mean of
/// the area that it covers; along one that grows, pixels are interpolated linearly.
///
/// ```
/// use gaborface_preprocess::{ImageView, Size};
///
/// let image = ImageView::new(&[10u8, 30, 50, 70], Size::new(4, 1))?;
/// assert_eq!(gaborface_preprocess::resize(image, Size::new(2, 1))?.as_slice(), [20, 60]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn resize<T: Pixel>(image: ImageView<'_, T>, size: Size) -> Result<Image<T>, PreprocessError> {
    resize_on(simd::arch(), image, size)
}

pub(crate) fn resize_on<T: Pixel>(
    arch: Arch,
    image: ImageView<'_, T>,
    size: Size,
) -> Result<Image<T>, PreprocessError> {
    let source = image.size();
    check_size(source, 1)?;
    check_size(size, 1)?;
    let resized = if source == size {
        image.to_image()
    } else if source == Size::new(2 * size.width, 2 * size.height) {
        halve(arch, image, size)
    } else {
        resample(arch, image, &axis(source.width, size.width), &axis(source.height, size.height))
    };
    // Every pixel reaches the output, so the smaller image will do.
    check_finite(if source.area() < size.area() { image } else { resized.view() })?;
    Ok(resized)
}

/// The step of an image pyramid, which needs no table of weights.
fn halve<T: Pixel>(arch: Arch, image: ImageView<'_, T>, size: Size) -> Image<T> {
    let mut output = Image::filled(size, T::default());
    vectorised(
        arch,
        #[inline(always)]
        || {
            for y in 0..size.height {
                let (upper, lower) =
                    (image.row(2 * y).as_chunks().0, image.row(2 * y + 1).as_chunks().0);
                for ((pixel, [a, b]), [c, d]) in output.row_mut(y).iter_mut().zip(upper).zip(lower)
                {
                    *pixel =
                        T::from_f32(0.25 * (a.to_f32() + b.to_f32() + c.to_f32() + d.to_f32()));
                }
            }
        },
    );
    output
}

fn axis(inputs: usize, outputs: usize) -> Axis {
    if inputs <= outputs {
        return Axis::linear(inputs, outputs);
    }
    // The weight is the overlap of a pixel with a box one step wide.
    let step = inputs as f64 / outputs as f64;
    let reach = (step + 1.0) / 2.0;
    let centre = |output: usize| (output as f64 + 0.5) * step - 0.5;
    Axis::new(inputs, outputs, centre, reach, |distance| (reach - distance).min(1.0))
}
