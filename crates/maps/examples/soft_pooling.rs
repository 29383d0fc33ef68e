//! A response that moves by one cell at a time passes smoothly between pooled cells.

use std::io::{Write, stdout};

use gaborface_maps::{FeatureMaps, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for place in 1..7 {
        let row: Vec<f32> = (0..8).map(|x| if x == place { 8.0 } else { 0.0 }).collect();
        let pooled = FeatureMaps::from_planes(&row, Size::new(8, 1))?.pooled_softly();
        writeln!(stdout(), "at {place}: {:?}", pooled.as_slice())?;
    }
    Ok(())
}
