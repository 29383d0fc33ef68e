//! From the table of faces to an index.

use std::sync::mpsc;
use std::{mem, panic, thread};

use gaborface::{Index, IndexBuilder, Model, SearchParams};
use rusqlite::Connection;

use crate::error::Step;
use crate::rows::{self, Record};

/// Rows that pass between the threads at once, and the batches that may wait. Together they stay in
/// the processor's cache.
const BATCH: usize = 64;
const WAITING_BATCHES: usize = 8;

/// Every template, which `model` made. One thread reads the rows while another takes them in.
pub(crate) fn index(db: &Connection, model: &Model, params: SearchParams) -> Step<Index> {
    let (sender, batches) = mpsc::sync_channel::<Vec<Record>>(WAITING_BATCHES);
    let take_in = move || -> Step<IndexBuilder> {
        let mut builder = IndexBuilder::new(model);
        for Record { face, name, template, .. } in batches.into_iter().flatten() {
            builder.push(&name, face, &template)?;
        }
        Ok(builder)
    };
    // Sending fails only if the other thread has, and then that error is reported.
    let read = move || {
        let mut batch = Vec::new();
        Record::for_each(db, |record| {
            batch.push(record.into_owned());
            if batch.len() == BATCH {
                sender.send(mem::take(&mut batch)).ok();
            }
            Ok(())
        })?;
        sender.send(batch).ok();
        drop(sender);
        rows::routes(db)
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().spawn_scoped(scope, take_in)?;
        let routes = read()?;
        let builder = builder.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
        Ok(builder.finish(&routes, params)?)
    })
}
