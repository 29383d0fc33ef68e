//! `report.html`.

use gaborface_report::{Bars, Plot, Report, System};

use super::Results;
use crate::{Curves, Metric, Run, Test, Training};

impl Results<'_> {
    /// The content of `report.html`.
    pub fn to_page(&self) -> Report {
        let mut page = Report::new(&self.protocol.title);
        if !self.complete {
            page.notice("This report is unfinished: the command was still running, or it stopped.");
        }
        if let Some(disclaimer) = self.protocol.disclaimer {
            page.notice(disclaimer);
        }
        page.warnings(&self.warnings());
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
        page.heading("Curves")
            .paragraph("Shaded bands are pointwise 95% intervals, resampled by person.");
        let tests = self.protocol.tests.iter().enumerate();
        for (index, test) in tests.filter(|(_, test)| test.aside.is_none()) {
            let systems = Vec::from_iter(self.runs.iter().map(|run| {
                let Curves { roc, cmc, bands, .. } = &run.curves[index];
                System { name: &run.name, roc, cmc, bands }
            }));
            let title = |kind: &str| kind.to_owned() + &test.scope();
            let plots = [
                self.verifies(test).then(|| Plot::verification(title("Verification"), &systems)),
                self.verifies(test)
                    .then(|| Plot::det(title("Detection error trade-off"), &systems)),
                Plot::identification(title("Identification"), &systems),
                Plot::open_set(title("Open-set identification"), &systems),
            ];
            for plot in plots.iter().flatten() {
                page.plot(plot);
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
        page.heading(&run.name);
        if faces > 0 {
            page.paragraph(&format!(
                "Trained on {faces} faces of {people} people.{}",
                size.unwrap_or_default()
            ));
        }
        let main = self.protocol.main_test();
        let title = format!("Scores of {}{}", run.name, self.protocol.tests[main].scope());
        page.plot(&Plot::histograms(title, &run.curves[main].histograms));
        page.bars(&Bars::new("Time by stage", "s", run.times.iter().copied()));
        run.pictures.iter().for_each(|row| row.add_to(page));
        page.folded("Settings", &run.settings);
    }
}
