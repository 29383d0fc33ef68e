use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::batch;
use crate::console::Console;
use crate::finder::{self, FinderArgs};
use crate::scoring::{self, Comparison, ComparisonArgs};

#[derive(clap::Args)]
#[command(after_help = "\
A higher score means more alike. The exit status is 0 for the same person, 1 for different people
and 2 if they could not be compared.

Examples:
  gaborface verify badge.jpg visitor.jpg
  gaborface verify badge.jpg visitor.jpg --model faces.model --far 0.1%")]
pub struct Args {
    /// A photo of one person
    #[arg(value_name = "PHOTO")]
    first: PathBuf,
    /// Another
    #[arg(value_name = "PHOTO")]
    second: PathBuf,
    #[command(flatten)]
    scoring: ComparisonArgs,
    #[command(flatten)]
    faces: FinderArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let model = scoring::model(self.scoring.model.as_deref())?;
        let entries = [self.first, self.second].map(batch::single);
        let finder = self.faces.finder(&entries, console)?;
        let found = batch::process(&entries, console, |entry| finder::subject(&finder, entry));
        let faces: Vec<_> = found.flatten().map(|(_, face)| face.portrait).collect();
        // A photo that is missing here has been reported.
        let [first, second] = &faces[..] else { return Ok(()) };

        let comparison = Comparison::new(&model, self.scoring.rate.far, first, second)?;
        let threshold = comparison.threshold;
        scoring::announce(threshold, self.scoring.rate.far, console);
        if first.is_same_picture(second)? {
            console.warn("these are copies of one picture");
        }
        if !comparison.is_same() {
            console.exit_as_different();
        }
        let object = json!({
            "same": comparison.is_same(),
            "score": comparison.score,
            "threshold": threshold.score,
            "calibrated": scoring::is_calibrated(threshold),
        });
        console.result(comparison, object)
    }
}
