//! `cargo xtask bench`: each stage against its fastest peer. See docs/performance.md.

mod contest;
mod images;
mod inputs;
mod learning;
mod memory;
mod models;
mod options;
mod processes;
mod results;
mod rows;
mod textures;

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use gaborface_io::interrupt::uninterrupted;

use self::contest::{Contest, Row};
pub use self::options::Options;
use self::results::{Outcome, Results};
use crate::folders::work_folder;
use crate::peers::environment::{Packages, python};
use crate::progress::tell;

/// Runs the rows, each in a process of its own so that none inherits another's heap, and returns
/// the text to print. The files are written again after each row.
pub fn run(options: &Options) -> Result<String> {
    ensure!((0.01..=2.0).contains(&options.scale), "--scale must be from 0.01 to 2");
    if let Some(name) = &options.measure {
        return Ok(serde_json::to_string(&Contest::hold(rows::named(name)?, options)?)?);
    }
    let chosen = choose(options)?;
    let out = options.out.clone().unwrap_or_else(|| work_folder("bench"));
    fs::create_dir_all(&out)
        .with_context(|| format!("cannot write in {}; give another --out", out.display()))?;
    if chosen.iter().any(|row| !row.peers.is_empty()) {
        python(Packages::CLASSICAL)?;
    }

    let program = std::env::current_exe()?;
    let (mut results, mut failed) = (Results::new(options.scale), Vec::new());
    for (index, row) in chosen.iter().enumerate() {
        tell(format_args!("{}/{} {}\n", index + 1, chosen.len(), row.name));
        let mut child = Command::new(&program);
        child.args(std::env::args_os().skip(1)).args(["--measure", row.name]);
        let output = child.stderr(Stdio::inherit()).output()?;
        if output.status.success() {
            results.rows.push(serde_json::from_slice::<Outcome>(&output.stdout)?);
        } else {
            failed.push(row.name);
        }
        let texts =
            [("results.json", results.to_json()?), ("results.md", results.table().to_markdown())];
        for (name, text) in texts {
            uninterrupted(|| gaborface_io::write_file(out.join(name), text))?;
        }
    }
    let (failed, out) = (failed.join(", "), out.display());
    ensure!(failed.is_empty(), "these rows failed: {failed}. Any others are in {out}");
    tell(format_args!("Wrote results.json and results.md in {out}\n"));
    match (options.json, options.markdown) {
        (true, _) => results.to_json(),
        (_, true) => Ok(results.table().to_markdown()),
        _ => Ok(results.table().to_string()),
    }
}

fn choose(options: &Options) -> Result<Vec<&'static Row>> {
    let mut chosen: Vec<_> =
        options.rows.iter().map(|name| rows::named(name)).collect::<Result<_>>()?;
    let groups = [
        (rows::MAIN, true),
        (rows::WIDE, options.wide),
        (rows::DETECTION, options.detector.is_some()),
        (rows::PROCESSES, options.gaborface.is_some()),
    ];
    if chosen.is_empty() {
        chosen.extend(groups.iter().filter(|(_, wanted)| *wanted).flat_map(|(rows, _)| *rows));
    }
    Ok(chosen)
}
