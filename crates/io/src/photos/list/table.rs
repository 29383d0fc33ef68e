//! From the text of a list to its rows and its header.

use std::cmp::Reverse;

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::names::has_photo_name;

const SEPARATORS: [u8; 4] = *b";\t,|";
/// How many rows are searched for the header.
const HEADER_ROWS: usize = 20;

/// A row, without the empty fields at its end.
pub(super) struct Row {
    /// Where it starts, counted from 1.
    pub line: u64,
    pub fields: Vec<String>,
}

impl Row {
    /// A field, unless it is missing or empty.
    pub fn field(&self, column: usize) -> Option<&str> {
        self.fields.get(column).map(String::as_str).filter(|field| !field.is_empty())
    }

    /// The column with the earliest of `headings` that this row has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|&wanted| self.headings().position(|heading| heading == wanted))
    }

    /// The fields in lower case and without punctuation.
    pub fn headings(&self) -> impl Iterator<Item = String> {
        let plain =
            |field: &String| field.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        self.fields.iter().map(plain)
    }

    pub fn names_a_photo(&self) -> bool {
        self.fields.iter().any(|field| has_photo_name(field.as_ref()))
    }
}

/// The header, which has one of `headings`, if there is one; and the rows below it and any title.
pub(super) fn read(text: &str, headings: &[&str]) -> (Option<Row>, Vec<Row>) {
    // A title may look like a header, so the last one above the photos counts.
    let header_with = |separator| {
        let first_rows = rows(text, separator).take(HEADER_ROWS);
        let above = first_rows.take_while(|row| !row.names_a_photo());
        Some((separator, above.filter(|row| row.column(headings).is_some()).last()?))
    };
    let found = SEPARATORS.into_iter().filter_map(header_with);
    // Unsplit, `file,name` would pass for the one heading `filename`.
    let rank = |(_, header): &(u8, Row)| Reverse((header.line, header.fields.len()));
    if let Some((separator, header)) = found.min_by_key(rank) {
        // Lists that were joined end to end repeat their header.
        let is_data = |row: &Row| row.line > header.line && row.fields != header.fields;
        let body = rows(text, separator).filter(is_data).collect();
        return (Some(header), body);
    }
    let splits =
        |&separator: &u8| rows(text, separator).last().is_some_and(|row| row.fields.len() > 1);
    let separator = SEPARATORS.into_iter().find(splits);
    let is_title = |row: &Row| separator.is_some() && row.fields.len() == 1 && !row.names_a_photo();
    (None, rows(text, separator.unwrap_or(b';')).skip_while(is_title).collect())
}

/// The rows that are not empty, a comment or a Markdown fence.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    // Rows of any length from valid text cannot fail.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    records.map(|record| row(&record, text)).filter(|row| {
        row.fields
            .first()
            .is_some_and(|first| !first.starts_with("# ") && !first.starts_with("```"))
    })
}

fn row(record: &StringRecord, text: &str) -> Row {
    // A record's position is where the reader resumed, which may be before empty lines.
    let (start, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line()));
    let gap = text.as_bytes()[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
    let line = line + gap.filter(|&&byte| byte == b'\n').count() as u64;

    // The reader keeps the quotes of a field that starts with a space.
    let unquoted = |field: &str| {
        field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field).to_owned()
    };
    let width = record.len() - record.iter().rev().take_while(|field| field.is_empty()).count();
    Row { line, fields: record.iter().take(width).map(unquoted).collect() }
}
