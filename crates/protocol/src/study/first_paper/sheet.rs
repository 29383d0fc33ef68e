//! The results of the first paper's experiments, as tables, plots and JSON.

use gaborface_report::{Axis, Cell, Plot, Table};
use serde_json::{Value, json};

use super::entries::{ENERGIES, Entry, METHODS, TABLE_1};
use crate::study::variants::{Survey, Tried};
use crate::{Difference, Figure, Part, Result, object};

/// The CPU seconds of the paper's Table 2, for the rows of Table 1.
const TABLE_2: [f64; 5] = [73.9, 74.2, 72.8, 60.5, 61.96];

/// One study's results, ready to be shown.
pub(super) struct Sheet<'a> {
    pub figures: &'a [&'a Figure],
    pub survey: &'a Survey,
    pub entries: &'a [Entry],
}

/// A variant's rate in one figure, against the best of those that it is compared with.
struct Standing {
    rate: Option<f64>,
    is_best: bool,
    difference: Option<Difference>,
}

impl Standing {
    fn cell(&self) -> Cell {
        let is_worse = self.difference.is_some_and(|difference| difference.is_significant);
        match self.rate {
            Some(rate) => {
                Cell::figure(format!("{}{:.1}", if is_worse { "*" } else { "" }, 100.0 * rate))
            }
            None => Cell::percent(None),
        }
        .strong(self.is_best)
    }
}

