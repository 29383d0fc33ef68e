use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gaborface::{Model, Progress};
use rusqlite::{Connection, TransactionBehavior};

use crate::error::{Cause, Error, Step};
use crate::model_cache::ModelCache;
use crate::rows::{self, Record};
use crate::sources::FaceSource;
use crate::watcher::{Watch, Watcher};
use crate::{database, schema};

/// A gallery's file, open.
pub struct Gallery {
    pub(crate) connection: Connection,
    pub(crate) path: PathBuf,
    pub(crate) cache: ModelCache,
    watcher: Arc<Watcher>,
}

/// Somebody who is enrolled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Person {
    /// Their name.
    pub name: String,
    /// How many different pictures of them there are.
    pub photos: usize,
}

/// The size of a gallery.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Counts {
    /// Different names.
    pub people: usize,
    /// Pictures, of everyone together.
    pub photos: usize,
}

impl Gallery {
    /// Opens a gallery that exists.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_watched(path, |_| ControlFlow::Continue(()))
    }

    /// Opens a gallery, or starts one where there is no file or an empty one.
    pub fn open_or_create(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_or_create_watched(path, |_| ControlFlow::Continue(()))
    }

    /// [`open`](Self::open) and [`watch`](Self::watch), so that a wait to open it is reported too.
    pub fn open_watched(
        path: impl AsRef<Path>,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + 'static,
    ) -> Result<Self, Error> {
        Self::new(path.as_ref(), Watcher::new(watcher), database::open)
    }

    /// The same for [`open_or_create`](Self::open_or_create).
    pub fn open_or_create_watched(
        path: impl AsRef<Path>,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + 'static,
    ) -> Result<Self, Error> {
        Self::new(path.as_ref(), Watcher::new(watcher), database::open_or_create)
    }

    fn new(
        path: &Path,
        watcher: Arc<Watcher>,
        connect: fn(&Path, &Arc<Watcher>) -> Step<Connection>,
    ) -> Result<Self, Error> {
        let connection = watcher.conclude(connect(path, &watcher));
        Ok(Self {
            connection: connection.map_err(|cause| cause.at(path))?,
            path: path.into(),
            cache: ModelCache::default(),
            watcher,
        })
    }

    /// Has `watcher` called as each change starts, goes on and ends, and with the stage
    /// [`WAITING`](crate::WAITING) while another process holds the file. If it breaks, the change is
    /// undone and fails with [`Cause::Interrupted`].
    pub fn watch(&mut self, watcher: impl Fn(Progress) -> ControlFlow<()> + Send + 'static) {
        self.watcher.replace(Box::new(watcher));
    }

    /// Everyone who is enrolled, in order of name.
    pub fn people(&self) -> Result<Vec<Person>, Error> {
        let faces = self.read(rows::names)?;
        let person =
            |faces: &[(_, String)]| Person { name: faces[0].1.clone(), photos: faces.len() };
        Ok(faces.chunk_by(|a, b| a.1 == b.1).map(person).collect())
    }

    /// How many people and photos there are. Unlike [`people`](Self::people), this reads no
    /// template, so it stays quick in a large gallery.
    pub fn counts(&self) -> Result<Counts, Error> {
        let (people, photos) =
            self.read(|db| Ok((rows::person_count(db)?, rows::face_count(db)?)))?;
        Ok(Counts { people: people as usize, photos: photos as usize })
    }

    /// The model in use.
    pub fn model(&self) -> Result<Model, Error> {
        self.read(|db| self.cache.get(db))
    }

    /// Whether the model is learned from the people enrolled, rather than given trained.
    pub fn learns(&self) -> Result<bool, Error> {
        Ok(self.read(rows::learned_at)?.is_some())
    }

    /// Reads the whole file, and fails if any part of it is damaged.
    pub fn check(&self) -> Result<(), Error> {
        self.read(|db| {
            let verdict: String =
                db.pragma_query_value(None, "integrity_check", |row| row.get(0))?;
            if verdict != "ok" {
                return Err(Cause::Damaged("its tables are inconsistent".into()));
            }
            rows::model(db)?;
            Record::for_each(db, |record| {
                rows::portrait(db, record.face)?;
                FaceSource::of_face(db, record.face).map(drop)
            })
        })
    }

    /// Writes the file afresh. Secure deletion misses the old copies of rows that once moved between
    /// pages.
    pub(crate) fn vacuum(&mut self) -> Result<(), Error> {
        let rewritten = self.connection.execute_batch("VACUUM");
        let rewritten = rewritten.map_err(|error| Cause::NotErased(error.to_string()));
        self.watcher.conclude(rewritten).map_err(|cause| cause.at(&self.path))
    }

    /// Runs `query` on one state of the file.
    pub(crate) fn read<T>(&self, query: impl FnOnce(&Connection) -> Step<T>) -> Result<T, Error> {
        let run = || query(&*self.connection.unchecked_transaction()?);
        self.watcher.conclude(run()).map_err(|cause| cause.at(&self.path))
    }

    /// Runs `edit` as the only writer, and keeps all of it or nothing.
    pub(crate) fn change<T>(
        &mut self,
        edit: impl FnOnce(&Connection, Watch<'_>) -> Step<T>,
    ) -> Result<T, Error> {
        self.cache = ModelCache::default();
        let watcher = &self.watcher;
        let watch = |progress| watcher.report(progress);
        let run = || -> Step<T> {
            let db = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            watch(Progress { stage: "starting", done: 0, total: 1 })?;
            schema::migrate(&db)?;
            let value = edit(&db, &watch)?;
            watch(Progress { stage: "saving", done: 0, total: 1 })?;
            db.commit()?;
            Ok(value)
        };
        let outcome = run().inspect_err(|_| {
            // After a failed write SQLite leaves its journal for the next reader to play back.
            rows::learned_at(&self.connection).ok();
        });
        self.watcher.conclude(outcome).map_err(|cause| cause.at(&self.path))
    }
}

impl fmt::Debug for Gallery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gallery").field("path", &self.path).finish_non_exhaustive()
    }
}
