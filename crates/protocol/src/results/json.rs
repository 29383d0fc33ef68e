//! `results.json`. Rates are fractions.

use serde_json::{Map, Value, json};

use super::Results;
use crate::{Difference, FaceError, Run};

impl Results<'_> {
    /// The content of `results.json`.
    pub fn to_json(&self) -> Value {
        let protocol = self.protocol;
        let counts = protocol.preflight.counts.iter().map(|count| (&count.name, count.found));
        let published = protocol.published.iter().map(|published| {
            json!({"method": published.method, "metrics": object(published.rates.iter().copied())})
        });
        let studies = self.studies.iter().map(|one| (&one.name, one.data.clone()));
        json!({
            "protocol": protocol.name,
            "title": protocol.title,
            "disclaimer": protocol.disclaimer,
            "complete": self.complete,
            "runs": self.runs.iter().map(|run| self.run(run)).collect::<Vec<_>>(),
            "studies": object(studies),
            "published": published.collect::<Vec<_>>(),
            "counts": object(counts),
            "warnings": protocol.warnings(),
            "command": self.command,
            "threads": rayon::current_num_threads(),
            "version": env!("CARGO_PKG_VERSION"),
        })
    }

    fn run(&self, run: &Run) -> Value {
        let keys = self.protocol.figures().map(|(_, figure)| figure.key.as_str());
        let tested = |value: fn(Difference) -> Value| {
            object(keys.clone().zip(run.against_best.iter().map(|test| test.map(value))))
        };
        let figures = keys.clone().zip(&run.estimates);
        let errors =
            run.estimates.iter().filter_map(|one| Some(("standard_error", one.standard_error?)));
        let tests = self.protocol.tests.iter().zip(&run.curves).map(|(test, curves)| {
            let summary = json!({
                "genuine_pairs": curves.roc.genuine_count(),
                "impostor_pairs": curves.roc.impostor_count(),
                "eer": curves.roc.eer(),
                "auc": curves.roc.auc(),
            });
            (&test.name, summary)
        });
        let messages = |all: &[FaceError]| Vec::from_iter(all.iter().map(FaceError::to_string));
        json!({
            "recipe": run.name,
            "metrics": object(figures.clone().map(|(key, one)| (key, one.rate)).chain(errors)),
            "intervals": object(figures.map(|(key, one)| (key, [one.interval.low, one.interval.high]))),
            "p_against_best": tested(|test| test.p_value.into()),
            "significantly_worse": tested(|test| test.is_significant.into()),
            "seconds": object([("total", run.seconds())].into_iter().chain(run.times.iter().copied())),
            "notes": run.notes,
            "failures": messages(&run.failures),
            "unusable_training": messages(&run.unusable_training),
            "training": {"faces": run.training.faces, "people": run.training.people},
            "template_bytes": run.training.template_bytes,
            "cached_crops": run.cached,
            "tests": object(tests),
            "settings": run.settings,
        })
    }
}

/// An object of these keys and values, in order.
pub fn object(entries: impl IntoIterator<Item = (impl ToString, impl Into<Value>)>) -> Value {
    let entries = entries.into_iter().map(|(key, value)| (key.to_string(), value.into()));
    entries.collect::<Map<_, _>>().into()
}
