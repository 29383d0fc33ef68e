use unicode_normalization::UnicodeNormalization;

use crate::error::Refusal;

/// The stored form of a name: trimmed, and in Unicode's form NFC. macOS spells accents in folder
/// names differently from a keyboard, and both spellings must be one person.
pub fn normalised_name(name: &str) -> Result<String, Refusal> {
    let stored: String = name.trim().nfc().collect();
    if stored.is_empty() || stored.contains(char::is_control) {
        return Err(Refusal::Name(name.to_owned()));
    }
    Ok(stored)
}
