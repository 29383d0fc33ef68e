//! Stand-ins for FERET and FRGC: rendered faces in the databases' own layouts, with the oddities
//! that real copies have. They exercise the readers and the protocols, and measure no accuracy.

mod feret;
mod frgc;
#[cfg(test)]
mod tests;
mod tree;

use std::path::Path;

use gaborface_synth::{Person, Shot};
use gaborface_tensor::{Eyes, Image, Size};

pub use self::feret::{FeretLayout, write_feret};
pub use self::frgc::{FrgcLayout, Placement, write_frgc};
pub use self::tree::is_rehearsal;

/// What any output from a rehearsal must say.
pub const DISCLAIMER: &str = "A rehearsal on rendered faces: its figures mean nothing.";

/// Whose names and eyes a rehearsal uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale<'a> {
    /// Invented ones, for this many test people.
    Invented(usize),
    /// The real ones, at full size, from a folder that holds CSU's lists and coordinates in
    /// `csu-faceideval-5.0/` and PyVision's tables in `pyvision/`.
    Full(&'a Path),
}

impl Scale<'_> {
    /// Enough people to train any recipe, written in about a second.
    pub const SMALL: Self = Self::Invented(24);
}

/// The image called `name`, of the subject whose number its first five digits give.
fn portrait(name: &str, size: Size, eyes: Eyes) -> Image<u8> {
    let seed = |text: &[u8]| u64::from(crc32fast::hash(text));
    let shot = Shot::new(seed(name.as_bytes()), Shot::DEFAULT_DIFFICULTY);
    Person::new(seed(&name.as_bytes()[..5])).render(&shot, size, eyes)
}

/// A steady number below `count` for `name`, with which to spread variants over files.
fn pick(name: &str, count: u32) -> u32 {
    crc32fast::hash(name.as_bytes()) / 256 % count
}
