use std::fmt::{self, Display};

use unicode_width::UnicodeWidthStr;

use crate::Cell;
use crate::escape::{self, Html};

/// A table for a [`Report`](crate::Report), for Markdown or, through `Display`, for a terminal.
/// Columns that hold numbers are aligned to the right, and short rows are padded.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub(crate) title: String,
    /// The header comes first.
    pub(crate) rows: Vec<Vec<Cell>>,
    pub(crate) notes: Vec<String>,
}

impl Table {
    /// A table with no rows yet. The title may be empty.
    pub fn new(
        title: impl Into<String>,
        header: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let header = header.into_iter().map(|name| Cell::from(name.into())).collect();
        Self { title: title.into(), rows: vec![header], notes: Vec::new() }
    }

    /// Adds a row at the bottom.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> &mut Self {
        let mut row: Vec<Cell> = cells.into_iter().map(Into::into).collect();
        if row.len() > self.columns() {
            self.rows.iter_mut().for_each(|earlier| earlier.resize(row.len(), Cell::default()));
        }
        row.resize(self.columns(), Cell::default());
        self.rows.push(row);
        self
    }

    /// Adds a line of explanation below the table.
    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.notes.push(text.into());
        self
    }

    /// The title in bold, the table in GitHub's Markdown, and the notes.
    pub fn to_markdown(&self) -> String {
        let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
        let rule = |col| if self.is_numeric(col) { "---:" } else { "---" }.to_owned();
        let mut rows = self.texts(escape::markdown, ["**"; 2]);
        rows.insert(1, (0..self.columns()).map(rule).collect());
        let title =
            (!self.title.is_empty()).then(|| format!("**{}**\n\n", escape::markdown(&self.title)));
        let notes = self.notes.iter().map(|note| format!("\n{}\n", escape::markdown(note)));
        title.into_iter().chain(rows.iter().map(|row| line(row))).chain(notes).collect()
    }

    pub(crate) fn to_html(&self) -> String {
        let mut html = String::from("<div class=\"scroll\"><table>\n");
        for (at, row) in self.rows.iter().enumerate() {
            let tag = if at == 0 { "th" } else { "td" };
            html += "<tr>";
            for (col, cell) in row.iter().enumerate() {
                let class = if self.is_numeric(col) { " class=\"number\"" } else { "" };
                let (open, close) = if cell.strong { ("<strong>", "</strong>") } else { ("", "") };
                html += &format!("<{tag}{class}>{open}{}{close}", Html(&cell.text));
                html.extend(
                    cell.small_print()
                        .iter()
                        .map(|remark| format!("<small>{}</small>", Html(remark))),
                );
                html += &format!("</{tag}>");
            }
            html += "</tr>\n";
        }
        html += "</table></div>";
        html.extend(self.notes.iter().map(|note| format!("<p class=\"note\">{}</p>", Html(note))));
        html
    }

    pub(crate) fn columns(&self) -> usize {
        self.rows[0].len()
    }

    pub(crate) fn is_numeric(&self, col: usize) -> bool {
        self.rows.iter().any(|row| row[col].numeric)
    }

    /// Each cell on one line, with its remarks in brackets and `bold` around a strong entry.
    pub(crate) fn texts(&self, escape: fn(&str) -> String, bold: [&str; 2]) -> Vec<Vec<String>> {
        let text = |cell: &Cell| {
            let ([open, close], remarks) =
                (if cell.strong { bold } else { [""; 2] }, cell.small_print());
            let mut text = format!("{open}{}{close}", escape(&cell.text));
            if !remarks.is_empty() {
                text += &format!(" ({})", escape(&remarks.join("; ")));
            }
            text
        };
        self.rows.iter().map(|row| row.iter().map(text).collect()).collect()
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = self.texts(escape::terminal, [""; 2]);
        // Figures line up under each other however long the remarks after them are.
        for col in (0..self.columns()).filter(|&col| self.is_numeric(col)) {
            let tail =
                |text: &str, cells: &[Cell]| text.width().saturating_sub(cells[col].text.width());
            let longest =
                rows.iter().zip(&self.rows).map(|(row, cells)| tail(&row[col], cells)).max();
            for (row, cells) in rows.iter_mut().zip(&self.rows).skip(1) {
                let padding = longest.unwrap_or(0) - tail(&row[col], cells);
                row[col] += &" ".repeat(padding);
            }
        }
        let width = |col: usize| rows.iter().map(|row| row[col].width()).max().unwrap_or(0);
        let layout: Vec<_> =
            (0..self.columns()).map(|col| (width(col), self.is_numeric(col))).collect();
        rows.insert(1, layout.iter().map(|&(width, _)| "-".repeat(width)).collect());
        if !self.title.is_empty() {
            writeln!(out, "{}\n", escape::terminal(&self.title))?;
        }
        for row in rows {
            let pad = |(text, &(width, right)): (&String, &(usize, bool))| {
                let padding = " ".repeat(width - text.width());
                if right { padding + text } else { text.clone() + &padding }
            };
            let cells: Vec<_> = row.iter().zip(&layout).map(pad).collect();
            writeln!(out, "{}", cells.join("  ").trim_end())?;
        }
        if !self.notes.is_empty() {
            writeln!(out)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{}", escape::terminal(note)))
    }
}
