//! Results on standard output, progress and warnings on standard error, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU8, Ordering};

use anyhow::Result;
use gaborface::Progress;
use gaborface_io::legible;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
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

/// One line of progress, shown only on a terminal.
#[derive(Clone)]
pub struct Bar(ProgressBar);

impl Bar {
    pub fn show(&self, Progress { stage, done, total }: Progress) {
        self.show_as(stage, done, total);
    }

    pub fn show_as(&self, stage: &str, done: usize, total: usize) {
        let stage = one_line(stage);
        if self.0.message() != stage {
            let layout = match total {
                1 => "{msg}…",
                _ => "{msg} [{bar:30}] {pos}/{len}, {eta} left",
            };
            let style = ProgressStyle::with_template(layout).expect("the layouts are valid");
            if self.0.message().is_empty() {
                self.0.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.0.set_style(style.progress_chars("=> "));
            self.0.set_message(stage);
            self.0.set_length(total as u64);
            self.0.reset();
        }
        self.0.set_position(done as u64);
    }

    pub fn step(&self) {
        self.0.inc(1);
    }

    /// Writes a line above the bar.
    pub fn tell(&self, text: &str) {
        // If standard error is closed, there is nowhere to say so.
        self.0.suspend(|| writeln!(io::stderr(), "{text}")).ok();
    }
}

impl Console {
    pub fn new(json: bool, command_line: String) -> Self {
        Self { command_line, json, status: AtomicU8::new(0), bar: Bar(ProgressBar::hidden()) }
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
        Ok(self.bar.0.suspend(|| writeln!(io::stdout(), "{line}"))?)
    }

    pub fn note(&self, text: impl Display) {
        self.bar.tell(&one_line(text));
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
        self.bar.0.finish_and_clear();
        self.status.into_inner()
    }

    fn error(&self, text: &str) {
        self.status.store(FAILED, Ordering::Relaxed);
        self.bar.tell(&format!("error: {text}"));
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

/// Names may hold control codes, which a terminal would obey and a script would split on.
pub fn one_line(text: impl Display) -> String {
    escaped(text, |code| code.escape_debug().to_string())
}

fn lines(text: impl Display) -> String {
    text.to_string().trim_end().split('\n').map(one_line).collect::<Vec<_>>().join("\n")
}

fn escaped(text: impl Display, spell: impl Fn(char) -> String) -> String {
    let mut plain = String::new();
    for letter in text.to_string().chars() {
        if letter.is_control() { plain += &spell(letter) } else { plain.push(letter) }
    }
    plain
}

/// `1 photo`, `2 photos`, `2 people`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "person") => format!("{count} people"),
        _ => format!("{count} {noun}s"),
    }
}
