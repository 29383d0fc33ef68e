//! Times the ways of decoding each given image:
//! `cargo run --release -p gaborface-io --example decode_times -- photo.jpg`

use std::io::{Write, stdout};
use std::time::Instant;

use gaborface_io::{Error, ImageFile};

const REPEATS: usize = 9;

/// The least time that `decode` takes, in milliseconds.
fn fastest<T>(decode: impl Fn() -> Result<T, Error>) -> Result<f64, Error> {
    (0..REPEATS).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        decode()?;
        Ok(least.min(1e3 * start.elapsed().as_secs_f64()))
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args_os().skip(1) {
        writeln!(stdout(), "{}, {}", path.display(), ImageFile::open(&path)?.size())?;
        writeln!(stdout(), "  grey: {:.1} ms", fastest(|| ImageFile::open(&path)?.grey())?)?;
        for most in [1.0, 2.0, 4.0, 8.0] {
            let time = fastest(|| ImageFile::open(&path)?.rgb_reduced(most))?;
            writeln!(stdout(), "  colour at 1/{most}: {time:.1} ms")?;
        }
    }
    Ok(())
}
