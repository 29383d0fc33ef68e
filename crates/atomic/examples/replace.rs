//! Replaces a file by standard input, once that has ended:
//! `cargo run -p gaborface-atomic --example replace -- notes.txt < draft.txt`

use gaborface_atomic::{AtomicFile, WriteError};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: replace FILE")?;
    let mut file = AtomicFile::<WriteError>::create(path)?;
    std::io::copy(&mut std::io::stdin(), &mut file)?;
    Ok(file.commit()?)
}
