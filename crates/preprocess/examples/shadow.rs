//! Aligns a pattern lit evenly and from one side, and shows how normalising brings them together.

use std::io::{Write, stdout};

use gaborface_preprocess::{
    Eyes, Geometry, Image, LightingParams, LightingPlan, Point, Size, align,
};
use gaborface_tensor::simd;

fn correlation(a: &Image<f32>, b: &Image<f32>) -> f32 {
    let [mut a, mut b] = [a, b].map(|image| image.as_slice().to_vec());
    simd::standardise(&mut a);
    simd::standardise(&mut b);
    simd::dot(&a, &b) / a.len() as f32
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let size = Size::new(320, 320);
    let texture = |x: usize, y: usize| 1.0 + 0.3 * (x as f32 / 4.0).sin() * (y as f32 / 6.0).cos();
    let even = Image::from_fn(size, texture);
    let shaded = Image::from_fn(size, |x, y| texture(x, y) * (x as f32 / 80.0).exp());

    let eyes = Eyes::new(Point::new(110.0, 120.0), Point::new(210.0, 130.0));
    let even = align(even.view(), eyes, &Geometry::SQUARE)?;
    let shaded = align(shaded.view(), eyes, &Geometry::SQUARE)?;
    writeln!(stdout(), "correlation before: {:.2}", correlation(&even, &shaded))?;

    let plan = LightingPlan::new(LightingParams::default(), even.size())?;
    let (even, shaded) = (plan.normalise(even.view())?, plan.normalise(shaded.view())?);
    writeln!(stdout(), "correlation after:  {:.2}", correlation(&even, &shaded))?;
    Ok(())
}
