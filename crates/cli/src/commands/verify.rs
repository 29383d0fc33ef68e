use std::path::PathBuf;

use anyhow::Result;
use gaborface::Verdict;
use serde_json::json;

use crate::batch;
use crate::console::Console;
use crate::finder::{self, FinderArgs};
use crate::scoring::{self, ComparisonArgs};

#[derive(clap::Args)]
#[command(after_help = "\
The verdict is same, different or unsure. A higher score means more alike. The exit status is 0 for
the same person, 1 for different or unsure, and 2 if they could not be compared.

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
        let model = self.scoring.model(self.faces.aligned)?;
        let entries = [self.first, self.second].map(batch::single);
        let finder = self.faces.finder(&entries, console)?.covering(model.recipe().crop);
        let found = batch::process(&entries, console, |entry| finder::subject(&finder, entry));
        let faces: Vec<_> = found.flatten().map(|(_, face)| face.portrait).collect();
        // A photo that is missing here has been reported.
        let [first, second] = &faces[..] else { return Ok(()) };

        let far = self.scoring.rate.far;
        let found = model.verify(first, second, far)?;
        scoring::announce(&model, &found, far, console);
        if first.is_same_picture(second)? {
            console.warn("these are copies of one picture");
        }
        let is_same = found.verdict == Verdict::Same;
        if !is_same {
            console.exit_as_different();
            if !found.holds_on_any_kind && model.verify(first, first, far)?.verdict != Verdict::Same
            {
                console.warn(scoring::NAMES_NOBODY);
            }
        }
        let (verdict, text) = scoring::verdict(&found);
        let object = json!({
            "same": is_same,
            "verdict": verdict,
            "score": found.score,
            "threshold": found.threshold.score,
            "calibrated": scoring::is_calibrated(found.threshold),
        });
        console.result(text, object)
    }
}
