//! Results as tables, as `results.json` and as `report.html`.

mod json;
mod page;
mod tables;

use std::ffi::OsString;
use std::path::Path;

pub use self::json::object;
use crate::write::{check_writable, make_folder, uninterrupted};
use crate::{Error, FigureFolder, Protocol, Result, Run, Section};

/// Everything that one experiment has found so far.
pub struct Results<'a> {
    /// The protocol.
    pub protocol: &'a Protocol,
    /// The command line that repeats the work.
    pub command: String,
    /// Whether all that was asked for is here.
    pub complete: bool,
    /// The recognisers' results.
    pub runs: Vec<Run>,
    /// The studies' results.
    pub studies: Vec<Section>,
}

impl Results<'_> {
    /// Each file, and something that it always holds.
    const FILES: [(&'static str, &'static str); 2] =
        [("results.json", "\n  \"runs\": ["), ("report.html", "<h2>To repeat this</h2>")];

    /// Finds out whether results can be written into `folder`, in place of nothing but earlier ones.
    pub(crate) fn check_folder(folder: &Path) -> Result<()> {
        make_folder(folder)?;
        for (name, mark) in Self::FILES {
            let file = folder.join(name);
            check_writable(&file)?;
            let content = std::fs::read(&file).unwrap_or_default();
            if !content.is_empty() && !String::from_utf8_lossy(&content).contains(mark) {
                return Err(Error::Foreign(file));
            }
        }
        FigureFolder::new(folder.join("figures")).map(drop)
    }

    /// Writes `results.json` and `report.html` into `folder`, and once they are complete `figures`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let (page, figures) = (self.to_page(), FigureFolder::new(folder.join("figures"))?);
        let texts = [format!("{:#}\n", self.to_json()), page.to_string()];
        let write = |((name, _), text)| gaborface_io::write_file(folder.join(name), text);
        uninterrupted(|| Self::FILES.into_iter().zip(texts).try_for_each(write))?;
        figures.replace(if self.complete { page.figures() } else { Vec::new() })
    }

    /// The protocol's warnings, and one for each set of images that some runs lost.
    fn warnings(&self) -> Vec<String> {
        let mut losses: Vec<(String, Vec<&str>)> = Vec::new();
        for run in &self.runs {
            for (what, problems) in [
                ("test images that count as failures", &run.failures),
                ("training images that are unusable and left out", &run.unusable_training),
            ] {
                let Some(first) = problems.first() else { continue };
                let loss =
                    format!("{what}: {}, all in results.json. First, {first}", problems.len());
                match losses.iter_mut().find(|(earlier, _)| *earlier == loss) {
                    Some((_, names)) => names.push(&run.name),
                    None => losses.push((loss, vec![&run.name])),
                }
            }
        }
        let losses =
            losses.into_iter().map(|(loss, names)| format!("{}: {loss}", names.join(", ")));
        self.protocol.warnings().into_iter().chain(losses).collect()
    }
}

/// A command line as it would be typed into a POSIX shell, with `program` for its first word.
pub fn command_line(program: &str, words: impl IntoIterator<Item = OsString>) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./=:,+".contains(letter);
    let quote = |word: OsString| match word.to_string_lossy() {
        word if !word.is_empty() && word.chars().all(is_plain) => format!(" {word}"),
        word => format!(" '{}'", word.replace('\'', r"'\''")),
    };
    words.into_iter().skip(1).map(quote).fold(program.to_owned(), |line, word| line + &word)
}
