//! Finds where scores fall among sorted edges, in constant time for each.
//!
//! A float's bits, rearranged to sort as an integer, are its *key*. The key's top bits choose a
//! cell, and each cell is cut into about as many buckets as it has edges, so that the table
//! follows any distribution of scores. A bucket knows its first edge; the few after it are
//! compared all at once. Where the tables outgrow the cache, scores are first dealt into groups
//! of neighbouring buckets.

use crate::scores::BLOCK;

/// Bits of a key below those that choose its cell.
const CELL_SHIFT: u32 = 20;
const CELLS: usize = 1 << (32 - CELL_SHIFT);
/// Edges compared at once.
const WINDOW: usize = 4;
/// The most edges whose tables are expected to stay in the cache.
const CACHED_EDGES: usize = 1 << 18;
/// The most groups that scores are dealt into.
const GROUPS: usize = 512;

/// An integer that sorts as `score` does. Adding zero makes −0 equal to +0.
#[inline(always)]
pub(crate) fn key(score: f32) -> u32 {
    let bits = (score + 0.0).to_bits();
    bits ^ (((bits as i32) >> 31) as u32 | 1 << 31)
}

/// The inverse of [`key`].
pub(crate) fn score(key: u32) -> f32 {
    f32::from_bits(if key >> 31 == 1 { key ^ 1 << 31 } else { !key })
}

#[derive(Clone, Copy)]
struct Cell {
    /// Added to the shifted key, with wrapping, to give the bucket.
    offset: u32,
    shift: u32,
}

/// Slot 2i holds the scores between edges i − 1 and i, and slot 2i + 1 those equal to edge i.
pub(crate) struct Slots {
    cells: Box<[Cell; CELLS]>,
    /// For each bucket, the number of edges below it; then the number of all edges.
    starts: Vec<u32>,
    /// The edges, and a window of keys above every score's.
    edges: Vec<u32>,
}

impl Slots {
    /// `edges` are keys in strictly ascending order.
    pub fn new(edges: &[u32]) -> Self {
        let mut cells = Box::new([Cell { offset: 0, shift: 0 }; CELLS]);
        // A run of cells without edges shares one bucket, so that few edges make a quick table.
        let (mut gap, mut done, mut rest) = (0u32, 0, edges);
        while let Some(first) = rest.first() {
            let top = first >> CELL_SHIFT;
            let inside = rest.partition_point(|edge| edge >> CELL_SHIFT == top);
            rest = &rest[inside..];
            let bits = inside.next_power_of_two().ilog2().min(CELL_SHIFT);
            let offset = (gap + 1).wrapping_sub(top << bits);
            cells[done..top as usize].fill(Cell { offset: gap, shift: u32::BITS });
            cells[top as usize] = Cell { offset, shift: CELL_SHIFT - bits };
            (gap, done) = (gap + 1 + (1 << bits), top as usize + 1);
        }
        cells[done..].fill(Cell { offset: gap, shift: u32::BITS });
        let mut starts = vec![0; gap as usize + 2];
        edges.iter().for_each(|&edge| starts[bucket(&cells, edge) + 1] += 1);
        (1..starts.len()).for_each(|next| starts[next] += starts[next - 1]);
        Self { cells, starts, edges: [edges, &[u32::MAX; WINDOW]].concat() }
    }

    /// The number of slots.
    pub fn len(&self) -> usize {
        2 * (self.edges.len() - WINDOW) + 1
    }

    /// How many scores [`count`](Self::count) should be given at a time.
    pub fn batch(&self) -> usize {
        if self.edges.len() <= CACHED_EDGES { BLOCK } else { (4 * self.edges.len()).min(1 << 23) }
    }

    /// Adds `scores` to their slots' counts.
    pub fn count(&self, scores: &[f32], counts: &mut [u64]) {
        if scores.len() <= BLOCK {
            return self.count_block(scores, counts);
        }
        let shift = self.starts.len().div_ceil(GROUPS).next_power_of_two().ilog2();
        let group = |score: f32| bucket(&self.cells, key(score)) >> shift;
        let mut next = [0; GROUPS + 1];
        scores.iter().for_each(|&score| next[group(score) + 1] += 1);
        (1..GROUPS).for_each(|at| next[at] += next[at - 1]);
        let mut dealt = vec![0.0; scores.len()];
        for &score in scores {
            let place = &mut next[group(score)];
            dealt[*place] = score;
            *place += 1;
        }
        dealt.chunks(BLOCK).for_each(|block| self.count_block(block, counts));
    }

    /// Each step is a loop of its own, so that its cache misses overlap.
    fn count_block(&self, scores: &[f32], counts: &mut [u64]) {
        let (mut keys, mut places) = ([0; BLOCK], [0; BLOCK]);
        let (keys, places) = (&mut keys[..scores.len()], &mut places[..scores.len()]);
        keys.iter_mut().zip(scores).for_each(|(slot, &score)| *slot = key(score));
        for (place, &key) in places.iter_mut().zip(&*keys) {
            *place = self.starts[bucket(&self.cells, key)];
        }
        for (place, &key) in places.iter_mut().zip(&*keys) {
            *place = self.slot(key, *place as usize) as u32;
        }
        places.iter().for_each(|&slot| counts[slot as usize] += 1);
    }

    #[inline(always)]
    fn slot(&self, key: u32, start: usize) -> usize {
        let window = &self.edges[start..start + WINDOW];
        let below = if window[WINDOW - 1] < key {
            let end = self.starts[bucket(&self.cells, key) + 1] as usize;
            start + self.edges[start..end].partition_point(|&edge| edge < key)
        } else {
            start + window[..WINDOW - 1].iter().map(|&edge| usize::from(edge < key)).sum::<usize>()
        };
        2 * below + usize::from(self.edges[below] == key)
    }
}

#[inline(always)]
fn bucket(cells: &[Cell; CELLS], key: u32) -> usize {
    let cell = cells[(key >> CELL_SHIFT) as usize];
    ((u64::from(key) >> cell.shift) as u32).wrapping_add(cell.offset) as usize
}
