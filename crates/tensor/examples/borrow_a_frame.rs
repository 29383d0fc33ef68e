//! Views the middle of a padded camera frame without copying it.

use gaborface_tensor::{ImageView, ShapeError, Size};

fn main() -> Result<(), ShapeError> {
    let (size, stride) = (Size::new(100, 80), 128);
    let frame: Vec<u8> = (0..stride * size.height).map(|i| (i % stride) as u8).collect();
    let image = ImageView::with_stride(&frame, size, stride)?;
    let middle = image.crop(40, 30, Size::new(8, 8))?;
    println!("the first row of the {} middle: {:?}", middle.size(), middle.row(0));
    Ok(())
}
