//! Results on standard output, progress and warnings on standard error, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU8, Ordering};

use anyhow::Result;
use gaborface_io::legible;
pub use gaborface_terminal::one_line;
use gaborface_terminal::{Bar, escaped};
use serde_json::{Value, json};

const DIFFERENT: u8 = 1;
const FAILED: u8 = 2;

pub struct Console {
    /// What the user typed.
    pub command_line: String,
    json: bool,
    status: AtomicU8,
    bar: Bar,
}

impl Console {
    pub fn new(json: bool, command_line: String) -> Self {
        Self { command_line, json, status: AtomicU8::new(0), bar: Bar::default() }
    }

    pub fn bar(&self) -> &Bar {
        &self.bar
    }

    /// Prints one result, in whichever form was asked for. The text may have several lines.
    pub fn result(&self, text: impl Display, object: Value) -> Result<()> {
        self.print(lines(text), object)
    }

    /// Prints several results: one text for all, or a line of JSON for each.
    pub fn results(&self, text: impl Display, objects: impl Iterator<Item = Value>) -> Result<()> {
        objects
            .take(if self.json { usize::MAX } else { 1 })
            .try_for_each(|object| self.result(&text, object))
    }

    /// Prints one result, whose text is a line with tabs between its `fields`.
    pub fn row(&self, fields: &[&str], object: Value) -> Result<()> {
        self.print(fields.iter().map(one_line).collect::<Vec<_>>().join("\t"), object)
    }

    fn print(&self, text: String, object: Value) -> Result<()> {
        // JSON allows the control codes from DEL upward to stand as they are.
        let as_json = |code| format!("\\u{:04x}", u32::from(code));
        let line = if self.json { escaped(object, as_json) } else { text };
        Ok(self.bar.suspend(|| writeln!(io::stdout(), "{line}"))?)
    }

    pub fn note(&self, text: impl Display) {
        self.bar.tell(one_line(text));
    }

    pub fn warn(&self, text: impl Display) {
        self.note(format_args!("warning: {text}"));
    }

    /// Names a file that could not be processed. The command goes on, and fails at its end.
    pub fn fail(&self, path: &Path, cause: impl Display) {
        let (path, cause) = (legible(path), format!("{cause:#}"));
        self.error(&one_line(format_args!("{path}: {cause}")));
        if self.json {
            // A closed pipe must not stop work whose product is a file.
            self.row(&[], json!({"path": path, "error": cause})).ok();
        }
    }

    pub fn has_failed(&self) -> bool {
        self.status.load(Ordering::Relaxed) == FAILED
    }

    pub fn exit_as_different(&self) {
        self.status.fetch_max(DIFFERENT, Ordering::Relaxed);
    }

    pub fn finish(self, outcome: Result<()>) -> u8 {
        if let Err(error) = unless_pipe_is_closed(outcome) {
            self.error(&lines(format_args!("{error:#}")));
        }
        self.bar.clear();
        self.status.into_inner()
    }

    fn error(&self, text: &str) {
        self.status.store(FAILED, Ordering::Relaxed);
        self.bar.tell(format_args!("error: {text}"));
    }
}

/// A reader that has stopped, as `head` does, is no failure.
pub fn unless_pipe_is_closed(outcome: Result<()>) -> Result<()> {
    let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        other => other,
    }
}

fn lines(text: impl Display) -> String {
    text.to_string().trim_end().split('\n').map(one_line).collect::<Vec<_>>().join("\n")
}

/// `1 photo`, `2 photos`, `2 people`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "person") => format!("{count} people"),
        _ => format!("{count} {noun}s"),
    }
}
