//! The index in which new faces are checked for wrong names.

use gaborface::{Index, IndexBuilder, Labels, Model, Recipe, SearchParams, TrainOptions};
use rusqlite::Connection;

use crate::error::Step;
use crate::learning::{self, BATCH, SAMPLE};
use crate::{loading, rows};

/// That of the gallery's `model`, unless it learns from nearly every face. It then draws each name's
/// photos together, right or wrong, so one that saw only each person's first face serves.
pub(crate) fn index(db: &Connection, model: &Model) -> Step<Index> {
    let (count, params) = (rows::face_count(db)?, SearchParams::default());
    if count as usize > SAMPLE || rows::learned_at(db)?.is_none() {
        return loading::index(db, model, params);
    }
    let faces = rows::names(db)?;
    let firsts = Vec::from_iter(faces.chunk_by(|a, b| a.1 == b.1).map(|person| person[0].0));
    let options = TrainOptions { calibrate: true, progress: None };
    let (portraits, labels) = (learning::portraits(db, &firsts)?, Labels::new(&firsts));
    let model = Recipe::builtin("quick")?.train_with(&portraits, &labels, options)?;
    let mut builder = IndexBuilder::new(&model);
    for batch in faces.chunks(BATCH) {
        let ids = Vec::from_iter(batch.iter().map(|&(face, _)| face));
        let templates = model.templates(&learning::portraits(db, &ids)?)?;
        for (row, (face, name)) in batch.iter().enumerate() {
            builder.push(name, *face, &templates.to_bytes(row))?;
        }
    }
    Ok(builder.finish(&rows::routes(db)?, params)?)
}
