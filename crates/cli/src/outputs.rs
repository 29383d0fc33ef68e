//! Choosing and checking the paths that are written, so that nothing is lost.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gaborface_io::{AtomicFile, Entry, is_photo, legible};

use gaborface_io::interrupt::uninterrupted;

const SQLITE_MAGIC: [u8; 16] = *b"SQLite format 3\0";

/// With its number and its ending, a copy's name fits the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 200;

/// The files that a command reads, by their real paths.
pub struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn new<'a>(
        paths: &'a [PathBuf],
        entries: &'a [Entry],
        others: impl IntoIterator<Item = Option<&'a Path>>,
    ) -> Self {
        let photos = paths.iter().chain(entries.iter().map(|entry| &entry.path));
        let all = photos.map(PathBuf::as_path).chain(others.into_iter().flatten());
        Self(all.filter_map(|path| path.canonicalize().ok()).collect())
    }

    fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.0.contains(&real))
    }

    /// Fails, before any work is done, if `output` cannot or should not be written.
    pub fn check_output(&self, output: &Path) -> Result<()> {
        let name = legible(output);
        ensure!(!self.contains(output), "{name} is one of the inputs; choose another output file");
        uninterrupted(|| AtomicFile::create(output).map(drop))?;
        // `--output *.jpg` takes the first photo for the output.
        ensure!(
            !output.exists() || !is_photo(output) && !is_database(output),
            "{name} is a photo or a gallery, and would be lost; choose another output file"
        );
        Ok(())
    }
}

fn is_database(path: &Path) -> bool {
    let mut start = [0; SQLITE_MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SQLITE_MAGIC
}

/// Names for annotated copies: all in one folder, all different, and none of them an input.
pub struct CopyNames {
    folder: PathBuf,
    inputs: Inputs,
    /// In lower case, as many file systems compare them.
    taken: HashSet<String>,
    /// The last number tried for each stem.
    numbers: HashMap<String, usize>,
}

impl CopyNames {
    pub fn new(folder: &Path, inputs: Inputs) -> Result<Self> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", legible(folder)))?;
        Ok(Self {
            folder: folder.to_owned(),
            inputs,
            taken: HashSet::new(),
            numbers: HashMap::new(),
        })
    }

    pub fn next(&mut self, photo: &Path) -> PathBuf {
        let mut stem = legible(photo.file_stem().unwrap_or_default());
        stem.truncate(stem.floor_char_boundary(LONGEST_STEM));
        let number = self.numbers.entry(stem.clone()).or_default();
        loop {
            *number += 1;
            let name = match number {
                1 => format!("{stem}.faces.jpg"),
                _ => format!("{stem}-{number}.faces.jpg"),
            };
            let path = self.folder.join(&name);
            // Writing to a link would replace the file that it points to.
            let is_free = !path.is_symlink() && !self.inputs.contains(&path);
            if is_free && self.taken.insert(name.to_lowercase()) {
                return path;
            }
        }
    }
}

/// Writes a whole file or none, and leaves nothing else behind.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Ok(uninterrupted(|| gaborface_io::write_file(path, bytes))?)
}
