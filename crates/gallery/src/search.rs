//! From the file to an index in memory.

use gaborface::{Candidate, Index, Portrait, SearchParams};

use crate::error::Error;
use crate::gallery::Gallery;
use crate::{learning, rows};

/// A gallery's templates in memory. It holds no lock on the file and sees no later change, and
/// threads can share it.
pub type Identifier = Index;

impl Gallery {
    /// Reads every template, for search.
    pub fn identifier(&self, params: SearchParams) -> Result<Identifier, Error> {
        self.read(|db| learning::index(db, &rows::model(db)?, params))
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
