//! What the readers of text share, and the files that hold one kind of score.

use std::borrow::Cow;

use super::error::FormatError;

/// The text of UTF-8, or of UTF-16 with a byte order mark, with every line ending as `\n`.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, FormatError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        return Err(FormatError::NotText);
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    })
}

/// `sign` times the score in `text`, or NaN, which is how Bob marks a failure to acquire.
pub(super) fn parse_score(text: &str, sign: f32, line: u64) -> Result<f32, FormatError> {
    let number = text.parse::<f32>().or_else(|_| text.replace('−', "-").parse()).ok();
    let score = number.map(|score| sign * score).filter(|&score| score != f32::INFINITY);
    score.ok_or_else(|| FormatError::Score { line, text: text.chars().take(40).collect() })
}

/// Reads pyeer's layout, in which the last field of each line is a score.
pub(super) fn last_column(bytes: &[u8], distances: bool) -> Result<Vec<f32>, FormatError> {
    let (mut scores, mut first_count) = (Vec::new(), None);
    for (line, content) in (1..).zip(decode(bytes)?.lines()) {
        let fields = content.split_whitespace();
        let last = fields.clone().next_back().filter(|_| !content.trim_start().starts_with('#'));
        let Some(last) = last else { continue };
        let found = fields.count();
        let needed = *first_count.get_or_insert(found);
        if found != needed {
            return Err(FormatError::Fields { line, needed, found });
        }
        scores.push(parse_score(last, if distances { -1.0 } else { 1.0 }, line)?);
    }
    if scores.is_empty() { Err(FormatError::Empty) } else { Ok(scores) }
}

/// The scores 0, 1, 2, …, each as often as its line says.
pub(super) fn counted(bytes: &[u8], distances: bool) -> Result<Vec<f32>, FormatError> {
    const MOST_SCORES: f64 = 2e7;
    let counts = last_column(bytes, false)?;
    let total: f64 = counts.iter().copied().map(f64::from).sum();
    if !(1.0..=MOST_SCORES).contains(&total) || counts.iter().any(|&n| n < 0.0 || n.fract() != 0.0)
    {
        return Err(FormatError::NotAHistogram);
    }
    let sign = if distances { -1.0 } else { 1.0 };
    let bin =
        |(score, count): (usize, f32)| std::iter::repeat_n(sign * score as f32, count as usize);
    Ok(counts.into_iter().enumerate().flat_map(bin).collect())
}
