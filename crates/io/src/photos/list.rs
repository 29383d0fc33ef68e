//! Lists of photos: CSV with a header, and OpenCV's `path;label`.

use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord, Trim};
use gaborface_tensor::{Eyes, Point};

use super::{Entry, has_photo_name};
use crate::{Cause, Error};

const SEPARATORS: [u8; 4] = *b";\t,|";
/// How many rows are searched for the header.
const HEADER_ROWS: usize = 20;

/// The headings of each column, in lower case and without punctuation.
const PATH: &[&str] = &["path", "filepath", "file", "filename", "image", "photo"];
const LABEL: &[&str] = &["label", "name", "person", "subject"];
const EYES: [&[&str]; 4] = [
    &["eye1x", "lefteyex"],
    &["eye1y", "lefteyey"],
    &["eye2x", "righteyex"],
    &["eye2y", "righteyey"],
];

/// Parses `text`, the content of the list at `path`.
///
/// A list has a header with the columns `path`, optionally `label`, and optionally all of
/// `eye1_x`, `eye1_y`, `eye2_x` and `eye2_y`, in any order and case. Commas, semicolons, tabs or
/// bars separate them. Other columns, and a title above the header, are ignored. With no header,
/// lines are OpenCV's `path;label`, with any of those separators.
///
/// A relative path starts from the list's folder or, if the photo is only there, from the working
/// directory, as in OpenCV.
///
/// ```
/// let entries = gaborface_io::parse_list("faces/all.csv", "Label;Path\nAda;a.jpg\n")?;
/// assert_eq!(entries[0].path, std::path::Path::new("faces/a.jpg"));
/// assert_eq!(entries[0].label.as_deref(), Some("Ada"));
/// # Ok::<(), gaborface_io::Error>(())
/// ```
pub fn parse_list(path: impl AsRef<Path>, text: &str) -> Result<Vec<Entry>, Error> {
    let path = path.as_ref();
    let folder = path.parent().unwrap_or(Path::new(""));
    let fault = |row: &StringRecord, problem| {
        // A record's position is where the reader resumed, which may be before empty lines.
        let start = row.position().map_or(0, |position| position.byte() as usize);
        let (before, after) = text.as_bytes().split_at(start);
        let gap = after.iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
        let line = 1 + before.iter().chain(gap).filter(|&&byte| byte == b'\n').count() as u64;
        Cause::List { line, problem }.at(path)
    };

    let Some((separator, title_rows, header)) = find_header(text) else {
        let splits =
            |&separator: &u8| rows(text, separator).last().is_some_and(|row| width(&row) > 1);
        let separator = SEPARATORS.into_iter().find(splits);
        let is_title = |row: &StringRecord| {
            separator.is_some() && width(row) == 1 && !has_photo_name(row[0].as_ref())
        };
        let entry = |row| opencv_entry(&row, folder).map_err(|problem| fault(&row, problem));
        return rows(text, separator.unwrap_or(b';')).skip_while(is_title).map(entry).collect();
    };
    let columns = Columns::new(&header).map_err(|problem| fault(&header, problem))?;
    // Lists that were joined end to end repeat their header.
    let body = rows(text, separator).skip(title_rows).filter(|row| *row != header);
    body.map(|row| columns.entry(&row, folder).map_err(|problem| fault(&row, problem))).collect()
}

/// The rows that are neither empty nor a comment.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    // Rows of any length from valid text cannot fail.
    let rows = builder.from_reader(text.as_bytes()).into_records().flatten();
    rows.filter(|row| width(row) > 0 && !row[0].starts_with("# "))
}

/// The number of fields up to the last that is not empty.
fn width(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|field| field.is_empty()).count()
}

