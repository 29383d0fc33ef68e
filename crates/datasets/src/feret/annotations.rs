//! Each image's file and eyes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gaborface_io::read_text;
use gaborface_tensor::{Eyes, Point};

use super::lists::is_image_name;
use crate::locate::stem_and_extensions;
use crate::names::{bare, fields, resembles_name, separates};
use crate::sample::{annotated_eyes, parse_point};
use crate::{Error, Sample};

/// The files that have the best claim to each image name.
type Index = HashMap<String, Vec<PathBuf>>;

/// The files of a copy, by image name.
pub(super) struct Catalogue {
    /// Where a missing image is said to belong.
    folder: PathBuf,
    images: Index,
    ground_truths: Index,
    coordinates: HashMap<String, Eyes>,
}

impl Catalogue {
    /// Picks the images and ground truths out of `files`, by their extensions.
    pub(super) fn new(
        folder: &Path,
        files: &[PathBuf],
        images: &[&str],
        ground_truth: &str,
    ) -> Self {
        let (images, ground_truths) =
            (index(files, images, "data/images"), index(files, &[ground_truth], "name_value"));
        Self { folder: folder.to_owned(), images, ground_truths, coordinates: HashMap::new() }
    }

    pub(super) fn has_images(&self) -> bool {
        !self.images.is_empty()
    }

    pub(super) fn use_coordinates(&mut self, path: &Path) -> Result<(), Error> {
        self.coordinates = parse_coordinates(path, &read_text(path)?)?;
        Ok(())
    }

    pub(super) fn samples(&self, names: &[String]) -> Result<Vec<Sample>, Error> {
        let sample = |name: &String| {
            let eyes = match (self.coordinates.get(name), only(&self.ground_truths, name)?) {
                (None, Some(path)) => parse_ground_truth(path, &read_text(path)?)?,
                (eyes, _) => eyes.copied(),
            };
            let path = only(&self.images, name)?.cloned().unwrap_or_else(|| self.folder.join(name));
            Ok(Sample { id: name.clone(), path, label: name[..5].to_owned(), eyes })
        };
        names.iter().map(sample).collect()
    }
}

/// The `files` with one of `extensions`. Those in the `official` folder hide all others of their name,
/// and within a folder the earliest extension does.
fn index(files: &[PathBuf], extensions: &[&str], official: &str) -> Index {
    let mut claims: HashMap<String, Vec<(usize, &PathBuf)>> = HashMap::new();
    for file in files {
        let (stem, extension) = stem_and_extensions(file);
        if let Some(rank) = extensions.iter().position(|wanted| *wanted == extension) {
            claims.entry(stem.to_lowercase()).or_default().push((rank, file));
        }
    }
    let is_official = |file: &Path| file.parent().is_some_and(|folder| folder.ends_with(official));
    let best = |(name, mut files): (String, Vec<(usize, &PathBuf)>)| {
        if files.iter().any(|(_, file)| is_official(file)) {
            files.retain(|(_, file)| is_official(file));
        }
        files.sort_by_key(|&(rank, file)| (file.parent(), rank));
        files.dedup_by_key(|(_, file)| file.parent().map(Path::to_owned));
        (name, files.into_iter().map(|(_, file)| file.clone()).collect())
    };
    claims.into_iter().filter(|(name, _)| is_image_name(name)).map(best).collect()
}

/// The file of `name`, if there is one. Several must be exact copies.
fn only<'a>(index: &'a Index, name: &str) -> Result<Option<&'a PathBuf>, Error> {
    let Some([first, others @ ..]) = index.get(name).map(Vec::as_slice) else { return Ok(None) };
    let content = |file: &PathBuf| std::fs::read(file).ok();
    match others.iter().find(|other| content(other) != content(first)) {
        Some(second) => Err(Error::Clash { first: first.clone(), second: second.clone() }),
        None => Ok(Some(first)),
    }
}

/// Parses `text`, the content of a grey `.gnd` or a colour `.txt` ground truth at `path`. An eye
/// that is empty or a word, such as `unknown`, leaves the image without eyes.
pub fn parse_ground_truth(path: &Path, text: &str) -> Result<Option<Eyes>, Error> {
    let mut points = [None; 2];
    for (line, content) in (1..).zip(text.lines()) {
        let Some((key, value)) = content.split_once('=') else { continue };
        let point = match &*key.trim().to_lowercase() {
            "left_eye_coords" | "left_eye_coordinates" => &mut points[0],
            "right_eye_coords" | "right_eye_coordinates" => &mut points[1],
            _ => continue,
        };
        let fault =
            || Error::malformed(path, line, "an eye needs two numbers, `x y`; correct or empty it");
        *point = match value.split_whitespace().collect::<Vec<_>>()[..] {
            [] => None,
            _ if !value.contains(|letter: char| letter.is_ascii_digit()) => None,
            [x, y] => Some(parse_point(x, y).ok_or_else(fault)?),
            _ => return Err(fault()),
        };
    }
    Ok(annotated_eyes(points))
}

/// Parses `text`, the content of CSU's coordinate file at `path`, into eyes by image name.
///
/// Lines are `name x1 y1 x2 y2`, and may go on to the nose and the mouth. Commas, bars or
/// semicolons may take the place of white space, the last also with decimal commas.
pub fn parse_coordinates(path: &Path, text: &str) -> Result<HashMap<String, Eyes>, Error> {
    let lines: Vec<_> = text.lines().collect();
    let is_title = |(_, fields): &(_, Vec<&str>)| {
        let numbers = fields.iter().filter(|field| field.parse::<f32>().is_ok()).count();
        numbers < 4 && !fields.iter().any(|field| resembles_name(&bare(field)))
    };
    let mut eyes = HashMap::new();
    for (line, fields) in fields(text).skip_while(is_title) {
        let fault = |problem| Error::malformed(path, line, problem);
        let name = bare(fields[0]);
        let points = eye_points(lines[line - 1]).filter(|_| is_image_name(&name)).ok_or_else(|| {
            fault(
                "expected `image x1 y1 x2 y2` in this order, with decimal points, then both the \
                 nose and the mouth or neither; correct or remove the line",
            )
        })?;
        if let Some(found) = annotated_eyes(points.map(Some))
            && eyes.insert(name, found).is_some_and(|earlier| earlier != found)
        {
            return Err(fault("an earlier line gives this image other eyes; remove one of them"));
        }
    }
    if eyes.is_empty() {
        return Err(Error::malformed(path, 1, "no eyes are listed; write `name x1 y1 x2 y2`"));
    }
    Ok(eyes)
}

/// The first two points after the name in `line`.
fn eye_points(line: &str) -> Option<[Point; 2]> {
    let after_name =
        line.trim_start_matches(separates).trim_start_matches(|letter| !separates(letter));
    let rest = after_name.trim_start_matches('"').trim_start();
    let cells: Vec<String> = match rest.chars().next()? {
        ';' => rest[1..].split(';').map(|cell| cell.replace(',', ".")).collect(),
        separator @ (',' | '|') => rest[1..].split(separator).map(str::to_owned).collect(),
        _ => rest.split_whitespace().map(str::to_owned).collect(),
    };
    let cells: Vec<&str> = cells.iter().map(|cell| unquoted(cell.trim())).collect();
    // With any other count a number was lost, and those after it may have moved up.
    let numbers = cells.iter().take_while(|cell| cell.parse::<f32>().is_ok()).count();
    match (numbers, &cells[..]) {
        (4 | 8.., [x1, y1, x2, y2, ..]) => Some([parse_point(x1, y1)?, parse_point(x2, y2)?]),
        _ => None,
    }
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(cell)
}
