//! Reading a gallery's model once, for as long as the file does not change.

use std::cell::RefCell;

use gaborface::Model;
use rusqlite::Connection;

use crate::error::Step;
use crate::rows;

/// The model, with SQLite's `data_version`, which moves when another connection writes.
#[derive(Default)]
pub(crate) struct ModelCache(RefCell<Option<(i64, Model)>>);

impl ModelCache {
    pub fn get(&self, db: &Connection) -> Step<Model> {
        let version = db.pragma_query_value(None, "data_version", |row| row.get(0))?;
        let known = self.0.take().filter(|(then, _)| *then == version);
        let model = known.map_or_else(|| rows::model(db), |(_, model)| Ok(model))?;
        self.0.replace(Some((version, model.clone())));
        Ok(model)
    }
}
