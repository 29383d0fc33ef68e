//! `gaborface eval`: error rates and curves from files of scores.

mod memory;
mod show;

use std::path::{Path, PathBuf};

use anyhow::Result;
use gaborface_eval::files::Summary;
use gaborface_io::legible;
use gaborface_protocol::FigureFolder;

use self::show::Evaluated;
use crate::console::Console;
use crate::outputs::{self, Output};

#[derive(clap::Args)]
#[command(after_help = "\
Only the scores are read: no image, model or gallery is needed. A score of NaN is a failure to
acquire, which is counted, and left out of the verification rates. So are presentation attacks.

Examples:
  gaborface eval ours.csv theirs.csv --report scores.html --figures figures/
  gaborface eval scores.mtx --mask scores.mask --json
  gaborface eval --genuine genuine.txt --impostor impostor.txt")]
pub struct Args {
    /// BEE matrices, or Bob's score lists (CSV, or two, four or five columns), to be overlaid
    #[arg(required_unless_present = "genuine", conflicts_with_all = ["genuine", "impostor"])]
    scores: Vec<PathBuf>,
    /// The BEE mask that says which of the matrices' pairs are genuine
    #[arg(long, value_name = "FILE", conflicts_with = "genuine")]
    mask: Option<PathBuf>,
    /// The genuine scores, each at the end of a line, as pyeer has them
    #[arg(long, value_name = "FILE", requires = "impostor")]
    genuine: Option<PathBuf>,
    /// The impostor scores, likewise
    #[arg(long, value_name = "FILE", requires = "genuine")]
    impostor: Option<PathBuf>,
    /// The impostor file counts the scores 0, 1, 2, …, one on each line, as with pyeer's -ht
    #[arg(long, requires = "impostor")]
    histogram: bool,
    /// The scores are distances: lower means more alike
    #[arg(long)]
    distance: bool,
    /// Also write a page with the curves
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write each plot as SVG and CSV, and the table as CSV and LaTeX
    #[arg(long, visible_alias = "out", value_name = "DIR")]
    figures: Option<PathBuf>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        if let Some(report) = &self.report {
            Output::REPORT.check(report)?;
        }
        let files = self.evaluate()?;
        files.iter().flat_map(Evaluated::warnings).for_each(|warning| console.warn(warning));
        let table = show::table(&files);
        if self.report.is_some() || self.figures.is_some() {
            let page = show::page(&files, &table);
            if let Some(folder) = &self.figures {
                FigureFolder::new(folder)?.replace(page.figures())?;
            }
            if let Some(report) = &self.report {
                outputs::write(report, page.to_string())?;
            }
        }
        console.results(table, files.iter().map(Evaluated::to_json))
    }

    fn evaluate(&self) -> Result<Vec<Evaluated>> {
        let (mask, distances) = (self.mask.as_deref(), self.distance);
        if let (Some(genuine), Some(impostor)) = (&self.genuine, &self.impostor) {
            memory::check(&[genuine, impostor], None, true)?;
            let read = if self.histogram { Summary::of_histogram } else { Summary::of_two_files };
            let summary = read(genuine, impostor, distances)?;
            let name = format!("{} and {}", file_name(genuine), file_name(impostor));
            return Ok(vec![Evaluated { name, path: legible(genuine), summary, distances }]);
        }
        memory::check(&Vec::from_iter(self.scores.iter().map(PathBuf::as_path)), mask, false)?;
        let evaluate = |file: &PathBuf| {
            let (name, path) = (file_name(file), legible(file));
            let is_shared = self.scores.iter().filter(|other| file_name(other) == name).count() > 1;
            let summary = Summary::of_file(file, mask, distances)?;
            Ok(Evaluated {
                name: if is_shared { path.clone() } else { name },
                path,
                summary,
                distances,
            })
        };
        self.scores.iter().map(evaluate).collect()
    }
}

fn file_name(path: &Path) -> String {
    legible(path.file_name().unwrap_or_default())
}
