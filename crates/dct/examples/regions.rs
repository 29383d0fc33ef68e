//! Finds the region in which two images differ, although their contrast differs everywhere.

use std::io::{Write, stdout};

use gaborface_dct::{DctNormaliser, DctParams, DctPlan, Image, MatrixView, Size};
use gaborface_tensor::simd;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let size = Size::new(128, 160);
    let weave = |x: usize, y: usize| (x * y % 101) as f32;
    let original = Image::from_fn(size, weave);
    let patched = Image::from_fn(size, |x, y| {
        if (x / 32, y / 32) == (2, 1) { (x % 7) as f32 } else { 0.3 * weave(x, y) }
    });

    let plan = DctPlan::new(DctParams::default(), size)?;
    let (mut known, mut probe) = (plan.extract(original.view())?, plan.extract(patched.view())?);
    let normaliser = DctNormaliser::fit(plan.params(), MatrixView::from_row(&known))?;
    normaliser.apply(&mut known)?;
    normaliser.apply(&mut probe)?;

    let regions = known.chunks(plan.region_len()).zip(probe.chunks(plan.region_len()));
    let cosines: Vec<f32> = regions.map(|(a, b)| simd::dot(a, b) / simd::dot(a, a)).collect();
    for row in cosines.chunks(plan.grid().width) {
        writeln!(stdout(), "{row:5.2?}")?;
    }
    Ok(())
}
