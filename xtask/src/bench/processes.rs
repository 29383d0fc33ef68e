//! The subcommands of a built `gaborface`, each timed as a whole process.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf, absolute};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gaborface::Size;
use gaborface_eval::files::bob::{self, Layout, Record};
use rayon::prelude::*;
use serde_json::json;
use tempfile::TempDir;

use super::contest::{Contest, Same};
use super::inputs::{bell, photo};

const PEOPLE: u64 = 10;
const PHOTOS_EACH: u64 = 2;

/// A folder with `people/` (20 photos of 640×480), `probe.jpg`, which shows person 0, and
/// `scores.csv`.
struct Desk {
    folder: TempDir,
    photos: Vec<PathBuf>,
    program: PathBuf,
    weights: PathBuf,
    threads: usize,
}

impl Desk {
    fn new(contest: &Contest<'_>) -> Result<Self> {
        let given = contest.options.gaborface.as_ref().zip(contest.options.detector.as_ref());
        let (program, weights) = given.context("this row needs --gaborface and --detector")?;
        let folder = tempfile::tempdir()?;
        let save = |name: &str, person, shot| {
            let (path, size) = (folder.path().join(name), Size::new(640, 480));
            fs::create_dir_all(path.parent().expect("a file in a folder"))?;
            let colour = photo(size, person, shot)?.view().map(|grey| [grey; 3]);
            gaborface_io::save_rgb(&path, colour.view())?;
            Ok(path)
        };
        let enrolled = (0..PEOPLE * PHOTOS_EACH).into_par_iter().map(|shot| {
            let person = shot / PHOTOS_EACH;
            save(&format!("people/{person}/{shot}.jpg"), person, shot)
        });
        let photos = enrolled.collect::<Result<_>>()?;
        save("probe.jpg", 0, PEOPLE * PHOTOS_EACH)?;
        write_scores(&folder.path().join("scores.csv"))?;
        let (program, weights) = (absolute(program)?, absolute(weights)?);
        Ok(Self { folder, photos, program, weights, threads: contest.outcome.threads })
    }

    /// Runs one command line, and returns the number of lines that it prints.
    fn run(&self, line: &str) -> Result<usize> {
        let output = Command::new(&self.program)
            .args(line.split(' '))
            .current_dir(&self.folder)
            .env("GABORFACE_DETECTOR", &self.weights)
            .env("RAYON_NUM_THREADS", self.threads.to_string())
            .output()
            .with_context(|| format!("cannot run {}", self.program.display()))?;
        // Status 1 is `verify`'s answer that the people differ.
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(matches!(output.status.code(), Some(0 | 1)), "gaborface {line}: {complaint}");
        Ok(output.stdout.iter().filter(|&&byte| byte == b'\n').count())
    }
}

/// Every pair of 300 probes and 300 people.
fn write_scores(path: &Path) -> Result<()> {
    let names = Vec::from_iter((0..300).map(|person| format!("p{person}")));
    let pairs = names.iter().flat_map(|probe| names.iter().map(move |person| (probe, person)));
    let records =
        pairs.zip(bell(names.len().pow(2), 0.0, 0.1, 1)).map(|((probe, person), noise)| Record {
            gallery_person: person,
            gallery_label: person,
            probe_person: probe,
            probe_label: probe,
            score: if probe == person { noise + 0.3 } else { noise },
        });
    Ok(bob::write(BufWriter::new(File::create(path)?), Layout::Csv, records)?)
}

/// Times a command that finds what it needs on the desk, or makes `new.db` afresh.
pub fn command(contest: &mut Contest<'_>, line: &str) -> Result<()> {
    let desk = Desk::new(contest)?;
    let made = desk.folder.path().join("new.db");
    let run = || {
        desk.run(line)?;
        if made.exists() {
            fs::remove_file(&made)?;
        }
        Ok(())
    };
    contest.time(run)
}

/// Times a command on `gallery.db`, which holds `people/` and is restored before each call.
pub fn on_gallery(contest: &mut Contest<'_>, line: &str) -> Result<()> {
    let desk = Desk::new(contest)?;
    desk.run("enroll original.db people")?;
    let [original, copy] = ["original.db", "gallery.db"].map(|name| desk.folder.path().join(name));
    let run = || {
        fs::copy(&original, &copy)?;
        desk.run(line)
    };
    contest.time(run).map(drop)
}

/// Our whole process, against a peer that is loaded already. Both must find as many faces.
pub fn detect_command(contest: &mut Contest<'_>) -> Result<()> {
    let desk = Desk::new(contest)?;
    contest.enter(json!({"weights": desk.weights, "photos": desk.photos}), &[])?;
    let faces = contest.time(|| desk.run("detect people"))?;
    // The memory measured is this process's, not the command's.
    contest.outcome.bytes = None;
    contest.check(Same::Task(0.0), &[faces as f32])
}
