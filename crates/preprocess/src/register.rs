use gaborface_tensor::simd::{self, vectorised};
use gaborface_tensor::{ImageView, Point};

use crate::PreprocessError;
use crate::error::{check_finite, check_size};

/// The whole number of pixels, at most `reach` each way, by which the content of `moved` lies
/// right of and below that of `fixed`: the peak of their cross-correlation.
///
/// Both should be band-passed, as [`LightingPlan`](crate::LightingPlan) leaves them.
///
/// ```
/// use gaborface_preprocess::{Image, Point, Size, displacement};
///
/// let dot_at = |at| Image::from_fn(Size::new(12, 12), |x, y| f32::from((x, y) == at));
/// let found = displacement(dot_at((5, 6)).view(), dot_at((7, 5)).view(), 3)?;
/// assert_eq!(found, Point::new(2.0, -1.0));
/// # Ok::<(), gaborface_preprocess::PreprocessError>(())
/// ```
pub fn displacement(
    fixed: ImageView<'_, f32>,
    moved: ImageView<'_, f32>,
    reach: usize,
) -> Result<Point, PreprocessError> {
    let (size, span) = (fixed.size(), reach.saturating_mul(2));
    if moved.size() != size {
        return Err(PreprocessError::WrongSize { expected: size, found: moved.size() });
    }
    check_size(size, span.saturating_add(1))?;
    check_finite(fixed).and(check_finite(moved))?;
    let correlation = |(x, y): (usize, usize)| {
        vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                let mut sum = 0.0;
                for row in 0..size.height - span {
                    let middle = &fixed.row(reach + row)[reach..size.width - reach];
                    sum += simd::dot(middle, &moved.row(y + row)[x..]);
                }
                sum
            },
        )
    };
    let mut best = ((reach, reach), correlation((reach, reach)));
    for corner in (0..=span).flat_map(|y| (0..=span).map(move |x| (x, y))) {
        let found = correlation(corner);
        if found > best.1 {
            best = (corner, found);
        }
    }
    let ((x, y), _) = best;
    Ok(Point::new(x as f32 - reach as f32, y as f32 - reach as f32))
}
