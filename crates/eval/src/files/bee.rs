//! The matrices and masks of NIST's Biometric Experimentation Environment, used by FRGC and OpenBR.
//!
//! Four lines come first: `S2` for similarities, `D2` for distances or `M2` for a mask; the name of
//! the targets; the name of the queries; and `MF` (32-bit floats) or `MB` (bytes) with the rows, the
//! columns and the four raw bytes of 0x12345678 in the writer's order. The entries follow row by
//! row. Rows are queries (probes), and columns are targets (the gallery).
//!
//! ```
//! use gaborface_eval::files::bee;
//! use gaborface_tensor::Matrix;
//!
//! let scores = Matrix::from_rows([[0.9, 0.1]])?;
//! let mut file = Vec::new();
//! bee::write_scores(&mut file, scores.view(), "targets.xml", "queries.xml")?;
//! assert_eq!(bee::read_scores(std::io::Cursor::new(file), false)?, scores);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::path::Path;

use gaborface_tensor::{Matrix, MatrixView};

use super::error::{FileError, FormatError, with_file};

const MARKER: u32 = 0x1234_5678;
/// The most bytes that are searched for the end of a header.
const LONGEST_HEADER: u64 = 1 << 16;
/// The floats that are converted at once.
const CHUNK: usize = 1 << 14;

/// Reads a matrix of either byte order. Distances are negated, so that higher means more alike;
/// `distances` says that the file holds them even if it does not start with `D2`.
pub fn read_scores(mut file: impl BufRead + Seek, distances: bool) -> Result<Matrix, FormatError> {
    let header = Header::read(&mut file)?;
    let big_endian = match header.marker {
        _ if header.is_mask => return Err(FormatError::MaskForScores),
        Some(MARKER) => false,
        Some(swapped) if swapped == MARKER.swap_bytes() => true,
        _ => return Err(FormatError::BeeHeader),
    };
    let sign = if distances || header.distances { -1.0 } else { 1.0 };
    let mut buffer = vec![[0; 4]; CHUNK];
    header.matrix(|scores, count| {
        while scores.len() < count {
            let chunk = &mut buffer[..CHUNK.min(count - scores.len())];
            file.read_exact(chunk.as_flattened_mut())?;
            scores.extend(chunk.iter().map(|&bytes| {
                sign * if big_endian {
                    f32::from_be_bytes(bytes)
                } else {
                    f32::from_le_bytes(bytes)
                }
            }));
        }
        Ok(())
    })
}

/// Reads a mask. Only its `MB` line is relied on, since writers differ in what precedes that.
pub fn read_mask(mut file: impl BufRead + Seek) -> Result<Matrix<u8>, FormatError> {
    let header = Header::read(&mut file)?;
    if !header.is_mask {
        return Err(FormatError::ScoresForMask);
    }
    header.matrix(|bytes, count| file.take(count as u64).read_to_end(bytes).map(drop))
}

/// [`read_scores`] from a file, which errors name.
pub fn load_scores(path: impl AsRef<Path>, distances: bool) -> Result<Matrix, FileError> {
    with_file(path.as_ref(), |file| read_scores(file, distances))
}

/// [`read_mask`] from a file, which errors name.
pub fn load_mask(path: impl AsRef<Path>) -> Result<Matrix<u8>, FileError> {
    with_file(path.as_ref(), read_mask)
}

/// Writes similarities, little-endian, a row at a time. The two names are only labels.
pub fn write_scores(
    mut out: impl Write,
    scores: MatrixView<'_>,
    targets: &str,
    queries: &str,
) -> io::Result<()> {
    write_header(&mut out, ["S2", targets, queries, "MF"], scores)?;
    for row in scores.iter_rows() {
        let bytes: Vec<_> = row.iter().map(|score| score.to_le_bytes()).collect();
        out.write_all(bytes.as_flattened())?;
    }
    out.flush()
}

/// Writes a mask, such as that of [`Comparisons::to_mask`](crate::Comparisons::to_mask).
pub fn write_mask(
    mut out: impl Write,
    mask: MatrixView<'_, u8>,
    targets: &str,
    queries: &str,
) -> io::Result<()> {
    write_header(&mut out, ["M2", targets, queries, "MB"], mask)?;
    mask.iter_rows().try_for_each(|row| out.write_all(row))?;
    out.flush()
}

fn write_header<T: Copy>(
    out: &mut impl Write,
    lines: [&str; 4],
    matrix: MatrixView<'_, T>,
) -> io::Result<()> {
    let lines = lines.map(|line| line.replace(char::is_control, " ")).join("\n");
    let text = format!("{lines} {} {} ", matrix.rows(), matrix.cols());
    out.write_all(&[text.as_bytes(), &MARKER.to_le_bytes(), b"\n"].concat())
}

/// Whether a file that begins with `start` is a BEE file.
pub(super) fn recognises(start: &[u8]) -> bool {
    matches!(start, [b'S' | b'D' | b'M', b'2', b'\n' | b'\r', ..])
}

struct Header {
    distances: bool,
    is_mask: bool,
    rows: usize,
    cols: usize,
    /// Read as little-endian.
    marker: Option<u32>,
}

impl Header {
    /// Reads up to the entries, and checks that exactly as many follow as are promised.
    fn read(file: &mut (impl BufRead + Seek)) -> Result<Self, FormatError> {
        let distances = file.fill_buf()?.starts_with(b"D2");
        let mut lines = file.by_ref().take(LONGEST_HEADER).split(b'\n');
        let header = loop {
            let line = lines.next().ok_or(FormatError::BeeHeader)??;
            if let Some(header) = Self::parse(&line, distances) {
                break header;
            }
        };
        let start = file.stream_position()?;
        let found = file.seek(SeekFrom::End(0))?.saturating_sub(start);
        file.seek(SeekFrom::Start(start))?;
        let Self { rows, cols, .. } = header;
        let needed = rows
            .checked_mul(cols)
            .and_then(|entries| entries.checked_mul(if header.is_mask { 1 } else { 4 }));
        match needed {
            Some(0) => Err(FormatError::Empty),
            Some(needed) if needed as u64 == found => Ok(header),
            _ => Err(FormatError::BeeLength { rows, cols, found }),
        }
    }

    /// Takes the memory for the entries, if there is enough, and lets `fill` append so many.
    fn matrix<T: Copy>(
        &self,
        fill: impl FnOnce(&mut Vec<T>, usize) -> io::Result<()>,
    ) -> Result<Matrix<T>, FormatError> {
        let (&Self { rows, cols, .. }, mut entries) = (self, Vec::new());
        entries.try_reserve_exact(rows * cols).map_err(|_| FormatError::TooLarge)?;
        fill(&mut entries, rows * cols)?;
        let found = size_of_val(&entries[..]) as u64;
        Matrix::new(entries, rows, cols).map_err(|_| FormatError::BeeLength { rows, cols, found })
    }

    /// The header, if `line` is the one that gives the shape.
    fn parse(line: &[u8], distances: bool) -> Option<Self> {
        let mut fields = line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
        let is_mask = fields.next().filter(|kind| matches!(*kind, b"MB" | b"MF"))? == b"MB";
        let mut size = || str::from_utf8(fields.next()?).ok()?.parse().ok();
        let (rows, cols) = (size()?, size()?);
        let marker = fields.next().and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes);
        Some(Self { distances, is_mask, rows, cols, marker })
    }
}
