use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use crate::{AtomicFile, Cause, Error};

/// Format 1.0 of NumPy's `.npy`.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The magic, a length and the padded description: a multiple of 64 that fits any shape.
const HEADER_BYTES: usize = 128;

/// Writes a two-dimensional `float32` array for `numpy.load`, a row at a time.
///
/// Rows gather in a nameless file, so a run that is killed before [`finish`](Self::finish) leaves
/// nothing behind.
#[derive(Debug)]
pub struct NpyWriter {
    path: PathBuf,
    values: BufWriter<File>,
    rows: usize,
    columns: usize,
}

impl NpyWriter {
    /// Starts an array whose rows have `columns` values.
    pub fn create(path: impl AsRef<Path>, columns: usize) -> Result<Self, Error> {
        let path = path.as_ref();
        let values = gaborface_atomic::scratch_beside(path)?;
        Ok(Self { path: path.to_owned(), values: BufWriter::new(values), rows: 0, columns })
    }

    /// Appends a row.
    pub fn push(&mut self, row: &[f32]) -> Result<(), Error> {
        if row.len() != self.columns {
            return Err(Cause::RowLength { columns: self.columns, found: row.len() }.at(&self.path));
        }
        let bytes: Vec<_> = row.iter().map(|value| value.to_le_bytes()).collect();
        let written = self.values.write_all(bytes.as_flattened());
        written.map_err(|error| Cause::Write(error).at(&self.path))?;
        self.rows += 1;
        Ok(())
    }

    /// Writes the file through an [`AtomicFile`], and returns the number of rows.
    pub fn finish(self) -> Result<usize, Error> {
        let Self { path, values, rows, columns } = self;
        let mut file = AtomicFile::create(&path)?;
        let copy = || -> io::Result<u64> {
            let description =
                format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns})}}");
            let length = HEADER_BYTES - MAGIC.len() - size_of::<u16>();
            file.write_all(MAGIC)?;
            file.write_all(&(length as u16).to_le_bytes())?;
            writeln!(file, "{description:<width$}", width = length - 1)?;
            let mut values = values.into_inner()?;
            values.rewind()?;
            io::copy(&mut values, &mut file)
        };
        copy().map_err(|error| Cause::Write(error).at(&path))?;
        file.commit().map(|()| rows)
    }
}
