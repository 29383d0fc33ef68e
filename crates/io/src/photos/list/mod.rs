//! Lists of photos: CSV with a header, and OpenCV's `path;label`.

mod table;

use std::path::{Path, PathBuf};

use gaborface_tensor::{Eyes, Point};
use unicode_normalization::UnicodeNormalization;

use self::table::Row;
use super::Entry;
use crate::{Cause, Error};

/// The headings of each column, in lower case and without punctuation.
const PATH: &[&str] = &["path", "filepath", "imagepath", "file", "filename", "image", "photo"];
const LABEL: &[&str] = &["label", "name", "person", "subject", "identity", "class"];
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
/// lines are OpenCV's `path;label`, with any of those separators, or bare paths.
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
    let fault = |row: &Row, problem| Cause::List { line: row.line, problem }.at(path);

    let (header, rows) = table::read(text, PATH);
    if let (None, [first, second, ..]) = (&header, &rows[..])
        && is_unknown_header(first, second, folder)
    {
        let problem = "no heading in this header says which column holds the photos; call that \
                       column `path`, and that of the names `label`";
        return Err(fault(first, problem.into()));
    }
    let columns = header.map(|row| Columns::new(&row, &rows).map_err(|why| fault(&row, why)));
    let columns = columns.transpose()?;
    let entry = |row| match &columns {
        Some(columns) => columns.entry(row, folder),
        None => headless_entry(row, folder),
    };
    rows.iter().map(|row| entry(row).map_err(|problem| fault(row, problem))).collect()
}

/// Whether `first` neither looks like a photo's line nor leads to a file, while `second` does.
fn is_unknown_header(first: &Row, second: &Row, folder: &Path) -> bool {
    let leads_to_a_file = first.field(0).is_some_and(|path| resolve(path, folder).exists());
    !first.names_a_photo() && !leads_to_a_file && second.names_a_photo()
}

pub(super) fn lacks_label_column(text: &str) -> bool {
    let (header, _) = table::read(text, PATH);
    header.is_some_and(|header| header.fields.len() > 1 && header.column(LABEL).is_none())
}

/// What a list says that a photo is for, in an experiment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PhotoRole {
    /// It is learned from.
    Train,
    /// It is enrolled.
    Gallery,
    /// It is searched for.
    Probe,
}

pub(super) fn parse_roles(path: &Path, text: &str) -> Result<Option<Vec<PhotoRole>>, Error> {
    let (header, rows) = table::read(text, PATH);
    let Some(column) = header.and_then(|row| row.column(&["role"])) else { return Ok(None) };
    let role = |row: &Row| match &*row.field(column).unwrap_or_default().to_lowercase() {
        "train" | "training" => Ok(PhotoRole::Train),
        "gallery" => Ok(PhotoRole::Gallery),
        "probe" => Ok(PhotoRole::Probe),
        other => {
            let problem = format!("{other:?} is not a role; write train, gallery or probe");
            Err(Cause::List { line: row.line, problem }.at(path))
        }
    };
    rows.iter().map(role).collect::<Result<_, _>>().map(Some)
}

struct Columns {
    count: usize,
    path: usize,
    label: Option<usize>,
    eyes: Option<[usize; 4]>,
    /// Whether some coordinate has a comma that cannot mark thousands.
    has_decimal_commas: bool,
}

impl Columns {
    fn new(header: &Row, rows: &[Row]) -> Result<Self, String> {
        let is_eye = |heading: String| heading.contains("eye") && heading.ends_with(['x', 'y']);
        let eyes = match EYES.map(|headings| header.column(headings)) {
            [Some(x1), Some(y1), Some(x2), Some(y2)] => Some([x1, y1, x2, y2]),
            _ if header.headings().any(is_eye) => {
                return Err("eyes need four columns: eye1_x, eye1_y, eye2_x and eye2_y".into());
            }
            _ => None,
        };
        let has_decimal_commas = rows
            .iter()
            .flat_map(|row| eyes.iter().flatten().filter_map(|&column| row.field(column)))
            .any(|field| field.contains(',') && !may_group_thousands(field, ','));
        let (path, label) = (header.column(PATH).unwrap_or_default(), header.column(LABEL));
        Ok(Self { count: header.fields.len(), path, label, eyes, has_decimal_commas })
    }

    fn entry(&self, row: &Row, folder: &Path) -> Result<Entry, String> {
        if row.fields.len() > self.count {
            return Err(format!(
                "{} fields under {} headings; put quotes round a field that holds the separator",
                row.fields.len(),
                self.count
            ));
        }
        let path = row.field(self.path).ok_or("there is no path; add one, or remove the line")?;
        let entry = labelled(path, self.label.and_then(|column| row.field(column)), folder)?;
        let eyes = match self.eyes.map(|columns| columns.map(|column| row.field(column))) {
            None | Some([None, None, None, None]) => None,
            Some([Some(x1), Some(y1), Some(x2), Some(y2)]) => {
                Some(Eyes::new(self.point(x1, y1)?, self.point(x2, y2)?))
            }
            Some(_) => return Err("an eye coordinate is missing; give all four or none".into()),
        };
        Ok(Entry { eyes, ..entry })
    }

    fn point(&self, x: &str, y: &str) -> Result<Point, String> {
        let coordinate = |field: &str| {
            if may_group_thousands(field, if self.has_decimal_commas { '.' } else { ',' }) {
                return Err(format!(
                    "`{field}` may be thousands or a fraction; write thousands with no mark, and \
                     every fraction with a point"
                ));
            }
            let value = field.replace(',', ".").parse().ok().filter(|x: &f32| x.is_finite());
            value.ok_or_else(|| format!("`{field}` is no eye coordinate; write a number of pixels"))
        };
        Ok(Point::new(coordinate(x)?, coordinate(y)?))
    }
}

fn may_group_thousands(number: &str, mark: char) -> bool {
    number.rsplit_once(mark).is_some_and(|(_, digits)| digits.len() == 3)
}

fn headless_entry(row: &Row, folder: &Path) -> Result<Entry, String> {
    match (row.fields.len(), row.field(0), row.field(1)) {
        (1, Some(path), _) if row.names_a_photo() => labelled(path, None, folder),
        (2, Some(path), label) => labelled(path, label, folder),
        // OpenCV's numeric label may be followed by a description.
        (3, Some(path), Some(label)) if label.parse::<f64>().is_ok() => {
            labelled(path, Some(label), folder)
        }
        _ => Err("neither an image nor a list of photos; start a list with the header \
                  `path,label`, or write every line as `path;label`"
            .into()),
    }
}

fn labelled(path: &str, label: Option<&str>, folder: &Path) -> Result<Entry, String> {
    // An open quote would swallow the photos on all later lines.
    if path.contains('\n') || label.is_some_and(|label| label.contains('\n')) {
        return Err("a path or a label runs on into the next line; close its quotes".into());
    }
    Ok(Entry::new(resolve(path, folder), label.map(str::to_owned)))
}

/// The file that `listed` means. Windows writes backslashes, and macOS parts accents from letters.
fn resolve(listed: &str, folder: &Path) -> PathBuf {
    let plain = folder.join(listed);
    if plain.exists() {
        return plain;
    }
    let portable = listed.replace('\\', "/");
    let spellings = [listed, &portable, &portable.nfc().to_string(), &portable.nfd().to_string()];
    let places = [folder, Path::new("")].map(|base| spellings.map(|spelling| base.join(spelling)));
    places.into_iter().flatten().find(|place| place.exists()).unwrap_or(plain)
}
