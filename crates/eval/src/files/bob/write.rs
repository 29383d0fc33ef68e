use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use super::Record;

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// The forms of a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// `gallery-person probe-person probe-label score`.
    FourColumns,
    /// `gallery-person gallery-label probe-person probe-label score`.
    FiveColumns,
    /// Named columns, which need include only `probe_subject_id`, `bio_ref_subject_id` and `score`.
    Csv,
}

/// Writes `records` as they come, with the digits needed to read each score back exactly.
///
/// Awkward names are respelt, in ways that keep different names different. `%` and control
/// characters are percent-encoded. In columns, so are white space, separators and whatever would
/// start a comment or a spreadsheet's formula. In CSV, an apostrophe guards a formula or outer
/// white space.
pub fn write<'a>(
    out: impl Write,
    layout: Layout,
    records: impl IntoIterator<Item = Record<'a>>,
) -> io::Result<()> {
    if layout == Layout::Csv {
        return write_csv(out, records);
    }
    let mut out = BufWriter::new(out);
    for record in records {
        write!(out, "{} ", word(record.gallery_person))?;
        if layout == Layout::FiveColumns {
            write!(out, "{} ", word(record.gallery_label))?;
        }
        writeln!(
            out,
            "{} {} {}",
            word(record.probe_person),
            word(record.probe_label),
            record.score
        )?;
    }
    out.flush()
}

fn write_csv<'a>(out: impl Write, records: impl IntoIterator<Item = Record<'a>>) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record([
        "probe_template_id",
        "probe_key",
        "probe_subject_id",
        "bio_ref_template_id",
        "bio_ref_subject_id",
        "score",
    ])?;
    for record in records {
        let Record { probe_label, probe_person, gallery_label, gallery_person, score } = record;
        for name in [probe_label, probe_label, probe_person, gallery_label, gallery_person] {
            out.write_field(inert(name).as_bytes())?;
        }
        out.write_record([score.to_string()])?;
    }
    out.flush()
}

/// `name` as one word that starts neither a comment nor a formula.
fn word(name: &str) -> Cow<'_, str> {
    let is_special = |place, character: char| {
        character.is_whitespace()
            || matches!(character, '#' | ',' | ';' | '|' | '"' | '\u{feff}')
            || place == 0 && FORMULA_STARTS.contains(&character)
    };
    if name.is_empty() { "%".into() } else { percent_encoded(name, is_special) }
}

/// `name` as a cell that a spreadsheet will not run and a reader will not trim.
fn inert(name: &str) -> Cow<'_, str> {
    let name = percent_encoded(name, |_, _| false);
    let is_guarded = |end: char| end.is_whitespace() || end == '\'';
    let before =
        name.is_empty() || name.starts_with(is_guarded) || name.starts_with(FORMULA_STARTS);
    match [before, name.ends_with(is_guarded)].map(|guard| if guard { "'" } else { "" }) {
        ["", ""] => name,
        [before, after] => [before, &name, after].concat().into(),
    }
}

/// Encodes `%`, control characters and those that are special at their place in `name`.
fn percent_encoded(name: &str, is_special: impl Fn(usize, char) -> bool) -> Cow<'_, str> {
    let is_encoded = |(place, character): (usize, char)| {
        character == '%' || character.is_control() || is_special(place, character)
    };
    if !name.char_indices().any(is_encoded) {
        return name.into();
    }
    let spell = |(place, character): (usize, char)| match character.to_string() {
        text if is_encoded((place, character)) => {
            text.bytes().map(|byte| format!("%{byte:02X}")).collect()
        }
        text => text,
    };
    name.char_indices().map(spell).collect()
}
