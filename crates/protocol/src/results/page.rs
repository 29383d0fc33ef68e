//! `report.html`.

use gaborface_report::{Axis, Bars, Plot, Report};

use super::Results;
use crate::{Metric, Run, Test, Training};

/// The last rank that a CMC shows.
const LAST_RANK: usize = 30;

impl Results<'_> {
    /// The content of `report.html`.
    pub fn to_page(&self) -> Report {
        let mut page = Report::new(&self.protocol.title);
        if !self.complete {
            page.notice("This report is unfinished: the command was still running, or it stopped.");
        }
        for notice in self.notices() {
            page.notice(&notice);
        }
        for table in self.tables("Results") {
            page.table(&table);
        }
        if !self.runs.is_empty() {
            self.add_curves(&mut page);
        }
        for study in &self.studies {
            page.heading(&format!("Study: {}", study.name));
            study.parts.iter().for_each(|part| part.add_to(&mut page));
        }
        for run in &self.runs {
            self.add_run(&mut page, run);
        }
        let (version, threads) = (env!("CARGO_PKG_VERSION"), rayon::current_num_threads());
        page.heading("To repeat this")
            .preformatted(&self.command)
            .paragraph(&format!("Made by gaborface {version}. Threads: {threads}."));
        page
    }

    fn add_curves(&self, page: &mut Report) {
        page.heading("Curves");
        let tests = self.protocol.tests.iter().enumerate();
        for (index, test) in tests.filter(|(_, test)| test.aside.is_none()) {
            let curves = self.runs.iter().map(|run| (&run.name, &run.curves[index]));
            if self.verifies(test) {
                let rocs = curves.clone().map(|(name, curves)| (name, &curves.roc));
                page.plot(&Plot::roc(format!("ROC: {}", test.name), rocs));
            }
            let cmcs = curves.filter_map(|(name, curves)| Some((name, curves.cmc.as_ref()?)));
            if cmcs.clone().next().is_some() {
                let (title, rates) =
                    (format!("CMC: {}", test.name), Axis::percent("Identification rate"));
                let line = |plot: Plot, (name, rates): (&String, &Vec<f64>)| {
                    plot.line(
                        name,
                        (1..=LAST_RANK).map(|rank| rank as f64).zip(rates.iter().copied()),
                    )
                };
                page.plot(&cmcs.fold(Plot::new(title, Axis::count("Rank"), rates), line));
            }
        }
    }

    /// An identification test has a ROC too, unless the protocol has a test for verification.
    fn verifies(&self, test: &Test) -> bool {
        let is_on_pairs = |metric| matches!(metric, Metric::VerificationAt(_) | Metric::Accuracy);
        let is_for_pairs = |test: &Test| test.figures.iter().any(|one| is_on_pairs(one.metric));
        is_for_pairs(test) || !self.protocol.tests.iter().any(is_for_pairs)
    }

    fn add_run(&self, page: &mut Report, run: &Run) {
        let Training { faces, people, template_bytes } = run.training;
        let size = template_bytes.map(|bytes| format!(" A template takes {bytes} bytes."));
        page.heading(&run.name).paragraph(&format!(
            "Trained on {faces} faces of {people} people.{}",
            size.unwrap_or_default()
        ));
        let main = self.protocol.main_test();
        let title = format!("Scores: {}", self.protocol.tests[main].name);
        page.plot(&Plot::histograms(title, &run.curves[main].histograms));
        page.bars(&Bars::new("Time by stage", "s", run.times.iter().copied()));
        run.pictures.iter().for_each(|row| row.add_to(page));
        page.preformatted(&run.settings);
    }
}
