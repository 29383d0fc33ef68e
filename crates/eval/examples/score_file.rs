//! Prints the figures of a score file, or with no arguments those of a few scores in memory.
//!
//! `cargo run -p gaborface-eval --example score_file -- [SCORES [MASK]]`

use std::path::PathBuf;
use std::process::ExitCode;

use gaborface_eval::Roc;
use gaborface_eval::files::Summary;

fn run(paths: &[PathBuf]) -> Result<(), Box<dyn std::error::Error>> {
    let roc = match paths.first() {
        None => Roc::new(&[0.83, 0.62, 0.9], &[0.89, 0.61])?,
        Some(scores) => {
            let summary = Summary::of_file(scores, paths.get(1).map(AsRef::as_ref), false)?;
            summary.rank1.inspect(|rank1| println!("rank1 {rank1}"));
            summary.roc
        }
    };
    println!("genuine {}\nimpostor {}", roc.genuine_count(), roc.impostor_count());
    println!("eer {}\nauc {}", roc.eer(), roc.auc());
    for far in [0.001, 0.01] {
        let point = roc.at_far(far)?;
        let warning = if point.too_few_impostors { " (too few impostors)" } else { "" };
        println!("vr_at_{far} {} from {}{warning}", point.rate, point.threshold);
    }
    Ok(())
}

fn main() -> ExitCode {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    run(&paths)
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}
