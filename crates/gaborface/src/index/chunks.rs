//! Many templates, in pieces that threads can score apart.

use gaborface_tensor::Matrix;
use rayon::prelude::*;

use crate::error::Result;
use crate::model::Model;
use crate::templates::Templates;

/// Templates that one thread scores at a time.
pub(super) const CHUNK: usize = 1024;

/// Every chunk but the last is full.
#[derive(Debug, Clone, Default)]
pub(super) struct Chunks(pub Vec<Templates>);

impl Chunks {
    /// The last chunk, or a new one if that is full.
    pub fn open(&mut self, model: &Model) -> &mut Templates {
        if self.0.last().is_none_or(|chunk| chunk.len() == CHUNK) {
            self.0.push(model.no_templates());
        }
        self.0.last_mut().expect("there is a chunk")
    }

    pub fn select(&self, model: &Model, rows: &[usize]) -> Result<Templates> {
        let mut selected = model.no_templates();
        for run in rows.chunk_by(|a, b| a / CHUNK == b / CHUNK) {
            let within: Vec<usize> = run.iter().map(|row| row % CHUNK).collect();
            selected.append(&self.0[run[0] / CHUNK].select(&within))?;
        }
        Ok(selected)
    }

    /// One matrix for each chunk, with a row for each probe.
    pub fn scores(&self, model: &Model, probes: &Templates) -> Result<Vec<Matrix>> {
        self.0.par_iter().map(|chunk| model.scores(probes, chunk)).collect()
    }
}
