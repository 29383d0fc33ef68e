//! Prints the figures of a score file, or with no arguments those of a few scores in memory.
//!
//! `cargo run -p gaborface-eval --example score_file -- [SCORES [MASK]]`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use gaborface_eval::Roc;
use gaborface_eval::files::Summary;

fn run(paths: &[PathBuf]) -> Result<(), Box<dyn std::error::Error>> {
    let mut out = io::stdout();
    let roc = match paths.first() {
        None => Roc::new(&[0.83, 0.62, 0.9], &[0.89, 0.61])?,
        Some(scores) => {
            let summary = Summary::of_file(scores, paths.get(1).map(AsRef::as_ref), false)?;
            summary.rank1.map_or(Ok(()), |rank1| writeln!(out, "rank1 {rank1}"))?;
            summary.roc
        }
    };
    writeln!(out, "genuine {}\nimpostor {}", roc.genuine_count(), roc.impostor_count())?;
    writeln!(out, "eer {}\nauc {}", roc.eer(), roc.auc())?;
    for far in [0.001, 0.01] {
        let point = roc.at_far(far)?;
        let warning = if point.too_few_impostors { " (too few impostors)" } else { "" };
        writeln!(out, "vr_at_{far} {} from {}{warning}", point.rate, point.threshold)?;
    }
    Ok(())
}

fn main() -> io::Result<ExitCode> {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let Err(error) = run(&paths) else { return Ok(ExitCode::SUCCESS) };
    writeln!(io::stderr(), "{error}")?;
    Ok(ExitCode::FAILURE)
}
