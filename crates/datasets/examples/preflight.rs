//! Checks a copy of a database:
//! `cargo run -p gaborface-datasets --example preflight -- orl|yaleb|lfw-open|lfw|feret|frgc FOLDER`

use std::process::ExitCode;

use gaborface_datasets::{Feret, Frgc, LfwFolds, LfwOpen, Orl, YaleB};

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let (protocol, folder) = (arguments.next(), arguments.next().unwrap_or_else(|| ".".into()));
    let preflight = match protocol.as_deref() {
        Some("orl") => Orl::open(folder).map(|copy| copy.preflight),
        Some("yaleb") => YaleB::open(folder).map(|copy| copy.preflight),
        Some("lfw-open") => LfwOpen::open(folder).map(|copy| copy.preflight),
        Some("lfw") => LfwFolds::open(folder).map(|copy| copy.preflight),
        Some("feret") => Feret::open(folder, &Default::default()).map(|copy| copy.preflight),
        Some("frgc") => Frgc::open(folder, &Default::default()).map(|copy| copy.preflight),
        _ => {
            eprintln!("usage: preflight orl|yaleb|lfw-open|lfw|feret|frgc FOLDER");
            return ExitCode::FAILURE;
        }
    };
    match preflight {
        Ok(preflight) => print!("{preflight}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
