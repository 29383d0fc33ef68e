mod memory;

use std::path::PathBuf;

use anyhow::Result;
use gaborface_eval::files::Summary;
use gaborface_report::{Cell, Plot, Report, Table};
use serde_json::json;

use crate::console::Console;
use crate::outputs::{self, Output};

#[derive(clap::Args)]
#[command(after_help = "\
Only the scores are read: no image, model or gallery is needed.

Examples:
  gaborface eval scores.csv --report scores.html
  gaborface eval scores.mtx --mask scores.mask --json")]
pub struct Args {
    /// A BEE matrix, or one of Bob's score lists (CSV, or four or five columns)
    scores: PathBuf,
    /// The BEE mask that says which of a matrix's pairs are genuine
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    /// The scores are distances: lower means more alike
    #[arg(long)]
    distance: bool,
    /// Also write a page with the curves
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        if let Some(report) = &self.report {
            Output::REPORT.check(report)?;
        }
        memory::check(&self.scores, self.mask.as_deref())?;
        let summary = Summary::of_file(&self.scores, self.mask.as_deref(), self.distance)?;
        let (genuine, impostor) = (summary.roc.genuine_count(), summary.roc.impostor_count());
        let mut table = Table::new("", ["Measure", "%"]);
        table.row(["Equal error rate".into(), Cell::percent(summary.eer)]);
        table.row(["Area under the ROC".into(), Cell::percent(summary.auc)]);
        table.row(["Rank 1".into(), Cell::percent(summary.rank1)]);
        table.note(format!("From {genuine} genuine and {impostor} impostor scores."));
        for (far, point) in [("0.1%", summary.vr_at_0_001), ("1%", summary.vr_at_0_01)] {
            let measure = format!("Verified at {far} FMR");
            table.row([measure.into(), Cell::percent(point.rate)]);
            if point.too_few_impostors {
                let doubt =
                    format!("too few impostor scores to measure a false match rate of {far}");
                console.warn(&doubt);
                table.note(format!("There are {doubt}."));
            }
        }
        if let Some(report) = &self.report {
            outputs::write(report, self.page(&summary, &table).to_string())?;
        }
        let object = json!({
            "eer": summary.eer,
            "auc": summary.auc,
            "rank1": summary.rank1,
            "vr_at_0.001": summary.vr_at_0_001.rate,
            "vr_at_0.01": summary.vr_at_0_01.rate,
            "genuine": genuine,
            "impostor": impostor,
        });
        console.result(table, object)
    }

    fn page(&self, summary: &Summary, table: &Table) -> Report {
        let name = gaborface_io::legible(self.scores.file_name().unwrap_or_default());
        let mut page = Report::new(format!("Scores in {name}"));
        page.table(table).plot(&Plot::roc("Verification", [(&*name, &summary.roc)]));
        if let Some(cmc) = &summary.cmc {
            page.plot(&Plot::cmc("Identification", [(&*name, cmc)]));
        }
        let title = if self.distance { "Distances, negated" } else { "Scores" };
        page.plot(&Plot::histograms(title, &summary.histograms));
        page
    }
}
