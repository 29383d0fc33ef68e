//! Lists and decodes the photos in the given files, folders and lists:
//! `cargo run -p gaborface-io --example list_photos -- people/`

use std::io::{self, Write};
use std::process::ExitCode;

use gaborface_io::{Photos, read_grey};

fn main() -> io::Result<ExitCode> {
    let Photos { entries, mut problems } = Photos::gather(std::env::args_os().skip(1));
    for entry in entries {
        match read_grey(&entry.path) {
            Ok(image) => {
                let (path, size) = (entry.path.display(), image.size());
                writeln!(io::stdout(), "{path}\t{size}\t{:?}\t{:?}", entry.label, entry.eyes)?;
            }
            Err(problem) => problems.push(problem),
        }
    }
    problems.iter().try_for_each(|problem| writeln!(io::stderr(), "{problem}"))?;
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
