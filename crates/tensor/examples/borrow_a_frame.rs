//! Views the middle of a padded camera frame without copying it.

use std::io::{Write, stdout};

use gaborface_tensor::{ImageView, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (size, stride) = (Size::new(100, 80), 128);
    let frame: Vec<u8> = (0..stride * size.height).map(|i| (i % stride) as u8).collect();
    let image = ImageView::with_stride(&frame, size, stride)?;
    let middle = image.crop(40, 30, Size::new(8, 8))?;
    writeln!(stdout(), "the first row of the {} middle: {:?}", middle.size(), middle.row(0))?;
    Ok(())
}
