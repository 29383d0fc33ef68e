//! Where each face came from.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension, params};

use crate::error::Step;
use crate::rows::{FaceId, altered, checksum};
use crate::schema;

/// The photo that a face was enrolled from. The gallery never opens it.
#[derive(Debug, Clone, PartialEq)]
pub struct FaceSource {
    /// The photo's file.
    pub path: PathBuf,
    /// The face's box in the upright photo: x, y, width and height.
    pub bounds: [f32; 4],
}

impl FaceSource {
    /// The path is made absolute, so that it holds from any working directory.
    pub fn new(path: impl AsRef<Path>, bounds: impl Into<[f32; 4]>) -> Self {
        let path = std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().to_owned());
        Self { path, bounds: bounds.into() }
    }

    /// Stores it, unless the face has one.
    pub(crate) fn add(&self, db: &Connection, face: FaceId) -> Step<()> {
        let path = self.path.as_os_str().as_encoded_bytes();
        let bounds = self.bounds.map(f32::to_le_bytes).concat();
        db.prepare_cached("INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?)")?
            .execute(params![face, path, bounds, checksum(&[path, &bounds])])?;
        Ok(())
    }

    pub(crate) fn of_face(db: &Connection, face: FaceId) -> Step<Option<Self>> {
        if !schema::is_current(db)? {
            return Ok(None);
        }
        let mut query =
            db.prepare_cached("SELECT path, box, checksum FROM sources WHERE face = ?")?;
        let read = |(path, bounds, sum): (Vec<u8>, [u8; 16], u32)| {
            if sum != checksum(&[&path, &bounds]) {
                return Err(altered("a face's source"));
            }
            let bounds = std::array::from_fn(|at| f32::from_le_bytes(bounds.as_chunks().0[at]));
            Ok(Self { path: path_of(path), bounds })
        };
        query.query_row([face], |row| row.try_into()).optional()?.map(read).transpose()
    }
}

#[cfg(unix)]
fn path_of(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
fn path_of(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}
