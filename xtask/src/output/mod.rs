//! Results as tables, as `results.json`, as `report.html` and as score files.

mod json;
mod page;
pub mod pictures;
pub mod scores;
mod tables;

use std::path::Path;

use anyhow::Result;

pub use self::json::object;
use crate::protocol::Protocol;
use crate::run::Run;
use crate::study::Findings;
use gaborface_io::interrupt::uninterrupted;

/// Everything that one command has found so far.
pub struct Results<'a> {
    /// The protocol.
    pub protocol: &'a Protocol,
    /// The command line that repeats the work.
    pub command: String,
    /// Whether all that was asked for is here.
    pub complete: bool,
    /// The recipes' results.
    pub runs: Vec<Run>,
    /// The studies' results.
    pub studies: Vec<Findings>,
}

impl Results<'_> {
    /// Writes `results.json` and `report.html` into `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let (json, page) = (self.to_json()?, self.to_page()?.to_string());
        uninterrupted(|| {
            gaborface_io::write_file(folder.join("results.json"), json)?;
            Ok(gaborface_io::write_file(folder.join("report.html"), page)?)
        })
    }

    /// The protocol's disclaimer and warnings, and one for each run that lost images.
    fn notices(&self) -> Vec<String> {
        let mut notices = Vec::from_iter(self.protocol.disclaimer.map(String::from));
        notices.extend(self.protocol.warnings().iter().map(|text| format!("Warning: {text}")));
        for run in &self.runs {
            let losses = [
                ("test images that count as failures", &run.failures),
                ("training images that are unusable and left out", &run.unusable_training),
            ];
            for (what, problems) in losses {
                notices.extend(problems.first().map(|first| {
                    let (name, count) = (&run.recipe.name, problems.len());
                    format!("Warning: {name}: {what}: {count}, all in results.json. First, {first}")
                }));
            }
        }
        notices
    }
}

impl Run {
    fn seconds(&self) -> f64 {
        self.times.iter().map(|time| time.1).sum()
    }
}
