use unicode_normalization::UnicodeNormalization;

use crate::error::Refusal;

/// What a stranger is called in text, and so nobody's name.
pub const UNKNOWN: &str = "unknown";

/// One spelling for all the ways of typing a name: trimmed, with full-width and half-width letters
/// as the usual ones, and in Unicode's form NFC. macOS spells accents in folder names differently
/// from a keyboard, and an East Asian keyboard has two widths.
pub fn canonical_name(name: &str) -> String {
    let mut folded = String::new();
    for letter in name.trim().chars() {
        match letter {
            '\u{3000}' | '\u{ff00}'..='\u{ffef}' => folded.extend(letter.nfkc()),
            _ => folded.push(letter),
        }
    }
    if folded.is_ascii() { folded } else { folded.trim().nfc().collect() }
}

/// The [canonical](canonical_name) form of a name that somebody may be given.
pub fn normalised_name(name: &str) -> Result<String, Refusal> {
    let stored = canonical_name(name);
    if stored.is_empty() || stored.contains(char::is_control) {
        return Err(Refusal::Name(name.to_owned()));
    }
    if stored.eq_ignore_ascii_case(UNKNOWN) {
        return Err(Refusal::ReservedName(stored));
    }
    Ok(stored)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_and_accents_fold_but_other_signs_stay() {
        for (typed, stored) in [
            (" Ａｄａ", "Ada"),
            ("山田\u{3000}太郎", "山田 太郎"),
            ("ｶﾞｸ", "ガク"),
            ("Henry Ⅷ²", "Henry Ⅷ²"),
        ] {
            assert_eq!(normalised_name(typed).unwrap(), stored);
        }
        assert!(matches!(normalised_name("Ｕnknown"), Err(Refusal::ReservedName(_))));
    }
}
