//! Signature sets and metadata. Elements are matched by local name, in any namespace or none.

use std::collections::HashMap;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use gaborface_io::Cause;
use gaborface_tensor::Eyes;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Error;
use crate::locate::stem_and_extensions;
use crate::sample::{annotated_eyes, parse_point};

/// One image of a signature set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    /// The person, such as `nd1S09001`.
    pub subject: String,
    /// The image, such as `nd1R99001`: the key into the metadata. If the presentation has no name, as
    /// in OpenBR's sets, it is the file's name without its extension.
    pub recording: String,
    /// The file, from the folder that holds `nd1`.
    pub file: String,
}

/// The text of a file, in the encoding that its XML declaration gives or else as any text is read.
pub(super) fn read_declared(path: &Path) -> Result<String, Error> {
    let unreadable = |error| gaborface_io::Error { path: path.into(), cause: Cause::Read(error) };
    let bytes = std::fs::read(path).map_err(unreadable)?;
    let declared = match Reader::from_reader(&bytes[..]).read_event() {
        Ok(Event::Decl(declaration)) => declaration
            .encoding()
            .and_then(Result::ok)
            .and_then(|label| Encoding::for_label(label.as_bytes())),
        _ => None,
    };
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    match declared.filter(|encoding| encoding.output_encoding() != UTF_8) {
        Some(encoding) => Ok(encoding.decode(&bytes).0.into_owned()),
        None => Ok(gaborface_io::read_text(path)?),
    }
}

/// Parses `text`, the content of the signature set at `path`, in document order.
pub fn parse_signature_set(path: &Path, text: &str) -> Result<Vec<Signature>, Error> {
    let mut signatures = Vec::new();
    let mut subject = None;
    visit_elements(path, text, |element| {
        match element.local_name().as_ref() {
            "biometric-signature" | "complex-biometric-signature" => {
                subject = Some(attribute(element, "name")?)
            }
            "presentation" => {
                let file = attribute(element, "file-name")?.replace('\\', "/");
                let stem = |_| stem_and_extensions(file.as_ref()).0.to_owned();
                signatures.push(Signature {
                    subject: subject.clone().ok_or("a presentation lies outside any signature")?,
                    recording: attribute(element, "name").unwrap_or_else(stem),
                    file,
                });
            }
            _ => {}
        }
        Ok(())
    })?;
    if signatures.is_empty() {
        return Err(damaged(path, 1, "no <presentation> lists an image"));
    }
    Ok(signatures)
}

/// Parses `text`, the content of the metadata at `path`, into the eyes of the recordings that have
/// both. Eyes that were annotated the wrong way round come out in order.
pub fn parse_metadata(path: &Path, text: &str) -> Result<HashMap<String, Eyes>, Error> {
    let mut eyes = HashMap::new();
    let (mut recording, mut points) = (String::new(), [None; 2]);
    visit_elements(path, text, |element| {
        let slot = match element.local_name().as_ref() {
            "LeftEyeCenter" => 0,
            "RightEyeCenter" => 1,
            "Recording" => {
                (recording, points) = (attribute(element, "recording_id")?, [None; 2]);
                return Ok(());
            }
            _ => return Ok(()),
        };
        // An unusable point leaves its image without eyes, which matters only if a set lists it.
        let coordinate = |name| attribute(element, name).unwrap_or_default();
        points[slot] = parse_point(&coordinate("x"), &coordinate("y"));
        eyes.extend(annotated_eyes(points).map(|found| (recording.clone(), found)));
        Ok(())
    })?;
    if eyes.is_empty() {
        return Err(damaged(
            path,
            1,
            "no <Recording> has a <LeftEyeCenter> and a <RightEyeCenter>",
        ));
    }
    Ok(eyes)
}

/// Calls `visit` at the start of each element, and checks that the document is whole.
fn visit_elements(
    path: &Path,
    text: &str,
    mut visit: impl FnMut(&BytesStart) -> Result<(), String>,
) -> Result<(), Error> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open = 0usize;
    let problem = loop {
        match reader.read_event() {
            Ok(Event::Start(element)) => match visit(&element) {
                Ok(()) => open += 1,
                Err(problem) => break problem,
            },
            Ok(Event::End(_)) => open = open.saturating_sub(1),
            Ok(Event::Eof) if open == 0 => return Ok(()),
            Ok(Event::Eof) => break "the file ends early".to_owned(),
            Ok(_) => {}
            Err(error) => break error.to_string(),
        }
    };
    let read = text.bytes().take(reader.buffer_position() as usize);
    let line = 1 + read.filter(|&byte| byte == b'\n').count();
    Err(damaged(path, line, &problem))
}

fn damaged(path: &Path, line: usize, problem: &str) -> Error {
    Error::malformed(path, line, format!("{problem}; restore the file from the distribution"))
}

fn attribute(element: &BytesStart, name: &str) -> Result<String, String> {
    let found = element.try_get_attribute(name).map_err(|error| error.to_string())?;
    let found = found.ok_or_else(|| format!("<{}> has no `{name}`", element.local_name()))?;
    let value =
        found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
    Ok(value.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_declaration_makes_text_latin_1() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |start: &[u8]| {
            std::fs::write(&file, [start, b"<a>\xe9</a>"].concat()).unwrap();
            read_declared(file.path())
        };
        let text = read(br#"<?xml version="1.0" encoding="ISO-8859-1"?>"#).unwrap();
        assert!(text.ends_with("<a>é</a>") && read(b"").is_err());
    }
}
