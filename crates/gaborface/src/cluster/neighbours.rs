//! Each template's best matches among all the others, by exact search.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gaborface_tensor::simd::{self, vectorised};
use gaborface_tensor::{Matrix, Watcher};
use rayon::prelude::*;

use crate::error::Result;
use crate::model::Model;
use crate::templates::Templates;
use crate::watching::report;

/// The length of a list of neighbours.
pub(super) const NEIGHBOURS: usize = 32;

/// Templates along each side of a tile of scores, and scores that are screened at once.
const TILE: usize = 512;
const RUN: usize = 32;

/// A score, and the row that it is with.
pub(super) type Neighbour = (f32, u32);

/// The lists of one tile's templates, and the score that enters each.
struct Lists {
    best: Vec<Vec<Neighbour>>,
    floors: Vec<f32>,
}

impl Lists {
    fn new(count: usize) -> Self {
        Self { best: vec![Vec::new(); count], floors: vec![f32::MIN; count] }
    }

    /// The lower row wins a tie, so that the order of the tiles does not matter.
    #[inline(always)]
    fn offer(&mut self, list: usize, (score, row): Neighbour) {
        let best = &mut self.best[list];
        let is_better = |&(other, its): &Neighbour| other > score || other == score && its < row;
        if score < self.floors[list] || best.len() == NEIGHBOURS && is_better(&best[NEIGHBOURS - 1])
        {
            return;
        }
        best.truncate(NEIGHBOURS - 1);
        best.insert(best.partition_point(is_better), (score, row));
        if best.len() == NEIGHBOURS {
            self.floors[list] = best[NEIGHBOURS - 1].0;
        }
    }
}

/// The neighbours of each of the first `seekers` templates, best first. Scores are symmetric, so
/// each tile is computed once and serves its rows and its columns.
pub(super) fn nearest(
    model: &Model,
    templates: &Templates,
    seekers: usize,
    (stage, watcher): (&'static str, Option<&Watcher<'_>>),
) -> Result<Vec<Vec<Neighbour>>> {
    let rows = Vec::from_iter(0..templates.len());
    let blocks = Vec::from_iter(rows.chunks(TILE).map(|rows| templates.select(rows)));
    let lists = Vec::from_iter(blocks.iter().map(|block| Mutex::new(Lists::new(block.len()))));
    let bands = 0..seekers.div_ceil(TILE);
    let tiles = Vec::from_iter(bands.flat_map(|a| (a..blocks.len()).map(move |b| (a, b))));
    let done = AtomicUsize::new(0);
    tiles.par_iter().try_for_each(|&(a, b)| -> Result<()> {
        report(watcher, stage, done.fetch_add(1, Ordering::Relaxed), tiles.len())?;
        let scores = model.scores(&blocks[a], &blocks[b])?;
        let (mut own, starts) = (lock(&lists[a]), [a, b].map(|block| (block * TILE) as u32));
        if a == b {
            offer_within(&scores, starts[0], &mut own);
        } else {
            offer_across(&scores, starts, [&mut own, &mut lock(&lists[b])]);
        }
        Ok(())
    })?;
    Ok(lists.iter().flat_map(|one| std::mem::take(&mut lock(one).best)).take(seekers).collect())
}

fn lock(lists: &Mutex<Lists>) -> MutexGuard<'_, Lists> {
    lists.lock().unwrap_or_else(PoisonError::into_inner)
}

fn offer_within(scores: &Matrix, start: u32, lists: &mut Lists) {
    for (row, scores) in scores.iter_rows().enumerate() {
        for (column, &score) in scores.iter().enumerate().filter(|&(column, _)| column != row) {
            lists.offer(row, (score, start + column as u32));
        }
    }
}

fn offer_across(scores: &Matrix, starts: [u32; 2], [rows, columns]: [&mut Lists; 2]) {
    vectorised(
        simd::arch(),
        #[inline(always)]
        || {
            for (row, scores) in scores.iter_rows().enumerate() {
                for (first, run) in (0..).step_by(RUN).zip(scores.chunks(RUN)) {
                    let (floor, mut enters) = (rows.floors[row], false);
                    for (&score, &other) in run.iter().zip(&columns.floors[first..]) {
                        enters |= score >= simd::smaller(floor, other);
                    }
                    for (column, &score) in (first..).zip(if enters { run } else { &[] }) {
                        rows.offer(row, (score, starts[1] + column as u32));
                        columns.offer(column, (score, starts[0] + row as u32));
                    }
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Recipe;

    #[test]
    fn the_lists_are_those_of_sorting_every_score() {
        let model = Recipe::builtin("quick").unwrap().untrained().unwrap();
        // So few different templates make many ties.
        let template = |row: usize| {
            let mut random = fastrand::Rng::with_seed(row as u64 % 97);
            let codes = (0..model.dimensions()).map(|_| random.i8(-63..=63).cast_unsigned());
            Vec::from_iter(codes.chain([0f32, 1.0].map(f32::to_le_bytes).concat()))
        };
        let templates = model.templates_from_bytes((0..TILE + 45).map(template)).unwrap();
        let scores = model.scores(&templates, &templates).unwrap();
        for seekers in [3, templates.len()] {
            let found = nearest(&model, &templates, seekers, ("", None)).unwrap();
            assert_eq!(found.len(), seekers);
            for (row, found) in found.into_iter().enumerate() {
                let mut expected = Vec::from_iter(scores.row(row).iter().copied().zip(0..));
                expected.remove(row);
                expected.sort_by(|a, b| b.0.total_cmp(&a.0));
                assert_eq!(found, expected[..NEIGHBOURS]);
            }
        }
    }
}
