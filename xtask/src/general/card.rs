//! The built-in model's card: the text of `card.md`, with what was measured filled in.

use anyhow::{Context, Result};
use gaborface::Model;
use gaborface_protocol::{Galleries, GalleryTrial, People};
use gaborface_report::{Cell, Table};

use crate::kinds::{Half, KINDS, Kinds, as_they_are};
use crate::strangers::both;

/// People, and photos of each.
const GALLERIES: [(usize, usize); 4] = [(1, 1), (1, 3), (10, 1), (10, 3)];
const DRAWS: usize = 100;
const RATE: f64 = 0.01;

/// `without` gives the model whose thresholds were set with one kind left out.
pub fn write(
    kinds: &Kinds,
    model: &Model,
    sources: &[(&str, usize, usize)],
    without: impl Fn(&str) -> Result<Model>,
) -> Result<String> {
    let mut learned = Table::new("", ["Set", "People", "Photos"]);
    for (name, people, photos) in sources {
        learned.row([name.to_string(), people.to_string(), photos.to_string()]);
    }
    let mut verified = Table::new("", ["Kind", "People", "VR at 0.1%", "VR at 1%"]);
    let sizes = GALLERIES.map(|(people, each)| format!("{people} × {each}"));
    let mut left_out = Table::new("", std::iter::once("Kind".to_owned()).chain(sizes));
    for kind in KINDS {
        let people = as_they_are(&kinds.detected(kind, Half::Test)?);
        let names = [kind.to_owned(), people.labels.classes().to_string()].map(Cell::from);
        verified
            .row(names.into_iter().chain(verification_rates(model, &people)?.map(Cell::percent)));
        let trial = GalleryTrial::new(&people, None, Some(&without(kind)?))?;
        let mut cells = vec![Cell::from(kind)];
        for (people, photos_each) in GALLERIES {
            cells.push(both(trial.named(Galleries {
                people,
                photos_each,
                draws: DRAWS,
                rate: RATE,
            })?));
        }
        left_out.row(cells);
    }
    let rule = model.open_set_rule().context("the model has no thresholds")?;
    let tail = |tail: gaborface::Tail| format!("{:.3} and {:.3}", tail.hundredth, tail.thousandth);
    let table = |table: Table| {
        Vec::from_iter(table.to_markdown().lines().filter(|line| line.starts_with('|'))).join("\n")
    };
    let facts = [
        ("fingerprint", format!("{:08x}", model.fingerprint())),
        ("megabytes", format!("{:.1}", model.to_bytes()?.len() as f64 / 1e6)),
        ("learned", table(learned)),
        ("verified", table(verified)),
        ("left_out", table(left_out)),
        ("pair", tail(rule.pair)),
        ("person", tail(rule.person)),
        ("crowd", tail(rule.crowd)),
        ("slope", format!("{:.2} and {:.2}", rule.slope, rule.least_consistency)),
        ("different", format!("{:.3}", rule.different)),
    ];
    let fill =
        |text: String, (name, value): (&str, String)| text.replace(&format!("{{{name}}}"), &value);
    Ok(facts.into_iter().fold(include_str!("card.md").to_owned(), fill))
}

/// Over all pairs, at 0.1% and 1% false matches.
fn verification_rates(model: &Model, people: &People) -> Result<[f64; 2]> {
    let (templates, ids) = (model.templates(&people.portraits)?, people.labels.ids());
    let (scores, mut sides) = (model.scores(&templates, &templates)?, [Vec::new(), Vec::new()]);
    for (a, b) in (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        sides[usize::from(ids[a] == ids[b])].push(scores[(a, b)]);
    }
    let rate = |far| -> Result<f64> {
        let threshold = gaborface_eval::threshold_at_far(&sides[0], far)?;
        Ok(sides[1].iter().filter(|&&score| score >= threshold).count() as f64
            / sides[1].len() as f64)
    };
    Ok([rate(0.001)?, rate(0.01)?])
}
