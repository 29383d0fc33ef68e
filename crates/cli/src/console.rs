//! Results on standard output, progress and warnings on standard error, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU8, Ordering};

use anyhow::Result;
use gaborface::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::{Value, json};

const DIFFERENT: u8 = 1;
const FAILED: u8 = 2;

pub struct Console {
    json: bool,
    status: AtomicU8,
    bar: Bar,
}

/// One line of progress, shown only on a terminal.
#[derive(Clone)]
pub struct Bar(ProgressBar);

impl Bar {
    pub fn show(&self, Progress { stage, done, total }: Progress) {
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
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json, status: AtomicU8::new(0), bar: Bar(ProgressBar::hidden()) }
    }

    pub fn bar(&self) -> &Bar {
        &self.bar
    }

    /// Prints one result, in whichever form was asked for.
    pub fn result(&self, text: impl Display, object: Value) -> Result<()> {
        let line = if self.json { object.to_string() } else { harmless(text) };
        Ok(self.bar.0.suspend(|| writeln!(io::stdout(), "{line}"))?)
    }

    pub fn note(&self, text: impl Display) {
        // If standard error is closed, there is nowhere to say so.
        self.bar.0.suspend(|| writeln!(io::stderr(), "{}", harmless(text))).ok();
    }

    pub fn warn(&self, text: impl Display) {
        self.note(format_args!("warning: {text}"));
    }

    /// Names a file that could not be processed. The command goes on, and fails at its end.
    pub fn fail(&self, path: &Path, cause: impl Display) {
        let cause = format!("{cause:#}");
        self.error(format_args!("{}: {cause}", path.display()));
        if self.json {
            // A closed pipe must not stop work whose product is a file.
            self.result("", json!({"path": path.to_string_lossy(), "error": cause})).ok();
        }
    }

    pub fn exit_as_different(&self) {
        self.status.fetch_max(DIFFERENT, Ordering::Relaxed);
    }

    pub fn finish(self, outcome: Result<()>) -> ExitCode {
        let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
        match outcome {
            Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
                self.error(format_args!("{error:#}"));
            }
            _ => {}
        }
        self.bar.0.finish_and_clear();
        self.status.into_inner().into()
    }

    fn error(&self, text: impl Display) {
        self.status.store(FAILED, Ordering::Relaxed);
        self.note(format_args!("error: {text}"));
    }
}

/// File names may hold control codes, which a terminal would obey.
fn harmless(text: impl Display) -> String {
    let is_code = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    text.to_string().trim_end().replace(is_code, "\u{fffd}")
}

/// `1 photo`, `2 photos`, `2 people`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "person") => format!("{count} people"),
        _ => format!("{count} {noun}s"),
    }
}
