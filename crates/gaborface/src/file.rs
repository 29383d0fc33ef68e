//! A model's file. All numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 16 | `gaborface model\n` |
//! | 4 | the format version |
//! | 8 + n | n, then the recipe as TOML |
//! | the rest | what was learned, in bincode with fixed-width integers |
//! | 4 | the CRC-32 of everything before it |

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bincode::error::DecodeError;
use gaborface_atomic::AtomicFile;
use serde::de::DeserializeOwned;

use crate::error::{Error, FileProblem, Result};
use crate::limits::FORMAT_VERSION;
use crate::model::Model;
use crate::recipe::Recipe;
use crate::stored::Format1;

const MAGIC: &[u8; 16] = b"gaborface model\n";
const BUFFER: usize = 1 << 18;

type Outcome<T> = std::result::Result<T, FileProblem>;

impl Model {
    /// Writes the model to a file that only its owner can read. An existing file is replaced only
    /// once the new one is whole. A link is followed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let save = || -> Outcome<()> {
            let mut file = AtomicFile::<io::Error>::create(path)?;
            write(self, &mut file)?;
            Ok(file.commit()?)
        };
        save().map_err(|problem| Error::File { path: Some(path.to_owned()), problem })
    }

    /// Reads a model's file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let model = File::open(path).map_err(FileProblem::Io).and_then(read);
        model.map_err(|problem| Error::File { path: Some(path.to_owned()), problem })
    }

    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        write(self, &mut bytes).map_err(|problem| Error::File { path: None, problem })?;
        Ok(bytes)
    }

    /// Reads the bytes of a model's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read(io::Cursor::new(bytes)).map_err(|problem| Error::File { path: None, problem })
    }
}

/// Passes bytes on, and sums them.
struct Checksummed<W>(W, crc32fast::Hasher);

impl<W: Write> Write for Checksummed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// serde reads arrays a value at a time. Inlined, such a read is one load and not a call to `memcpy`.
struct SmallReads<R>(BufReader<R>);

impl<R: Read> Read for SmallReads<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }

    #[inline(always)]
    fn read_exact(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        let Some(ready) = self.0.buffer().get(..bytes.len()) else {
            return self.0.read_exact(bytes);
        };
        bytes.copy_from_slice(ready);
        self.0.consume(bytes.len());
        Ok(())
    }
}

fn write(model: &Model, out: impl Write) -> Outcome<()> {
    let recipe = model.recipe().to_toml().map_err(io::Error::other)?;
    let mut out = BufWriter::with_capacity(BUFFER, Checksummed(out, Default::default()));
    out.write_all(MAGIC)?;
    out.write_all(&FORMAT_VERSION.to_le_bytes())?;
    out.write_all(&(recipe.len() as u64).to_le_bytes())?;
    out.write_all(recipe.as_bytes())?;
    bincode::serde::encode_into_std_write(&*model.stored, &mut out, bincode::config::legacy())
        .map_err(|error| match error {
            bincode::error::EncodeError::Io { inner, .. } => inner,
            other => io::Error::other(other),
        })?;
    let Checksummed(mut out, sum) = out.into_inner().map_err(io::Error::from)?;
    Ok(out.write_all(&sum.finalize().to_le_bytes())?)
}

fn read(mut file: impl Read + Seek) -> Outcome<Model> {
    let mut magic = Vec::new();
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
    if magic != MAGIC {
        return Err(FileProblem::NotAModel);
    }
    let found = u32::from_le_bytes(read_array(&mut file)?);
    if found > FORMAT_VERSION {
        return Err(FileProblem::LaterVersion { found });
    }
    let recipe_length = u64::from_le_bytes(read_array(&mut file)?);
    let (remaining, checksum) = verify_checksum(&mut file)?;
    if recipe_length > remaining {
        return Err(damaged(&"a length in its header exceeds the file's size"));
    }

    // serde grows each array as its values arrive, so a false length runs into the file's end
    // before it takes much memory.
    let mut body = BufReader::with_capacity(BUFFER, file.take(remaining));
    let text = io::read_to_string(body.by_ref().take(recipe_length)).map_err(|e| damaged(&e))?;
    let recipe = Recipe::from_toml(&text).map_err(|error| damaged(&error))?;
    let stored = match found {
        FORMAT_VERSION => decode(body)?,
        _ => decode::<Format1>(body)?.migrate(checksum).map_err(|error| damaged(&error))?,
    };
    Model::new(recipe, stored).map_err(|error| damaged(&error))
}

fn decode<T: DeserializeOwned>(body: BufReader<impl Read>) -> Outcome<T> {
    let decoded =
        bincode::serde::decode_from_std_read(&mut SmallReads(body), bincode::config::legacy());
    decoded.map_err(|error| match error {
        DecodeError::Io { inner, .. } if inner.kind() != io::ErrorKind::UnexpectedEof => {
            inner.into()
        }
        DecodeError::Io { .. } => damaged(&"the length of an array exceeds the file's size"),
        DecodeError::OtherString(cause) => damaged(&cause),
        _ => damaged(&"what it has learned is not in the form that its recipe needs"),
    })
}

fn damaged(cause: &dyn ToString) -> FileProblem {
    FileProblem::Damaged(cause.to_string())
}

/// Checks the whole file and comes back. Returns the bytes between here and the checksum, and
/// the checksum.
fn verify_checksum(file: &mut (impl Read + Seek)) -> Outcome<(u64, u32)> {
    let here = file.stream_position()?;
    let summed = file.seek(SeekFrom::End(0))?.saturating_sub(4);
    file.rewind()?;
    let mut sink = Checksummed(io::sink(), Default::default());
    io::copy(&mut BufReader::with_capacity(BUFFER, file.by_ref().take(summed)), &mut sink)?;
    let checksum = sink.1.finalize();
    if summed < here || checksum != u32::from_le_bytes(read_array(file)?) {
        return Err(FileProblem::Damaged(
            "it is cut short or altered: the checksum differs".into(),
        ));
    }
    file.seek(SeekFrom::Start(here))?;
    Ok((summed - here, checksum))
}

fn read_array<const N: usize>(file: &mut impl Read) -> Outcome<[u8; N]> {
    let mut bytes = [0; N];
    match file.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(FileProblem::Damaged("it is cut short".into()))
        }
        outcome => Ok(outcome.map(|()| bytes)?),
    }
}
