//! Times the grouping of many made-up templates, which are about as alike as news photos' are.
//!
//! `cargo run --release -p gaborface-general --example album_scale -- 100000 4`

use std::error::Error;
use std::io::{Write, stdout};
use std::time::Instant;

use gaborface::{Album, Route};

/// A typical mean and deviation of a face's cosines with the cohort.
const COHORT: [f32; 2] = [0.15, 0.03];

/// A person's codes lie within this of 0, and a photo moves each by up to `NOISE`.
const IDENTITY: i8 = 24;
const NOISE: std::ops::RangeInclusive<i8> = 18..=38;

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Result<Vec<usize>, _> =
        std::env::args().skip(1).map(|text| text.parse()).collect();
    let Ok(&[faces, each @ 1..=usize::MAX]) = numbers.as_deref() else {
        return Err("usage: album_scale FACES PHOTOS_EACH".into());
    };
    let (model, people) = (gaborface_general::model(), faces.div_ceil(each));
    let (mut album, mut random) = (Album::new(model), fastrand::Rng::with_seed(u64::MAX));
    for face in 0..faces {
        let (mut person, noise) =
            (fastrand::Rng::with_seed((face % people) as u64), random.i8(NOISE));
        let code =
            |_| (person.i8(-IDENTITY..=IDENTITY) + random.i8(-noise..=noise)).cast_unsigned();
        let bytes = (0..model.dimensions()).map(code).chain(COHORT.map(f32::to_le_bytes).concat());
        album.add_photo(&model.templates_from_bytes([Vec::from_iter(bytes)])?, Route::Landmarks)?;
    }

    let start = Instant::now();
    let found = album.cluster(None)?;
    let is_mixed = |faces: &[usize]| faces.iter().any(|face| face % people != faces[0] % people);
    writeln!(
        stdout(),
        "{faces} faces of {people} people in {:.1?}: {} groups, {} of them mixed; {} faces alone",
        start.elapsed(),
        found.groups.len(),
        found.groups.iter().filter(|group| is_mixed(&group.faces)).count(),
        found.alone.len(),
    )?;
    Ok(())
}
