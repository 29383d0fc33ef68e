//! Keeps users' text as text in each kind of output.

use std::fmt::{self, Display, Write};

/// Text that is safe in an element or a quoted attribute.
pub(crate) struct Html<'a>(pub &'a str);

impl Display for Html<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '&' => out.write_str("&amp;"),
            '"' => out.write_str("&quot;"),
            '\'' => out.write_str("&#39;"),
            _ => out.write_char(character),
        })
    }
}

/// Text that cannot break a line or command a terminal.
pub(crate) fn terminal(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Text that has no inline meaning in Markdown.
pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in terminal(text).chars() {
        if r"\`*_[]<>|&~$#".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Text without the characters that XML forbids.
pub(crate) fn xml(text: &str) -> String {
    terminal(text).replace(['\u{fffe}', '\u{ffff}'], " ")
}

/// Text that a spreadsheet will not compute.
pub(crate) fn spreadsheet(text: &str) -> String {
    let text = terminal(text);
    let is_live =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_live { format!("'{text}") } else { text }
}

/// Text that LaTeX prints as it is. Our own symbols get commands, which pdfLaTeX needs.
pub(crate) fn latex(text: &str) -> String {
    let mut escaped = String::new();
    for character in terminal(text).chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // After the end of a row, these would be taken for its options.
            '[' | ']' | '*' => escaped.extend(['{', character, '}']),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '–' => escaped += "--",
            '−' => escaped += "$-$",
            '±' => escaped += r"$\pm$",
            'π' => escaped += r"$\pi$",
            'σ' => escaped += r"$\sigma$",
            _ => escaped.push(character),
        }
    }
    escaped
}
