//! A response that moves by one cell at a time passes smoothly between pooled cells.

use gaborface_maps::{FeatureMaps, MapsError};
use gaborface_tensor::Size;

fn main() -> Result<(), MapsError> {
    for place in 1..7 {
        let row: Vec<f32> = (0..8).map(|x| if x == place { 8.0 } else { 0.0 }).collect();
        let pooled = FeatureMaps::from_planes(&row, Size::new(8, 1))?.pooled_softly();
        println!("at {place}: {:?}", pooled.as_slice());
    }
    Ok(())
}
