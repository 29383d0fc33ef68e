use super::ScoreList;
use crate::files::FormatError;
use crate::files::text::{decode, parse_score};

/// The lines that are searched for a CSV header, which may stand below a title.
const HEADER_LINES: usize = 50;

/// The attack types of a probe that is no attack, as Bob, pandas, R and people write them.
const BONA_FIDE: [&str; 6] = ["", "none", "nan", "na", "null", "bonafide"];

/// Reads a list in any [`Layout`](super::Layout), or in bob.measure's two columns: 1 for genuine or
/// −1 for impostor, then the score. The content tells which. `distances` are negated, so that higher
/// means more alike. Scores are rounded to `f32`, and NaN, a failure to acquire, becomes −∞.
///
/// Presentation attacks are counted and left out: the lines with a `probe_attack_type`, or in
/// columns those whose probe's person is `attack`.
///
/// The text is UTF-8, or UTF-16 with a byte order mark. CSV may use commas, tabs, bars or
/// semicolons, the last also with decimal commas. In columns, lines that start with `#` are
/// comments, and names may hold spaces if tabs stand between them.
pub fn read(bytes: &[u8], distances: bool) -> Result<ScoreList, FormatError> {
    let text = decode(bytes)?;
    let sign = if distances { -1.0 } else { 1.0 };
    let list = match find_header(&text) {
        Some(header) => read_csv(&text, header, sign)?,
        None => read_columns(&text, sign)?,
    };
    match list.doubtful_names() {
        _ if list.is_empty() => Err(FormatError::Empty),
        Some([first, second]) => Err(FormatError::Lookalikes { first, second }),
        None => Ok(list),
    }
}

fn read_columns(text: &str, sign: f32) -> Result<ScoreList, FormatError> {
    let (mut list, mut fields, mut first_count) = (ScoreList::default(), Vec::new(), None);
    for (line, content) in (1..).zip(text.lines()) {
        fields.clear();
        fields.extend(content.split('\t').map(str::trim).filter(|field| !field.is_empty()));
        if fields.len() < 4 {
            fields.clear();
            fields.extend(content.split_whitespace());
        }
        if fields.first().is_none_or(|field| field.starts_with('#')) {
            continue;
        }
        let (needed, found) = (*first_count.get_or_insert(fields.len()), fields.len());
        match fields[..] {
            _ if found != needed => return Err(FormatError::Fields { line, needed, found }),
            [kind, score] => {
                let genuine = match kind.replace('−', "-").parse::<f32>() {
                    Ok(1.0) => true,
                    Ok(-1.0 | 0.0) => false,
                    _ => return Err(FormatError::UnknownLayout { line }),
                };
                list.push_anonymous(genuine, parse_score(score, sign, line)?);
            }
            [gallery, "attack", _, _] | [gallery, _, "attack", _, _] if gallery != "attack" => {
                list.attacks += 1;
            }
            [gallery, probe, label, score] | [gallery, _, probe, label, score] => {
                list.push(gallery, probe, label, parse_score(score, sign, line)?);
            }
            _ => return Err(FormatError::UnknownLayout { line }),
        }
    }
    Ok(list)
}

/// Where a CSV header stands, and how it separates its names.
struct Header {
    line: u64,
    offset: usize,
    separator: char,
}

fn find_header(text: &str) -> Option<Header> {
    let mut offset = 0;
    for (line, content) in (1..).zip(text.split_inclusive('\n').take(HEADER_LINES)) {
        let has_header = |&separator: &char| {
            let mut names = content.split(separator).map(plain_name);
            content.contains(separator)
                && names.any(|name| name == "probesubjectid" || name == "biorefsubjectid")
        };
        if let Some(separator) = [',', ';', '\t', '|'].into_iter().find(has_header) {
            return Some(Header { line, offset, separator });
        }
        offset += content.len();
    }
    None
}

/// A column's name without case, spaces or punctuation.
fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "")
}

fn read_csv(text: &str, header: Header, sign: f32) -> Result<ScoreList, FormatError> {
    let table = &text[header.offset..];
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(header.separator as u8)
        .flexible(true)
        .from_reader(table.as_bytes());
    // The reader is flexible and its input is valid text in memory, so it has no reason to fail.
    let not_text = |_| FormatError::NotText;
    let names: Vec<_> = reader.headers().map_err(not_text)?.iter().map(plain_name).collect();
    let column = |name: &'static str| {
        let mut matching = (0..names.len()).filter(|&col| names[col] == plain_name(name));
        matching
            .next()
            .filter(|_| matching.next().is_none())
            .ok_or(FormatError::Column { line: header.line, name })
    };
    let (gallery, probe, score) =
        (column("bio_ref_subject_id")?, column("probe_subject_id")?, column("score")?);
    let label = column("probe_key").or_else(|_| column("probe_template_id")).ok();
    let attack = column("probe_attack_type").ok();

    let (mut list, mut record) = (ScoreList::default(), csv::StringRecord::new());
    while reader.read_record(&mut record).map_err(not_text)? {
        // The reader stands past the record's line ending, if it has one.
        let end = reader.position();
        let line = header.line - 1 + end.line()
            - u64::from(table.as_bytes()[..end.byte() as usize].ends_with(b"\n"));
        let field = |col: usize| record.get(col).unwrap_or_default().trim();
        let Some(last) = (0..record.len()).rfind(|&col| !field(col).is_empty()) else { continue };
        if last >= names.len() || record.len() <= gallery.max(probe).max(score) {
            return Err(FormatError::Fields { line, needed: names.len(), found: record.len() });
        }
        if attack.is_some_and(|col| !BONA_FIDE.contains(&&*plain_name(field(col)))) {
            list.attacks += 1;
            continue;
        }
        if field(gallery).is_empty() || field(probe).is_empty() {
            return Err(FormatError::EmptyName { line });
        }
        let score = match field(score) {
            text if header.separator == ';' => parse_score(&text.replace(',', "."), sign, line)?,
            text => parse_score(text, sign, line)?,
        };
        list.push(field(gallery), field(probe), label.map_or("", field), score);
    }
    Ok(list)
}
