use std::fs;
use std::path::Path;

use crate::{Cause, Error};

/// Reads a text file: UTF-8, or UTF-16 with a byte order mark. The mark is dropped, and every line
/// ending becomes `\n`.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let path = path.as_ref();
    let bytes = fs::read(path).map_err(|error| Cause::Read(error).at(path))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        return Err(Cause::NotText.at(path));
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    })
}
