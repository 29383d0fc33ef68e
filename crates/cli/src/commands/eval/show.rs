//! Evaluated files as a table, a page and JSON.

use gaborface_eval::files::Summary;
use gaborface_eval::{Cmc, Interval};
use gaborface_protocol::object;
use gaborface_report::{Cell, Plot, Report, System, Table};
use serde_json::{Value, json};

/// The key and the label of each of a file's [`figures`](Evaluated::figures).
const MEASURES: [(&str, &str); 5] = [
    ("eer", "Equal error rate"),
    ("auc", "Area under the ROC"),
    ("rank1", "Rank 1"),
    ("vr_at_0.001", "Verified at 0.1% FMR"),
    ("vr_at_0.01", "Verified at 1% FMR"),
];

pub struct Evaluated {
    /// What tables and legends call it.
    pub name: String,
    pub path: String,
    pub summary: Summary,
    /// Whether its scores were read as distances.
    pub distances: bool,
}

impl Evaluated {
    fn figures(&self) -> [(Option<f64>, Option<Interval>); 5] {
        let Summary { eer, auc, rank1, vr_at_0_001, vr_at_0_01, bands, .. } = &self.summary;
        [
            (Some(*eer), Some(bands.roc.eer)),
            (Some(*auc), None),
            (*rank1, bands.cmc.first().copied()),
            (Some(vr_at_0_001.rate), bands.roc.near(0.001)),
            (Some(vr_at_0_01.rate), bands.roc.near(0.01)),
        ]
    }

    pub fn warnings(&self) -> Vec<String> {
        let Self { name, summary, distances, .. } = self;
        let mut warnings = Vec::new();
        if summary.is_reversed() {
            let remedy = if *distances { "similarities, leave out" } else { "distances, add" };
            warnings.push(format!(
                "impostors do better than genuine pairs; if these are {remedy} --distance"
            ));
        }
        for (fmr, point) in [("0.1%", summary.vr_at_0_001), ("1%", summary.vr_at_0_01)] {
            if point.too_few_impostors {
                warnings.push(format!(
                    "too few impostor scores to measure a false match rate of {fmr}"
                ));
            }
        }
        warnings.into_iter().map(|warning| format!("{name}: {warning}")).collect()
    }

    /// What the figures rest on.
    fn note(&self) -> String {
        let Self { name, summary, .. } = self;
        let (genuine, impostor) = (summary.roc.genuine_count(), summary.roc.impostor_count());
        let unit = if summary.by_person { "person" } else { "score, since nobody is named" };
        let mut note = format!(
            "{name}: {genuine} genuine and {impostor} impostor scores, resampled by {unit}."
        );
        if let counts @ [genuine, impostor] = summary.not_acquired
            && counts != [0, 0]
        {
            note += &format!(
                " Failures to acquire (NaN): {genuine} genuine and {impostor} impostor more. They are \
                 misses in rank 1, and are left out of the other rates; as rejections they would make \
                 the equal error rate {:.1}.",
                100.0 * summary.eer_with_failures
            );
        }
        if let counts @ [genuine, impostor] = summary.rejected_outright()
            && counts != [0, 0]
        {
            note += &format!(
                " Failed comparisons (infinite scores): {genuine} genuine and {impostor} impostor, \
                 which count as rejections in every rate."
            );
        }
        if summary.attacks > 0 {
            note += &format!(" Presentation attacks, left out: {}.", summary.attacks);
        }
        note
    }

    pub fn to_json(&self) -> Value {
        let (summary, figures) = (&self.summary, MEASURES.iter().zip(self.figures()));
        let rates = figures.clone().map(|((key, _), (rate, _))| (*key, json!(rate)));
        let intervals = figures.filter_map(|((key, _), (_, at))| Some((key, [at?.low, at?.high])));
        let [genuine, impostor] = summary.not_acquired;
        object(rates.chain([
            ("genuine", summary.roc.genuine_count().into()),
            ("impostor", summary.roc.impostor_count().into()),
            ("failures", json!({"genuine": genuine, "impostor": impostor})),
            ("eer_with_failures", summary.eer_with_failures.into()),
            ("attacks", summary.attacks.into()),
            ("intervals", object(intervals)),
            ("path", self.path.as_str().into()),
        ]))
    }
}

/// A row for each measure, and a column for each file.
pub fn table(files: &[Evaluated]) -> Table {
    let mut table =
        Table::new("Results", ["Measure"].into_iter().chain(files.iter().map(|file| &*file.name)));
    for (place, (_, label)) in MEASURES.into_iter().enumerate() {
        let cell = |file: &Evaluated| {
            let (rate, interval) = file.figures()[place];
            interval.into_iter().fold(Cell::percent(rate), Cell::interval)
        };
        table.row([label.into()].into_iter().chain(files.iter().map(cell)));
    }
    table.note("Rates are in per cent, with 95% intervals.");
    for file in files {
        table.note(file.note());
    }
    table
}

pub fn page(files: &[Evaluated], table: &Table) -> Report {
    let systems = Vec::from_iter(files.iter().map(|Evaluated { name, summary, .. }| {
        let cmc = summary.cmc.as_ref().map_or(&[][..], Cmc::rates);
        System { name, roc: &summary.roc, cmc, bands: &summary.bands }
    }));
    let mut page = Report::new(match files {
        [only] => format!("Scores in {}", only.name),
        _ => format!("Scores in {} files", files.len()),
    });
    page.warnings(&Vec::from_iter(files.iter().flat_map(Evaluated::warnings))).table(table);
    let curves = [
        Some(Plot::verification("Verification", &systems)),
        Some(Plot::det("Detection error trade-off", &systems)),
        Plot::identification("Identification", &systems),
        Plot::open_set("Open-set identification", &systems),
    ];
    let histograms = files.iter().map(|Evaluated { name, summary, distances, .. }| {
        let kind = if *distances { "Negated distances" } else { "Scores" };
        Plot::histograms(format!("{kind} in {name}"), &summary.histograms)
    });
    for plot in curves.into_iter().flatten().chain(histograms) {
        page.plot(&plot);
    }
    page
}
