//! Opening and creating the file.
//!
//! It uses a rollback journal, so that it is one file whenever no change is under way, and no log
//! keeps what was removed.

use std::fs::{self, OpenOptions};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::error::{Cause, Step};
use crate::version::SCHEMA_VERSION;
use crate::watcher::Watcher;
use crate::{learning, rows, schema};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"GbFc");

/// Two templates of the recipe `quick` fill such a page.
const PAGE_BYTES: i32 = 8192;

#[cfg(unix)]
const OWNER_ONLY: u32 = 0o600;

pub(crate) fn open(path: &Path, watcher: &Arc<Watcher>) -> Step<Connection> {
    if !path.try_exists()? {
        return Err(Cause::Missing);
    }
    checked(connect(path, watcher)?, path)
}

pub(crate) fn open_or_create(path: &Path, watcher: &Arc<Watcher>) -> Step<Connection> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, OWNER_ONLY);
    if let Err(error) = options.write(true).create_new(true).open(path)
        && error.kind() != ErrorKind::AlreadyExists
    {
        return Err(error.into());
    }
    let mut connection = connect(path, watcher)?;
    if setting(&connection, "page_count")? == 0 {
        initialise(&mut connection, path)?;
    }
    checked(connection, path)
}

fn connect(path: &Path, watcher: &Arc<Watcher>) -> Step<Connection> {
    if !fs::metadata(path)?.is_file() {
        return Err(Cause::NotAGallery);
    }
    // SQLite gives `:memory:` and `file:…` meanings of their own, but no absolute path.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    watcher.attend(&mut connection)?;
    connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")?;
    Ok(connection)
}

fn initialise(connection: &mut Connection, path: &Path) -> Step<()> {
    connection.pragma_update(None, "page_size", PAGE_BYTES)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have come first.
    if fs::metadata(path)?.len() > 0 {
        return Ok(());
    }
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(OWNER_ONLY))?;
    schema::create(&transaction)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    learning::relearn(&transaction, &|_| Ok(()))?;
    rows::mark_provisional(&transaction)?;
    Ok(transaction.commit()?)
}

fn checked(connection: Connection, path: &Path) -> Step<Connection> {
    if setting(&connection, "application_id")? != APPLICATION_ID {
        let is_empty = fs::metadata(path)?.len() == 0;
        return Err(if is_empty { Cause::Missing } else { Cause::NotAGallery });
    }
    match setting(&connection, "user_version")? {
        1..=SCHEMA_VERSION => Ok(connection),
        found if found > SCHEMA_VERSION => Err(Cause::LaterVersion { found }),
        _ => Err(Cause::Damaged("it has no schema version".into())),
    }
}

fn setting(connection: &Connection, name: &str) -> Step<i32> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}
