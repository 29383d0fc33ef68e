//! The tables, and their migration.

use rusqlite::Connection;

/// The version of the gallery's schema that this build writes. It reads this and all earlier ones,
/// and migrates a gallery when it first changes it.
pub const SCHEMA_VERSION: i32 = 2;

const FROM_VERSION_1: &str = "
    ALTER TABLE model ADD COLUMN provisional INTEGER;
    ALTER TABLE portraits ADD COLUMN details BLOB;
    CREATE INDEX ready_made_crops ON portraits (face) WHERE eyes IS NULL;";

pub(crate) fn create(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(include_str!("schema.sql"))?;
    db.pragma_update(None, "user_version", SCHEMA_VERSION)
}

pub(crate) fn migrate(db: &Connection) -> rusqlite::Result<()> {
    if db.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? == 1 {
        db.execute_batch(FROM_VERSION_1)?;
        db.pragma_update(None, "user_version", SCHEMA_VERSION)?;
    }
    Ok(())
}
