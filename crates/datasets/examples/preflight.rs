//! Checks a copy of a database:
//! `cargo run -p gaborface-datasets --example preflight -- orl|yaleb|lfw-open|lfw|feret|frgc FOLDER`

use std::io::{self, Write};
use std::process::ExitCode;

use gaborface_datasets::{Feret, Frgc, LfwFolds, LfwOpen, Orl, YaleB};

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let protocol = arguments.next().unwrap_or_default();
    let folder = arguments.next().unwrap_or_else(|| ".".into());
    let preflight = match protocol.to_str() {
        Some("orl") => Orl::open(folder)?.preflight,
        Some("yaleb") => YaleB::open(folder)?.preflight,
        Some("lfw-open") => LfwOpen::open(folder, None)?.preflight,
        Some("lfw") => LfwFolds::open(folder, None)?.preflight,
        Some("feret") => Feret::open(folder, &Default::default())?.preflight,
        Some("frgc") => Frgc::open(folder, &Default::default())?.preflight,
        _ => return Err("usage: preflight orl|yaleb|lfw-open|lfw|feret|frgc FOLDER".into()),
    };
    Ok(write!(io::stdout(), "{preflight}")?)
}

fn main() -> io::Result<ExitCode> {
    let Err(error) = run() else { return Ok(ExitCode::SUCCESS) };
    writeln!(io::stderr(), "{error}")?;
    Ok(ExitCode::FAILURE)
}
