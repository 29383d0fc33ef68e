//! Finds the direction of the ripples in each part of an image of rings.

use std::io::{Write, stdout};

use gaborface_gabor::{Image, PoolPlan, Pooling, Size, Wavelet};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let size = Size::new(128, 128);
    let rings = Image::from_fn(size, |x, y| (0.8 * (x as f32 - 63.5).hypot(y as f32 - 63.5)).sin());

    let wavelet = Wavelet::default().with_scales(1).with_orientations(4).with_max_frequency(0.8);
    let plan = PoolPlan::new(wavelet, size, Pooling::default())?;
    let means = plan.extract(rings.view())?;

    let grid = plan.grid();
    let strokes = Image::from_fn(grid, |column, row| {
        let mean = |filter: usize| means[filter * grid.area() + row * grid.width + column];
        let strongest = (0..4).max_by(|&a, &b| mean(a).total_cmp(&mean(b)));
        ["| ", "/ ", "- ", "\\ "][strongest.unwrap_or_default()]
    });
    for row in strokes.view().rows() {
        writeln!(stdout(), "{}", row.concat())?;
    }
    Ok(())
}
