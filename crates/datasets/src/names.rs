//! Lists of image names, and their digests.

use std::fmt::Write;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::Error;

/// Whether `letter` may stand between fields.
pub(crate) fn separates(letter: char) -> bool {
    letter.is_whitespace() || ",;|\"".contains(letter)
}

/// The fields of each line that has any and is no comment, with the line's number.
pub(crate) fn fields(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let split = |line| str::split(line, separates).filter(|field| !field.is_empty()).collect();
    let lines = (1..).zip(text.lines().map(split));
    lines.filter(|(_, fields): &(_, Vec<&str>)| {
        fields.first().is_some_and(|first| !first.starts_with('#'))
    })
}

/// The name of a listed file in lower case, without folders or extensions.
pub(crate) fn bare(field: &str) -> String {
    let name = field.rsplit(['/', '\\']).next().unwrap_or(field);
    name.split('.').next().unwrap_or(name).to_lowercase()
}

/// Whether a [`bare`] field is near enough to a FERET or FRGC image's name to be meant as one.
pub(crate) fn resembles_name(field: &str) -> bool {
    let digits = field.chars().take_while(|letter| letter.is_numeric()).count();
    let has_subject = digits >= 5 && field.chars().count() > 5;
    let has_date =
        field.split('_').skip(1).any(|part| part.len() == 6 && part.parse::<u32>().is_ok());
    has_subject || has_date || field.starts_with("nd1r")
}

/// What `recognise` makes of the [`bare`] names in a list, in order.
///
/// A line may hold several names, and other fields. Lines above the first name are a title.
/// Whatever else might be a misspelt name is an error, whose advice is `expected`.
pub(crate) fn parse<T>(
    path: &Path,
    text: &str,
    expected: &str,
    recognise: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, Error> {
    let mut names = Vec::new();
    for (line, fields) in fields(text) {
        let fault = |field| {
            Error::malformed(
                path,
                line,
                format!("`{field}` is not {expected}; correct or remove it"),
            )
        };
        let before = names.len();
        for field in &fields {
            let name = bare(field);
            match recognise(&name) {
                Some(name) => names.push(name),
                None if resembles_name(&name) => return Err(fault(field)),
                None => {}
            }
        }
        if before > 0 && names.len() == before {
            return Err(fault(&fields[0]));
        }
    }
    if names.is_empty() {
        return Err(Error::malformed(
            path,
            1,
            format!("no images are listed; write {expected} on each line"),
        ));
    }
    Ok(names)
}

/// The SHA-256 of `names`, each followed by a line feed, in hexadecimal.
pub(crate) fn digest<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let hash = |hasher: Sha256, name| hasher.chain_update(name).chain_update("\n");
    let bytes = names.into_iter().fold(Sha256::new(), hash).finalize();
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}
