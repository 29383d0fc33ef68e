use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use gaborface_tensor::{Image, Size};

use crate::{AtomicFile, Cause, Error};

/// Format 1.0 of NumPy's `.npy`.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The magic, a length and the padded description: a multiple of 64 that fits any shape.
const HEADER_BYTES: usize = 128;

/// Writes a two-dimensional `float32` array for `numpy.load`, a row at a time; or a stack of images.
///
/// Rows gather in a nameless file, so a run that is killed before [`finish`](Self::finish) leaves
/// nothing behind.
#[derive(Debug)]
pub struct NpyWriter {
    path: PathBuf,
    values: BufWriter<File>,
    rows: usize,
    columns: usize,
    /// The size of each image, if the rows are images.
    image: Option<Size>,
}

impl NpyWriter {
    /// Starts an array whose rows have `columns` values.
    pub fn create(path: impl AsRef<Path>, columns: usize) -> Result<Self, Error> {
        let path = path.as_ref();
        let values = gaborface_atomic::scratch_beside(path)?;
        Ok(Self {
            path: path.to_owned(),
            values: BufWriter::new(values),
            rows: 0,
            columns,
            image: None,
        })
    }

    /// Starts a `uint8` array of the shape (images, height, width).
    pub fn for_images(path: impl AsRef<Path>, size: Size) -> Result<Self, Error> {
        Ok(Self { image: Some(size), ..Self::create(path, size.area())? })
    }

    /// Appends the pixels of an image as a row.
    pub fn push_image(&mut self, image: &Image<u8>) -> Result<(), Error> {
        self.push(image.view().map(f32::from).as_slice())
    }

    /// Appends a row.
    pub fn push(&mut self, row: &[f32]) -> Result<(), Error> {
        if row.len() != self.columns {
            return Err(Cause::RowLength { columns: self.columns, found: row.len() }.at(&self.path));
        }
        let bytes: Vec<u8> = match self.image {
            Some(_) => row.iter().map(|&value| value as u8).collect(),
            None => row.iter().flat_map(|value| value.to_le_bytes()).collect(),
        };
        let written = self.values.write_all(&bytes);
        written.map_err(|error| Cause::Write(error).at(&self.path))?;
        self.rows += 1;
        Ok(())
    }

    /// Writes the file through an [`AtomicFile`], and returns the number of rows.
    pub fn finish(self) -> Result<usize, Error> {
        let Self { path, values, rows, columns, image } = self;
        let (kind, row) = match image {
            Some(Size { width, height }) => ("|u1", format!("{height}, {width}")),
            None => ("<f4", columns.to_string()),
        };
        let mut file = AtomicFile::create(&path)?;
        let copy = || -> io::Result<u64> {
            let description =
                format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({rows}, {row})}}");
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
