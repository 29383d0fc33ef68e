//! The tables of figures, for the terminal and the report.

use gaborface_report::{Cell, Table};

use super::Results;
use crate::{Difference, Estimate, Figure, Part};

impl Results<'_> {
    /// The tables, for a terminal.
    pub fn to_text(&self) -> String {
        let mut tables = self.tables(&self.protocol.title);
        let warnings = self.warnings().into_iter().map(|text| format!("Warning: {text}"));
        for notice in self.protocol.disclaimer.map(String::from).into_iter().chain(warnings) {
            tables[0].note(notice);
        }
        let studies = self.studies.iter().flat_map(|study| &study.parts).filter_map(Part::as_table);
        let disclaimer = self.protocol.disclaimer.filter(|_| tables.len() + self.studies.len() > 1);
        let texts = tables.iter().chain(studies).map(Table::to_string);
        texts.chain(disclaimer.map(|text| format!("{text}\n"))).collect::<Vec<_>>().join("\n")
    }

    /// The main table under `title`, then one for each heading of the other tests.
    pub(super) fn tables(&self, title: &str) -> Vec<Table> {
        let mut main = self.table(title, None);
        main.note(&self.protocol.summary);
        main.note("Rates are in per cent, with 95% intervals resampled by person.");
        if self.runs.len() > 1 {
            main.note(format!("* Worse than the best of its column {}.", Difference::RULE));
        }
        for run in &self.runs {
            for note in &run.notes {
                main.note(format!("{}: {note}", run.name));
            }
        }
        let mut asides: Vec<_> = self.protocol.tests.iter().filter_map(|test| test.aside).collect();
        asides.dedup();
        let others = asides.into_iter().map(|aside| self.table(aside, Some(aside)));
        [main].into_iter().chain(others).collect()
    }

    fn table(&self, title: &str, aside: Option<&str>) -> Table {
        let figures =
            self.protocol.figures().enumerate().filter(|(_, (test, _))| test.aside == aside);
        let (places, figures): (Vec<usize>, Vec<&Figure>) =
            figures.map(|(place, (_, figure))| (place, figure)).unzip();
        let labels = figures.iter().map(|figure| figure.label.as_str());
        let time = aside.is_none().then_some("Seconds");
        let mut table = Table::new(title, ["Recipe"].into_iter().chain(labels).chain(time));
        for run in &self.runs {
            let rates = places.iter().map(|&place| {
                let test = run.against_best[place];
                let is_best = test.is_none() && self.runs.len() > 1;
                cell(run.estimates[place])
                    .strong(is_best)
                    .starred(test.is_some_and(|test| test.is_significant))
            });
            let seconds = time.map(|_| Cell::number(run.seconds(), 1));
            table.row([run.name.as_str().into()].into_iter().chain(rates).chain(seconds));
        }
        for published in self.protocol.published.iter().filter(|_| aside.is_none()) {
            let rate =
                |figure: &&Figure| match published.rates.iter().find(|one| one.0 == figure.key) {
                    Some((_, rate)) => Cell::figure(((rate * 1e4).round() / 100.0).to_string()),
                    None => Cell::percent(None),
                };
            let method = Cell::from(published.method).remark("published");
            table.row([method].into_iter().chain(figures.iter().map(rate)));
        }
        table
    }
}

fn cell(estimate: Estimate) -> Cell {
    match estimate.standard_error {
        Some(error) => Cell::figure(format!("{:.2} ± {:.2}", 100.0 * estimate.rate, 100.0 * error)),
        None => Cell::percent(estimate.rate),
    }
    .interval(estimate.interval)
}
