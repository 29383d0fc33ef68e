//! Compares a texture with a brighter copy of itself, and with another texture.

use std::io::{Write, stdout};

use gaborface_lbp::{Image, LbpParams, LbpPlan, Size, chi_square, intersection};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let size = Size::new(64, 64);
    let weave = Image::from_fn(size, |x, y| (x * y % 101) as u8);
    let brighter = weave.view().map(|pixel| pixel + 100);
    let stripes = Image::from_fn(size, |x, y| ((x + 2 * y) % 7 * 30) as u8);

    let plan = LbpPlan::new(LbpParams::default(), size)?;
    writeln!(stdout(), "{} cells of {} bins", plan.grid(), plan.bins())?;
    let known = plan.extract(weave.view())?;
    for (name, image) in [("brighter", brighter), ("stripes", stripes)] {
        let probe = plan.extract(image.view())?;
        let (distance, shared) = (chi_square(&known, &probe)?, intersection(&known, &probe)?);
        writeln!(stdout(), "{name}: chi-square {distance:.0}, intersection {shared:.0}")?;
    }
    Ok(())
}
