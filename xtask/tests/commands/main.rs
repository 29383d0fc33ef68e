//! The commands, run as a user runs them; and the rules that the docs and the manifests keep.

mod bench;
mod demo;
mod docs;
mod folds;
mod imports;
mod interruptions;
mod layers;
mod licensed;
mod real;
mod studies;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A recipe on small crops, so that tests are quick.
const SMALL: &str = r#"
name = "small"
crop = { size = [32, 32], eye_distance = 16.0, eye_row = 10.0 }
lighting = {}
method = { kind = "holistic", features = [{ kind = "gabor", stride = 8 }, { kind = "lbp" }] }
"#;

/// A folder to run commands in. It holds `small.toml`, and results go to `out`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::write(desk.path("small.toml"), SMALL).unwrap();
        desk
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(line.split_whitespace()).args(["--out", "out"]).current_dir(self.0.path());
        command
    }

    fn without_data(&self, line: &str) -> Output {
        self.command(line).env_remove("GABORFACE_DATA").output().unwrap()
    }

    /// The standard output of a command that succeeds, and its `results.json`.
    fn run(&self, line: &str) -> (String, Value) {
        self.results(self.without_data(line))
    }

    fn results(&self, output: Output) -> (String, Value) {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let results = serde_json::from_str(&self.read("out/results.json")).unwrap();
        (String::from_utf8(output.stdout).unwrap(), results)
    }

    /// The message of a command that fails.
    fn refusal(&self, line: &str) -> String {
        let output = self.without_data(line);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }
}

/// The workspace's folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The files with this extension in or below `folder`, if there is such a folder.
fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    all.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// A figure of a run, or of a study's variant.
fn metric(run: &Value, key: &str) -> f64 {
    run["metrics"][key].as_f64().unwrap_or_else(|| panic!("no {key} in {run}"))
}
