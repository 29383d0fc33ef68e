//! Plots and tables as CSV, and tables as LaTeX.

use crate::cell::percent;
use crate::escape::{latex, spreadsheet};
use crate::{Cell, Plot, Table};

fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let cells = row.iter().map(|cell| spreadsheet(cell));
        writer.write_record(cells).expect("rows of one length are written to memory");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory is flushed")).into_owned()
}

impl Plot {
    /// The points as CSV, with the columns `series`, x, y, `low` and `high`. Rates are fractions. A
    /// line's rows have y, and its band's rows have `low` and `high`.
    pub fn to_csv(&self) -> String {
        let header = ["series", &self.x.label, &self.y.label, "low", "high"].map(String::from);
        let rows = self.series.iter().flat_map(|series| {
            let line = series.points.iter().map(|&(x, y)| [Some(x), Some(y), None, None]);
            let band =
                series.band.iter().map(|&(x, at)| [Some(x), None, Some(at.low), Some(at.high)]);
            line.chain(band).map(|values| {
                let cells =
                    values.map(|value| value.map(|value| value.to_string()).unwrap_or_default());
                [series.name.clone()].into_iter().chain(cells).collect()
            })
        });
        to_csv([header.to_vec()].into_iter().chain(rows))
    }
}

impl Table {
    /// The header and the rows as CSV. Intervals and remarks get columns of their own, so that each
    /// figure is a plain number; a missing one is empty.
    pub fn to_csv(&self) -> String {
        let parts: Vec<Vec<[String; 4]>> =
            self.rows[1..].iter().map(|row| row.iter().map(parts).collect()).collect();
        let is_used = |&(col, part): &(usize, usize)| {
            part == 0 || parts.iter().any(|row| !row[col][part].is_empty())
        };
        let all = (0..self.columns()).flat_map(|col| (0..4).map(move |part| (col, part)));
        let used = Vec::from_iter(all.filter(is_used));
        let heading = |&(col, part): &(usize, usize)| {
            self.rows[0][col].text.clone() + ["", " low", " high", " remark"][part]
        };
        let rows = parts
            .iter()
            .map(|row| used.iter().map(|&(col, part)| row[col][part].clone()).collect());
        to_csv([used.iter().map(heading).collect()].into_iter().chain(rows))
    }

    /// A `tabular` that needs no package, under the title and the notes as comments.
    pub fn to_latex(&self) -> String {
        let comments = [&self.title].into_iter().chain(&self.notes).filter(|text| !text.is_empty());
        let mut text: String = comments.map(|text| format!("% {}\n", latex(text))).collect();
        let columns = (0..self.columns()).map(|col| if self.is_numeric(col) { 'r' } else { 'l' });
        text += &format!("\\begin{{tabular}}{{{}}}\n\\hline\n", String::from_iter(columns));
        for (at, row) in self.texts(latex, ["\\textbf{", "}"]).iter().enumerate() {
            text +=
                &format!("{} \\\\\n{}", row.join(" & "), if at == 0 { "\\hline\n" } else { "" });
        }
        text + "\\hline\n\\end{tabular}\n"
    }
}

/// A cell's value, the two ends of its interval, and its remarks.
fn parts(cell: &Cell) -> [String; 4] {
    let (value, star) = match cell.text.strip_prefix('*') {
        Some(value) if cell.numeric => (value, Some("*")),
        _ if cell.is_missing() => ("", None),
        _ => (&*cell.text, None),
    };
    let [low, high] = cell.interval.map(|at| [at.low, at.high].map(percent)).unwrap_or_default();
    let remarks = star.into_iter().chain(cell.remarks.iter().map(String::as_str));
    [value.to_owned(), low, high, Vec::from_iter(remarks).join("; ")]
}
