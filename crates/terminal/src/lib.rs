//! What a terminal shows while work goes on.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// One line of progress on standard error, drawn only if that is a terminal. Its clones share the
/// line, which is cleared when the last of them is dropped.
#[derive(Debug, Clone)]
pub struct Bar(ProgressBar);

impl Default for Bar {
    fn default() -> Self {
        Self(ProgressBar::hidden().with_finish(ProgressFinish::AndClear))
    }
}

impl Bar {
    /// A bar whose stages belong to the work called `title`.
    pub fn titled(title: impl Display) -> Self {
        let bar = Self::default();
        bar.set_title(title);
        bar
    }

    /// Names the work that the next stages belong to.
    pub fn set_title(&self, title: impl Display) {
        self.0.set_prefix(one_line(title) + ": ");
    }

    /// Enters or continues `stage`, of whose `total` steps `done` are over.
    pub fn show(&self, stage: &str, done: usize, total: usize) {
        let stage = one_line(stage);
        if self.0.message() != stage || self.0.length() != Some(total as u64) || done == 0 {
            let layout = match total {
                1 => "{prefix}{msg}…",
                _ => "{prefix}{msg} [{bar:30}] {pos}/{len}, {eta} left",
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

    /// Counts one more step of the present stage as over.
    pub fn step(&self) {
        self.0.inc(1);
    }

    /// Writes a line above the bar.
    pub fn tell(&self, text: impl Display) {
        // If standard error is closed, there is nowhere to say so.
        self.suspend(|| writeln!(io::stderr(), "{text}")).ok();
    }

    /// Hides the bar while `write` prints.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.0.suspend(write)
    }

    /// Takes the bar away, whatever clones remain.
    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}

/// Names may hold control codes, which a terminal would obey and a script would split on.
///
/// ```
/// assert_eq!(gaborface_terminal::one_line("Ada\n\u{1b}[2J"), r"Ada\n\u{1b}[2J");
/// ```
pub fn one_line(text: impl Display) -> String {
    escaped(text, |code| code.escape_debug().to_string())
}

/// `text`, with each control code as `spell` writes it.
pub fn escaped(text: impl Display, spell: impl Fn(char) -> String) -> String {
    let mut plain = String::new();
    for letter in text.to_string().chars() {
        if letter.is_control() { plain += &spell(letter) } else { plain.push(letter) }
    }
    plain
}
