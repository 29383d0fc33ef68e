//! From the file to an index in memory.

use gaborface::{Candidate, Index, Portrait, SearchParams};

use crate::error::Error;
use crate::gallery::Gallery;
use crate::{loading, rows};

/// A gallery's templates in memory. It holds no lock on the file and sees no later change, and
/// threads can share it.
pub type Identifier = Index;

impl Gallery {
    /// Reads every template, for search.
    pub fn identifier(&self, params: SearchParams) -> Result<Identifier, Error> {
        self.read(|db| loading::index(db, &self.cache.get(db)?, params))
    }

    /// A number that grows whenever this or any other process changes the gallery. An identifier
    /// that was made after reading it is up to date for as long as it stays the same.
    pub fn revision(&self) -> Result<u64, Error> {
        self.read(|db| {
            let others: u32 = db.pragma_query_value(None, "data_version", |row| row.get(0))?;
            Ok(u64::from(others) + db.total_changes())
        })
    }

    /// Whether `probe` is the very picture of `candidate` that is most like it. Its score then says
    /// nothing about how well new photos are recognised.
    pub fn has_picture(&self, candidate: &Candidate<'_>, probe: &Portrait) -> Result<bool, Error> {
        self.read(|db| match rows::find_portrait(db, candidate.photo)? {
            Some(enrolled) => Ok(enrolled.is_same_picture(probe)?),
            None => Ok(false),
        })
    }
}
