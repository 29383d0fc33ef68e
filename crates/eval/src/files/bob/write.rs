use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use super::Record;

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
/// Awkward names are respelt, in ways that keep different names different. In CSV, an apostrophe
/// guards a formula or outer white space. In columns, white space, `#` and `%` are percent-encoded.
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

/// `name` as one word that starts no comment.
fn word(name: &str) -> Cow<'_, str> {
    let is_special = |character: char| {
        character.is_whitespace() || character.is_control() || "%#".contains(character)
    };
    if name.is_empty() {
        return "%".into();
    } else if !name.contains(is_special) {
        return name.into();
    }
    let spell = |character: char| match character.to_string() {
        text if is_special(character) => text.bytes().map(|byte| format!("%{byte:02X}")).collect(),
        text => text,
    };
    name.chars().map(spell).collect()
}

/// `name` as a cell that a spreadsheet will not run and a reader will not trim.
fn inert(name: &str) -> Cow<'_, str> {
    let guard = |end: Option<char>, special: &str| {
        if end.is_none_or(|end| end.is_whitespace() || special.contains(end)) { "'" } else { "" }
    };
    match (guard(name.chars().next(), "'=+-@"), guard(name.chars().next_back(), "'")) {
        ("", "") => name.into(),
        (before, after) => [before, name, after].concat().into(),
    }
}
