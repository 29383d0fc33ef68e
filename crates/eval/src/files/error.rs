use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use crate::EvalError;

/// A score file cannot be used. The message starts with its path.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
pub struct FileError {
    /// The file at fault.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: FormatError,
}

/// Opens `path` for `read`, and names it in any error.
pub(super) fn with_file<T>(
    path: &Path,
    read: impl FnOnce(BufReader<File>) -> Result<T, FormatError>,
) -> Result<T, FileError> {
    let opened = File::open(path).map(BufReader::new).map_err(FormatError::from);
    opened.and_then(read).map_err(|cause| FileError { path: path.into(), cause })
}

/// What is wrong with a score file. Lines are numbered from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The file cannot be read.
    #[error("cannot be read: {0}; check the path and its permissions")]
    Read(io::Error),
    /// The file's content does not fit in memory.
    #[error("too large for the memory that is free; close other programs, or evaluate a part")]
    TooLarge,
    /// The scores were read but cannot be evaluated.
    #[error(transparent)]
    Eval(#[from] EvalError),
    /// A BEE file's header is damaged.
    #[error(
        "no BEE header that ends in `MF rows columns marker` or `MB rows columns`; give a whole, unedited matrix or mask"
    )]
    BeeHeader,
    /// A BEE file is shorter or longer than its header says.
    #[error(
        "the header promises {rows} × {cols} entries but {found} bytes follow; copy or write the file again"
    )]
    BeeLength {
        /// The rows that the header gives.
        rows: usize,
        /// The columns that the header gives.
        cols: usize,
        /// The bytes after the header.
        found: u64,
    },
    /// A mask was given as the scores.
    #[error("this is a BEE mask (MB), not scores; give the MF matrix as the scores")]
    MaskForScores,
    /// Scores were given as the mask.
    #[error("this is a BEE matrix of scores (MF), not a mask; give the MB file as the mask")]
    ScoresForMask,
    /// A BEE matrix came without a mask.
    #[error("a BEE matrix does not say which pairs are genuine; give its mask too")]
    MaskNeeded,
    /// A list came with a mask.
    #[error("this is a list of scores, and masks apply only to BEE matrices; leave the mask out")]
    MaskUnwanted,
    /// The file is neither BEE nor text in a known encoding.
    #[error("neither a BEE matrix nor UTF-8 text; unpack it, or save it as UTF-8 with no NUL")]
    NotText,
    /// A list has no lines of scores.
    #[error("holds no scores; check the program that wrote it")]
    Empty,
    /// A histogram's lines are not counts, or add up to none or too many.
    #[error(
        "not a histogram; each line must be the whole number of impostors with one score, from 1 to \
         20 million in all"
    )]
    NotAHistogram,
    /// A CSV header lacks a column, or has it twice.
    #[error("line {line}: the header needs exactly one column called `{name}`; rename the columns")]
    Column {
        /// The header's line.
        line: u64,
        /// The column.
        name: &'static str,
    },
    /// The first line fits no kind of list.
    #[error(
        "line {line}: not a list of scores; write `gallery-person probe-person probe-label score` on \
         each line and `#` before any title; or `1 score` for genuine and `-1 score` for impostor; \
         or CSV with the columns probe_subject_id, bio_ref_subject_id, probe_key and score; or give \
         genuine and impostor scores as two files"
    )]
    UnknownLayout {
        /// The first line with content.
        line: u64,
    },
    /// A line has another number of fields than the first.
    #[error(
        "line {line}: {needed} fields are needed, not {found}; look for a missing field, a separator \
         inside one, or a line that is no comparison"
    )]
    Fields {
        /// The line.
        line: u64,
        /// The fields of the first line.
        needed: usize,
        /// The fields of this line.
        found: usize,
    },
    /// A line does not say whose faces were compared.
    #[error("line {line}: a person's name is empty; name both people, or remove the line")]
    EmptyName {
        /// The line.
        line: u64,
    },
    /// Two names may be spellings of one.
    #[error(
        "{first:?} and {second:?} look like one person, and the first has no genuine score; spell \
         them alike or, if they are two people, rename one"
    )]
    Lookalikes {
        /// The name that is never compared with itself.
        first: String,
        /// The other.
        second: String,
    },
    /// A score is no usable number.
    #[error(
        "line {line}: {text:?} is not a score; write a number such as 0.83, or for a failed comparison \
         nan, or remove the line"
    )]
    Score {
        /// The line.
        line: u64,
        /// The start of the field.
        text: String,
    },
}

impl From<io::Error> for FormatError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::OutOfMemory { Self::TooLarge } else { Self::Read(error) }
    }
}
