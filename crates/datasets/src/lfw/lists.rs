//! The lists of people and of pairs.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gaborface_io::read_text;

use crate::Error;
use crate::names::fields;

/// Image numbers have four digits.
const MOST_IMAGES: usize = 9_999;

pub(super) struct Person {
    pub(super) name: String,
    pub(super) images: usize,
    pub(super) fold: usize,
}

/// A person's name and the number of one of their images.
type Side = (String, usize);

fn image_number(field: &str) -> Option<usize> {
    field.parse().ok().filter(|number| (1..=MOST_IMAGES).contains(number))
}

/// The fields of each line, below any title or header, which holds no number.
fn rows(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let is_title = |field: &&str| field.parse::<usize>().is_err();
    fields(text).skip_while(move |(_, fields)| fields.iter().all(is_title))
}

fn damaged(path: &Path, line: usize, problem: &str) -> Error {
    Error::malformed(path, line, format!("{problem}; restore the published file"))
}

/// Reads lines of `name images`. A line with one number, a count, starts a new fold.
///
/// Nobody may be listed twice, nor be one of `others`: a person who is tested must not be trained on.
pub(super) fn people(path: &Path, others: &[Person]) -> Result<Vec<Person>, Error> {
    let text = read_text(path)?;
    let mut listed: HashSet<_> = others.iter().map(|person| &*person.name).collect();
    let mut people: Vec<Person> = Vec::new();
    let mut fold = 0;
    for (line, fields) in rows(&text) {
        match (&fields[..], fields.get(1).and_then(|field| image_number(field))) {
            ([count], _) if count.parse::<usize>().is_ok() => {
                fold = people.last().map_or(0, |last| last.fold + 1);
            }
            (&[name, _], Some(_)) if !listed.insert(name) => {
                return Err(damaged(path, line, &format!("`{name}` has been listed before")));
            }
            (&[name, _], Some(images)) => {
                people.push(Person { name: name.to_owned(), images, fold })
            }
            _ => return Err(damaged(path, line, "expected `name images`")),
        }
    }
    if people.is_empty() { Err(damaged(path, 1, "nobody is listed")) } else { Ok(people) }
}

/// Reads the pairs of all folds, each of which must stay within one fold of `fold_of`.
pub(super) fn pairs(path: &Path, fold_of: &HashMap<&str, usize>) -> Result<Vec<[Side; 2]>, Error> {
    let text = read_text(path)?;
    let mut pairs = Vec::new();
    for (line, fields) in rows(&text) {
        let fault = |problem: &str| damaged(path, line, problem);
        let syntax = "expected `name i j` or `name1 i name2 j`";
        let (first, i, second, j) = match fields[..] {
            [folds, _] if pairs.is_empty() && folds.parse::<usize>().is_ok() => continue,
            [name, i, j] => (name, i, name, j),
            [first, i, second, j] => (first, i, second, j),
            _ => return Err(fault(syntax)),
        };
        let (i, j) = image_number(i).zip(image_number(j)).ok_or_else(|| fault(syntax))?;
        let fold = |name| {
            fold_of.get(name).ok_or_else(|| fault(&format!("`{name}` is not in people.txt")))
        };
        if fold(first)? != fold(second)? {
            return Err(fault("the pair is not within one fold of people.txt"));
        }
        pairs.push([(first.to_owned(), i), (second.to_owned(), j)]);
    }
    if pairs.is_empty() { Err(damaged(path, 1, "no pairs are listed")) } else { Ok(pairs) }
}
