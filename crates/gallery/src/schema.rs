//! The tables, and their migration.

use gaborface::canonical_name;
use rusqlite::Connection;

use crate::error::Step;
use crate::rows::Record;
use crate::version::SCHEMA_VERSION;

const SOURCES: &str = include_str!("sources.sql");

const FROM_VERSION_1: &str = "
    ALTER TABLE model ADD COLUMN provisional INTEGER;
    ALTER TABLE portraits ADD COLUMN details BLOB;
    CREATE INDEX ready_made_crops ON portraits (face) WHERE eyes IS NULL;";

pub(crate) fn create(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(include_str!("schema.sql"))?;
    db.execute_batch(SOURCES)?;
    db.pragma_update(None, "user_version", SCHEMA_VERSION)
}

pub(crate) fn is_current(db: &Connection) -> rusqlite::Result<bool> {
    db.pragma_query_value(None, "user_version", |row| Ok(row.get::<_, i32>(0)? == SCHEMA_VERSION))
}

/// Runs in the transaction of the first change, so that it is undone if that fails.
pub(crate) fn migrate(db: &Connection) -> Step<()> {
    if is_current(db)? {
        return Ok(());
    }
    db.execute_batch(FROM_VERSION_1)?;
    db.execute_batch(SOURCES)?;
    // Version 1 kept full-width letters, which would now match no name that is given.
    for record in Record::select(db, |name| canonical_name(name) != name)? {
        Record { name: canonical_name(&record.name), ..record }.update(db)?;
    }
    Ok(db.pragma_update(None, "user_version", SCHEMA_VERSION)?)
}
