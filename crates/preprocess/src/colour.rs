//! Colour at a low resolution, which is all that it needs: chroma changes slowly over a face.

use gaborface_tensor::{Image, ImageView, Pixel, Point, Size};

use crate::PreprocessError;
use crate::error::check_size;

/// The most samples along a side of one output pixel.
const MOST_SAMPLES: usize = 4;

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
    Ok(Image::from_fn(size, |x, y| {
        let mut sums = [0.0; 3];
        for (column, row) in (0..samples * samples).map(|i| (i % samples, i / samples)) {
            let place = source(Point::new(x as f32 + offset(column), y as f32 + offset(row)));
            sums.iter_mut().zip(bilinear(image, place)).for_each(|(sum, value)| *sum += value);
        }
        sums.map(|sum| u8::from_f32(sum / (samples * samples) as f32))
    }))
}

fn bilinear(image: ImageView<'_, [u8; 3]>, Point { x, y }: Point) -> [f32; 3] {
    let neighbours = |position: f32, length: usize| {
        let position = position.max(0.0).min((length - 1) as f32);
        let first = position as usize;
        (first, (first + 1).min(length - 1), position - first as f32)
    };
    let (left, right, across) = neighbours(x, image.size().width);
    let (top, bottom, down) = neighbours(y, image.size().height);
    let blend = |a: f32, b: f32, share: f32| a + share * (b - a);
    let (top, bottom) = (image.row(top), image.row(bottom));
    std::array::from_fn(|channel| {
        let along =
            |row: &[[u8; 3]]| blend(row[left][channel].into(), row[right][channel].into(), across);
        blend(along(top), along(bottom), down)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