/// The separator, the number of rows above the header, and the header.
fn find_header(text: &str) -> Option<(u8, usize, StringRecord)> {
    let with = |separator| {
        let mut first_rows = rows(text, separator).take(HEADER_ROWS).enumerate();
        let (index, row) = first_rows.find(|(_, row)| column(row, PATH).is_some())?;
        Some((separator, index, row))
    };
    SEPARATORS.into_iter().filter_map(with).min_by_key(|(_, index, _)| *index)
}

fn heading(field: &str) -> String {
    field.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The column with the earliest of `headings` that `header` has.
fn column(header: &StringRecord, headings: &[&str]) -> Option<usize> {
    headings.iter().find_map(|&wanted| header.iter().position(|field| heading(field) == wanted))
}

struct Columns {
    count: usize,
    path: usize,
    label: Option<usize>,
    eyes: Option<[usize; 4]>,
}

impl Columns {
    fn new(header: &StringRecord) -> Result<Self, String> {
        let mentions_eyes = header.iter().any(|field| {
            let heading = heading(field);
            heading.contains("eye") && heading.ends_with(['x', 'y'])
        });
        let eyes = match EYES.map(|headings| column(header, headings)) {
            [Some(x1), Some(y1), Some(x2), Some(y2)] => Some([x1, y1, x2, y2]),
            _ if mentions_eyes => {
                return Err("eyes need four columns: eye1_x, eye1_y, eye2_x and eye2_y".into());
            }
            _ => None,
        };
        let path = column(header, PATH).unwrap_or_default();
        Ok(Self { count: width(header), path, label: column(header, LABEL), eyes })
    }

    fn entry(&self, row: &StringRecord, folder: &Path) -> Result<Entry, String> {
        if width(row) > self.count {
            return Err(format!(
                "{} fields under {} headings; put quotes round a field that holds the separator",
                width(row),
                self.count
            ));
        }
        let field = |index| row.get(index).filter(|field| !field.is_empty());
        let path = field(self.path).ok_or("there is no path; add one, or remove the line")?;
        let eyes = match self.eyes.map(|columns| columns.map(field)) {
            None | Some([None, None, None, None]) => None,
            Some([Some(x1), Some(y1), Some(x2), Some(y2)]) => {
                Some(Eyes::new(point(x1, y1)?, point(x2, y2)?))
            }
            Some(_) => return Err("an eye coordinate is missing; give all four or none".into()),
        };
        let label = self.label.and_then(field).map(str::to_owned);
        Ok(Entry { path: resolve(path, folder), label, eyes })
    }
}

fn point(x: &str, y: &str) -> Result<Point, String> {
    let coordinate = |field: &str| {
        let groups_thousands = field.rsplit_once(',').is_some_and(|(_, digits)| digits.len() == 3);
        if groups_thousands {
            return Err(format!("`{field}` may be thousands or a fraction; write 1234 or 1.234"));
        }
        let value = field.replace(',', ".").parse().ok().filter(|value: &f32| value.is_finite());
        value.ok_or_else(|| format!("`{field}` is no eye coordinate; write a number of pixels"))
    };
    Ok(Point::new(coordinate(x)?, coordinate(y)?))
}

/// Some programs add a third field, which OpenCV ignores too.
fn opencv_entry(row: &StringRecord, folder: &Path) -> Result<Entry, String> {
    if !matches!(width(row), 2 | 3) || row[0].is_empty() || row[1].is_empty() {
        return Err("neither an image nor a list of photos; start a list with the header \
                    `path,label`, or write every line as `path;label`"
            .into());
    }
    Ok(Entry { path: resolve(&row[0], folder), label: Some(row[1].to_owned()), eyes: None })
}

/// The file that `listed` means. Lists made on Windows have backslashes.
fn resolve(listed: &str, folder: &Path) -> PathBuf {
    let portable = listed.replace('\\', "/");
    let places = [folder.join(listed), folder.join(&portable), listed.into(), portable.into()];
    places.into_iter().find(|place| place.exists()).unwrap_or_else(|| folder.join(listed))
}
