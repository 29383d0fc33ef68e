//! Shows which channel answers to a dark vertical line.

use std::io::{Write, stdout};

use gaborface_gradient::{GradientParams, GradientPlan, Image, Order, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let image = Image::from_fn(Size::new(3, 3), |x, _| if x == 1 { 0u8 } else { 200 });
    let params = GradientParams::new(Order::Lines, 8, 3);
    let means = GradientPlan::new(params, image.size())?.extract(image.view())?;
    for (channel, mean) in means.iter().enumerate() {
        let kind = if channel < 4 { "dark" } else { "bright" };
        writeln!(stdout(), "{kind:>6} line across {:>3}°: {mean:.1}", 45 * (channel % 4))?;
    }
    Ok(())
}
