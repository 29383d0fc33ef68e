//! Telling a camera's stray bytes from the surplus blocks of a damaged file.
//!
//! A Huffman code falls back into step soon after damage, having lost or gained some blocks. A gain
//! leaves whole blocks over, the last of which ends exactly where the data ends. Stray bytes seldom
//! do. This walks the code a bit at a time, so it is kept for suspect files.

use std::collections::HashMap;

use super::segments::{
    COEFFICIENTS, HUFFMAN_TABLES, RESTART_INTERVAL, SEQUENTIAL_FRAMES, START_OF_SCAN, Segment,
    segments,
};

/// Whether the data that the decoder left unused is only stray bytes.
///
/// Cameras write one sequential scan, so in any other file it is not.
pub(super) fn is_harmless(file: &[u8]) -> bool {
    let segments: Vec<Segment<'_>> = segments(file).collect();
    let all = |marker| segments.iter().filter(move |segment| segment.marker == marker);
    let frame = SEQUENTIAL_FRAMES.into_iter().flat_map(all).next();
    let (Some(frame), [scan]) = (frame, &all(START_OF_SCAN).collect::<Vec<_>>()[..]) else {
        return false;
    };
    let tables = all(HUFFMAN_TABLES).flat_map(|segment| Code::all(segment.content)).collect();
    // A webcam's frame leaves its tables out, and cannot be checked.
    let Some((blocks, total)) = layout(frame.content, scan.content, &tables) else { return true };
    let restart = all(RESTART_INTERVAL).find_map(|segment| segment.content.first_chunk());
    let each = match restart.map_or(0, |&groups| u16::from_be_bytes(groups)) {
        0 => total,
        groups => groups.into(),
    };
    intervals(scan.data).iter().enumerate().all(|(index, data)| {
        let expected = each.min(total.saturating_sub(index * each));
        whole_blocks(data, &blocks).is_none_or(|found| found <= expected * blocks.len())
    })
}

/// The DC and AC codes of each block in a group (an MCU), and the number of groups in the image.
fn layout<'a>(
    frame: &[u8],
    scan: &[u8],
    tables: &HashMap<u8, Code<'a>>,
) -> Option<(Vec<[Code<'a>; 2]>, usize)> {
    let (&[_, height @ .., high, low, count], components) = frame.split_first_chunk::<6>()?;
    let (mut blocks, mut widest, mut tallest) = (Vec::new(), 1, 1);
    let selectors = scan.get(1..)?.as_chunks().0;
    for (&[_, sampling, _], &[_, selector]) in components.as_chunks().0.iter().zip(selectors) {
        let (across, down) = nibbles(if count == 1 { 0x11 } else { sampling });
        let codes = [*tables.get(&(selector >> 4))?, *tables.get(&(0x10 | selector & 0x0F))?];
        blocks.extend(std::iter::repeat_n(codes, across * down));
        (widest, tallest) = (widest.max(across), tallest.max(down));
    }
    let groups = |side, blocks: usize| usize::from(u16::from_be_bytes(side)).div_ceil(8 * blocks);
    (!blocks.is_empty()).then(|| (blocks, groups([high, low], widest) * groups(height, tallest)))
}

/// The data between restart markers, with each coded 0xFF as one byte.
fn intervals(data: &[u8]) -> Vec<Vec<u8>> {
    let mut pieces = data.split(|&byte| byte == 0xFF);
    let (mut finished, mut current) = (Vec::new(), pieces.next().unwrap_or_default().to_vec());
    for piece in pieces {
        match piece {
            [0, rest @ ..] => current.extend([0xFF].iter().chain(rest)),
            [_restart, rest @ ..] => finished.push(std::mem::replace(&mut current, rest.to_vec())),
            [] => {}
        }
    }
    finished.push(current);
    finished
}

/// How many blocks `data` holds, if it is only blocks and the ones that fill its last byte.
fn whole_blocks(data: &[u8], group: &[[Code<'_>; 2]]) -> Option<usize> {
    let mut bits = (0..8 * data.len()).map(|bit| usize::from(data[bit / 8] >> (7 - bit % 8) & 1));
    let mut blocks = 0;
    while bits.len() >= 8 || bits.clone().any(|bit| bit == 0) {
        let [dc, ac] = group[blocks % group.len()];
        dc.read(&mut bits)?;
        let mut coefficient = 1;
        while coefficient < COEFFICIENTS {
            match ac.read(&mut bits)? {
                (0..15, 0) => break,
                (zeros, _) => coefficient += zeros + 1,
            }
        }
        blocks += 1;
    }
    Some(blocks)
}

/// A canonical Huffman code.
#[derive(Clone, Copy)]
struct Code<'a> {
    /// How many words have each length from 1 to 16.
    counts: &'a [u8; 16],
    symbols: &'a [u8],
}

impl<'a> Code<'a> {
    /// The codes in a segment, each with its class and number.
    fn all(mut content: &'a [u8]) -> impl Iterator<Item = (u8, Self)> {
        std::iter::from_fn(move || {
            let ([key, counts @ ..], rest) = content.split_first_chunk::<17>()?;
            let symbols;
            (symbols, content) = rest.split_at_checked(counts.map(usize::from).iter().sum())?;
            Some((*key, Self { counts, symbols }))
        })
    }

    /// Reads a symbol, which is a run of zeros and a number of bits, and passes over those bits.
    fn read(self, bits: &mut impl Iterator<Item = usize>) -> Option<(usize, usize)> {
        // The word so far, counted from the first of its length, and the symbols of shorter words.
        let (mut rank, mut shorter) = (0, 0);
        for count in self.counts.map(usize::from) {
            rank = 2 * rank + bits.next()?;
            if rank < count {
                let (zeros, size) = nibbles(self.symbols[shorter + rank]);
                return (bits.take(size).count() == size).then_some((zeros, size));
            }
            (rank, shorter) = (rank - count, shorter + count);
        }
        None
    }
}

fn nibbles(byte: u8) -> (usize, usize) {
    (usize::from(byte >> 4), usize::from(byte & 0x0F))
}
