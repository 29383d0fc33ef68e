use std::fs;
use std::path::Path;

use crate::{Cause, Error};

/// Reads a text file: UTF-8, or UTF-16 with a byte order mark. The mark is dropped, and every line
/// ending becomes `\n`.
///
/// Anything else is refused, since nothing in a file says which of the older encodings it is in.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let path = path.as_ref();
    let bytes = fs::read(path).map_err(|error| Cause::Read(error).at(path))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    let line = |offset: usize| text[..offset].split('\n').count() as u64;
    if malformed {
        let line = text.find(char::REPLACEMENT_CHARACTER).map_or(1, line);
        return Err(Cause::NotText { line }.at(path));
    }
    match text.find('\0') {
        Some(offset) => Err(Cause::Nul { line: line(offset) }.at(path)),
        None => Ok(text),
    }
}
