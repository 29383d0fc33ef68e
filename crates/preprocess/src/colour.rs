//! Colour at a low resolution, which is all that it needs: chroma changes slowly over a face.

use gaborface_tensor::simd::{self, vectorised, whole_and_fraction};
use gaborface_tensor::{Image, ImageView, Pixel, Point, Size};

use crate::PreprocessError;
use crate::error::check_size;

/// The most samples along a side of one output pixel.
const MOST_SAMPLES: usize = 4;

/// Samples that are interpolated together.
const BATCH: usize = 16;

/// A colour image of `size` that shows a part of `image`.
///
/// `source` gives the place in `image` of any point of the output. Each output pixel is the mean of
/// up to 4×4 bilinear samples, spread over its area. Edges are repeated.
pub fn sample_colour(
    image: ImageView<'_, [u8; 3]>,
    size: Size,
    source: impl Fn(Point) -> Point,
) -> Result<Image<[u8; 3]>, PreprocessError> {
    check_size(image.size(), 1)?;
    check_size(size, 1)?;
    let step = source(Point::new(0.0, 0.0)).distance(source(Point::new(1.0, 0.0)));
    // A bilinear sample spans two pixels.
    let samples = ((step / 1.5).ceil() as usize).clamp(1, MOST_SAMPLES);
    let offset = |index: usize| (index as f32 + 0.5) / samples as f32 - 0.5;
    let mut output = Image::filled(size, [0; 3]);
    vectorised(
        simd::arch(),
        #[inline(always)]
        || {
            let (mut across, mut down) = ([0.0; BATCH], [0.0; BATCH]);
            for y in 0..size.height {
                for (batch, pixels) in output.row_mut(y).chunks_mut(BATCH).enumerate() {
                    let mut sums = [[0.0; BATCH]; 3];
                    for (column, row) in (0..samples * samples).map(|i| (i % samples, i / samples))
                    {
                        let (right, y) = (offset(column), y as f32 + offset(row));
                        for i in 0..pixels.len().min(BATCH) {
                            let x = (batch * BATCH + i) as i32 as f32 + right;
                            Point { x: across[i], y: down[i] } = source(Point::new(x, y));
                        }
                        add_bilinear(image, across, down, &mut sums);
                    }
                    let mut means = [[0; BATCH]; 3];
                    for (mean, sum) in means.as_flattened_mut().iter_mut().zip(sums.as_flattened())
                    {
                        *mean = u8::from_f32(sum / (samples * samples) as f32);
                    }
                    for (i, pixel) in pixels.iter_mut().enumerate() {
                        *pixel = [means[0][i], means[1][i], means[2][i]];
                    }
                }
            }
        },
    );
    Ok(output)
}

/// Adds a sample at each place to the sums of each channel. Only the fetch is scalar.
#[inline(always)]
fn add_bilinear(
    image: ImageView<'_, [u8; 3]>,
    mut across: [f32; BATCH],
    mut down: [f32; BATCH],
    sums: &mut [[f32; BATCH]; 3],
) {
    let (right_edge, bottom_edge) = (image.size().width - 1, image.size().height - 1);
    let (mut columns, mut rows, mut corners) = ([0; BATCH], [0; BATCH], [[0; BATCH]; 4]);
    for i in 0..BATCH {
        (columns[i], across[i]) = whole_and_fraction(across[i], right_edge as f32);
        (rows[i], down[i]) = whole_and_fraction(down[i], bottom_edge as f32);
    }
    let packed = |[red, green, blue]: [u8; 3]| i32::from_le_bytes([red, green, blue, 0]);
    for i in 0..BATCH {
        let (left, top) = ((columns[i] as usize).min(right_edge), rows[i] as usize);
        let (right, bottom) = ((left + 1).min(right_edge), (top + 1).min(bottom_edge));
        let (top, bottom) = (image.row(top), image.row(bottom));
        (corners[0][i], corners[1][i]) = (packed(top[left]), packed(top[right]));
        (corners[2][i], corners[3][i]) = (packed(bottom[left]), packed(bottom[right]));
    }
    let blend = |a: f32, b: f32, share: f32| a + share * (b - a);
    for (channel, sums) in sums.iter_mut().enumerate() {
        for i in 0..BATCH {
            let level = |corner: usize| ((corners[corner][i] >> (8 * channel)) & 0xFF) as f32;
            let (top, bottom) =
                (blend(level(0), level(1), across[i]), blend(level(2), level(3), across[i]));
            sums[i] += blend(top, bottom, down[i]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reference implementation: every pixel, weighed by a tent about the place.
    fn bilinear(image: ImageView<'_, [u8; 3]>, place: Point, channel: usize) -> f32 {
        let Size { width, height } = image.size();
        let tent = |at: f32, pixel: usize, side: usize| {
            (1.0 - (at.clamp(0.0, side as f32 - 1.0) - pixel as f32).abs()).max(0.0)
        };
        let term = |(x, y)| {
            tent(place.x, x, width) * tent(place.y, y, height) * f32::from(image.at(x, y)[channel])
        };
        (0..width * height).map(|i| (i % width, i / width)).map(term).sum()
    }

    #[test]
    fn single_samples_match_the_reference_inside_and_outside() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in [Size::new(1, 1), Size::new(13, 9)] {
            let image = Image::from_fn(size, |_, _| [(); 3].map(|()| random.u8(..)));
            let turned =
                |Point { x, y }| Point::new(0.8 * x - 0.3 * y - 1.0, 0.3 * x + 0.8 * y - 2.0);
            let found = sample_colour(image.view(), Size::new(21, 11), turned).unwrap();
            for (i, &level) in found.as_slice().as_flattened().iter().enumerate() {
                let place = turned(Point::new((i / 3 % 21) as f32, (i / 3 / 21) as f32));
                assert!((f32::from(level) - bilinear(image.view(), place, i % 3)).abs() < 0.501);
            }
        }
    }

    #[test]
    fn each_pixel_is_the_mean_of_its_area() {
        let image = Image::from_fn(Size::new(16, 8), |x, y| {
            [8 * x as u8, 8 * y as u8, 100 * ((x + y) % 2) as u8]
        });
        let enlarged = |Point { x, y }| Point::new(4.0 * x + 1.5, 4.0 * y + 1.5);
        let small = sample_colour(image.view(), Size::new(4, 2), enlarged).unwrap();
        let [red, green, blue] = small.view().at(2, 1);
        assert_eq!([red, green], [76, 44]);
        assert!(blue.abs_diff(50) < 5, "the chequer is averaged away");
    }
}
