//! Results as tables, as `results.json` and as `report.html`.

mod json;
mod page;
mod tables;

use std::path::Path;

pub use self::json::object;
use crate::write::uninterrupted;
use crate::{Protocol, Result, Run, Section};

/// Everything that one experiment has found so far.
pub struct Results<'a> {
    /// The protocol.
    pub protocol: &'a Protocol,
    /// The command line that repeats the work.
    pub command: String,
    /// Whether all that was asked for is here.
    pub complete: bool,
    /// The recognisers' results.
    pub runs: Vec<Run>,
    /// The studies' results.
    pub studies: Vec<Section>,
}

impl Results<'_> {
    pub(crate) const FILES: [&'static str; 2] = ["results.json", "report.html"];

    /// Writes `results.json` and `report.html` into `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let texts = [format!("{:#}\n", self.to_json()), self.to_page().to_string()];
        let write = |(name, text)| gaborface_io::write_file(folder.join(name), text);
        Ok(uninterrupted(|| Self::FILES.into_iter().zip(texts).try_for_each(write))?)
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
                    let (name, count) = (&run.name, problems.len());
                    format!("Warning: {name}: {what}: {count}, all in results.json. First, {first}")
                }));
            }
        }
        notices
    }
}