impl Sheet<'_> {
    fn tried(&self, entry: usize) -> &Tried {
        self.survey.of(&self.entries[entry].1)
    }

    /// For each entry and each figure, its standing among the entries that `are_rivals` with it.
    fn standings(&self, are_rivals: impl Fn(usize, usize) -> bool) -> Result<Vec<Vec<Standing>>> {
        let standing = |entry: usize, figure: usize| {
            let rivals = (0..self.entries.len()).filter(|&other| are_rivals(entry, other));
            let rivals = rivals.filter_map(|other| self.tried(other).outcomes.get(figure));
            let best = rivals.max_by(|a, b| a.rate().total_cmp(&b.rate()));
            let both = self.tried(entry).outcomes.get(figure).zip(best);
            Ok(Standing {
                rate: self.tried(entry).rate(figure),
                is_best: both.is_some_and(|(own, best)| own.rate() == best.rate()),
                difference: both.map(|(own, best)| Difference::between(own, best)).transpose()?,
            })
        };
        let row = |entry| (0..self.figures.len()).map(|figure| standing(entry, figure)).collect();
        (0..self.entries.len()).map(row).collect()
    }

    fn data(&self, standings: &[Vec<Standing>]) -> Value {
        let row = |(entry, standings): (usize, &Vec<Standing>)| {
            let by_figure = |value: fn(&Standing) -> Value| {
                object(
                    self.figures.iter().map(|figure| &figure.key).zip(standings.iter().map(value)),
                )
            };
            json!({
                "variant": self.entries[entry].0,
                "metrics": by_figure(|one| json!(one.rate)),
                "p_against_best": by_figure(|one| json!(one.difference.map(|test| test.p_value))),
                "significantly_worse": by_figure(|one| json!(one.difference.map(|test| test.is_significant))),
                "components": self.tried(entry).components,
                "notes": self.tried(entry).notes,
            })
        };
        standings.iter().enumerate().map(row).collect()
    }

    fn add_notes(&self, table: &mut Table) {
        for (entry, (name, _)) in self.entries.iter().enumerate() {
            for note in &self.tried(entry).notes {
                table.note(format!("{name}: {note}"));
            }
        }
    }

    /// As in the paper, feature sets are compared within each method.
    pub fn table_1(&self) -> Result<(Vec<Part>, Value)> {
        let standings = self.standings(|a, b| a % METHODS.len() == b % METHODS.len())?;
        let table = |(place, figure): (usize, &&Figure)| {
            let title = format!("Feature sets and methods: {}", figure.label);
            let mut table = Table::new(title, ["Features"].into_iter().chain(METHODS));
            for ((name, _, published), row) in TABLE_1.iter().zip(standings.chunks(METHODS.len())) {
                let cells = row.iter().zip(published).map(|(ours, rate)| {
                    ours[place].cell().remark(format!("FRGC {:.1}", 100.0 * rate))
                });
                table.row([Cell::from(*name)].into_iter().chain(cells));
            }
            table.note(
                "In per cent. Beside ours stand the published rank-1 rates on FRGC 1.0.4: the \
                 paper's Table 1.",
            );
            table.note(format!("* Worse than the best of its column {}.", Difference::RULE));
            self.add_notes(&mut table);
            Part::Table(table)
        };
        Ok((self.figures.iter().enumerate().map(table).collect(), self.data(&standings)))
    }

    /// A row for each entry, and a column for each figure.
    pub fn list(&self, title: &str, published: &str) -> Result<(Vec<Part>, Value)> {
        let standings = self.standings(|_, _| true)?;
        let labels = self.figures.iter().map(|figure| figure.label.as_str());
        let mut table =
            Table::new(title, ["Variant"].into_iter().chain(labels).chain(["Components"]));
        for (entry, row) in standings.iter().enumerate() {
            let (name, components) = (&*self.entries[entry].0, self.tried(entry).components);
            table.row(
                [name.into()]
                    .into_iter()
                    .chain(row.iter().map(Standing::cell))
                    .chain([components.into()]),
            );
        }
        table.note(format!(
            "In per cent. * Worse than the best of its column {}.",
            Difference::RULE
        ));
        self.add_notes(table.note(published));
        Ok((vec![Part::Table(table)], self.data(&standings)))
    }

    pub fn energy_sweep(&self) -> Result<(Vec<Part>, Value)> {
        let title = "The energy that PCA keeps, on Gabor + LBP with KDCV";
        let published = "In the paper's Fig. 5, on FRGC 1.0.4, the rate rises with the energy: by 30% \
                         between 70% and 85%.";
        let (mut parts, data) = self.list(title, published)?;
        let mut plot = Plot::new(title, Axis::percent("Energy kept"), Axis::percent("Rate"));
        for (place, figure) in self.figures.iter().enumerate() {
            let point =
                |(entry, kept)| Some((f64::from(kept) / 100.0, self.tried(entry).rate(place)?));
            plot = plot.line(&figure.label, ENERGIES.into_iter().enumerate().filter_map(point));
        }
        parts.push(Part::Plot(plot));
        Ok((parts, data))
    }

    pub fn cpu_times(&self) -> (Vec<Part>, Value) {
        let seconds = |entry: usize| {
            let sets = self.entries[entry].1.sets.iter();
            let reducing: f64 = sets.map(|set| self.survey.reduction_seconds[set]).sum();
            let matching = self.tried(entry).matching_seconds;
            [reducing, matching, reducing + matching]
        };
        let header = ["Features", "Features and PCA", "KDCV and scores", "Total", "Against Gabor"];
        let (mut table, mut data) = (Table::new("CPU seconds of a whole run", header), Vec::new());
        for (entry, published) in TABLE_2.into_iter().enumerate() {
            let (name, [reducing, matching, total]) = (&*self.entries[entry].0, seconds(entry));
            let ratio = Cell::number(total / seconds(0)[2], 2);
            table.row([
                name.into(),
                Cell::number(reducing, 2),
                Cell::number(matching, 2),
                Cell::number(total, 2).remark(format!("published {published}")),
                ratio.remark(format!("published {:.2}", published / TABLE_2[0])),
            ]);
            let stages =
                json!({"total": total, "features_and_pca": reducing, "kdcv_and_scores": matching});
            data.push(json!({"variant": name, "cpu_seconds": stages}));
        }
        table.note(
            "Summed over threads, without cropping. The published times are the paper's Table 2: \
             FRGC 1.0.4 on one 2.8 GHz processor.",
        );
        (vec![Part::Table(table)], data.into())
    }
}
