//! Writes a PGM with one person in each row: a portrait, then crops of rising difficulty.
//!
//! `cargo run --release -p gaborface-synth --example contact_sheet > faces.pgm`

use std::io::{self, Write};

use gaborface_synth::{CROP_SIZE, Person, Shot};
use gaborface_tensor::{Eyes, Point};

const PEOPLE: u64 = 7;
const DIFFICULTIES: [f32; 8] = [0.0, 0.3, 0.6, 0.6, 0.6, 0.6, 1.0, 1.0];

fn main() -> io::Result<()> {
    let mut output = io::stdout().lock();
    let width = CROP_SIZE.width * (DIFFICULTIES.len() + 1);
    writeln!(output, "P5 {width} {} 255", CROP_SIZE.height * PEOPLE as usize)?;
    let portrait_eyes = Eyes::new(Point::new(50.0, 52.0), Point::new(77.0, 50.0));
    for number in 0..PEOPLE {
        let person = Person::new(number);
        let mut tiles = vec![person.render(&Shot::new(number, 0.3), CROP_SIZE, portrait_eyes)];
        let seeds = 100 * (number + 1)..;
        tiles.extend(
            seeds.zip(DIFFICULTIES).map(|(seed, hard)| person.crop(&Shot::new(seed, hard))),
        );
        for y in 0..CROP_SIZE.height {
            tiles.iter().try_for_each(|tile| output.write_all(tile.view().row(y)))?;
        }
    }
    Ok(())
}
