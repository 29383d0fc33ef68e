//! From codes to histogram bins.

use crate::LbpError;

/// The most points for the mappings whose bins grow as 2^P.
pub(crate) const MAX_UNGROUPED_POINTS: u32 = 16;

/// Which codes share a bin. A code is *uniform* if its bits, read round the circle, change at most
/// twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Mapping {
    /// The code is its own bin: 2^P bins, for up to 16 points.
    Raw,
    /// The uniform codes in ascending order, then one bin for the rest: P(P − 1) + 3 bins, or 59
    /// for eight points.
    #[default]
    Uniform,
    /// Rotations of a code share a bin, in the order of the least of them: 36 bins for eight
    /// points. For up to 16 points.
    RotationInvariant,
    /// A uniform code's bin is its number of set bits, and the rest share the last: P + 2 bins.
    RotationInvariantUniform,
}

/// A mapping for one number of points.
#[derive(Debug, Clone)]
pub(crate) struct Binner {
    mapping: Mapping,
    points: u32,
    bins: u32,
    /// The bin of each code, for the one mapping that has no closed form.
    table: Vec<u16>,
}

impl Binner {
    pub(crate) fn new(mapping: Mapping, points: u32) -> Result<Self, LbpError> {
        let mut table = Vec::new();
        let bins = match mapping {
            Mapping::Uniform => points * (points - 1) + 3,
            Mapping::RotationInvariantUniform => points + 2,
            _ if points > MAX_UNGROUPED_POINTS => return Err(LbpError::TooManyBins(points)),
            Mapping::Raw => 1 << points,
            Mapping::RotationInvariant => number_rotation_classes(points, &mut table),
        };
        Ok(Self { mapping, points, bins, table })
    }

    pub(crate) fn bins(&self) -> usize {
        self.bins as usize
    }

    /// Replaces each code by its bin.
    #[inline(always)]
    pub(crate) fn apply(&self, codes: &mut [u32]) {
        let (points, last) = (self.points, self.bins - 1);
        match self.mapping {
            Mapping::Raw => {}
            Mapping::RotationInvariant => {
                for code in codes {
                    *code = self.table[*code as usize].into();
                }
            }
            Mapping::Uniform => {
                for code in codes {
                    // Runs sort by their end, then by length; inverting reverses the order.
                    let run = BitRun::of(*code, points);
                    let rank = (run.end * (run.end + 1) / 2).wrapping_sub(run.start);
                    let bin = if run.inverted { (last - 1).wrapping_sub(rank) } else { rank };
                    *code = if run.uniform { bin } else { last };
                }
            }
            Mapping::RotationInvariantUniform => {
                for code in codes {
                    let run = BitRun::of(*code, points);
                    let length = run.end - run.start;
                    let bin = if run.inverted { points - length } else { length };
                    *code = if run.uniform { bin } else { last };
                }
            }
        }
    }
}

/// A uniform code is one run of set bits, `start..end`, once inverted if its top bit is set.
struct BitRun {
    uniform: bool,
    inverted: bool,
    start: u32,
    end: u32,
}

impl BitRun {
    #[inline(always)]
    fn of(code: u32, points: u32) -> Self {
        let all = u32::MAX >> (32 - points);
        let inverted = code > all >> 1;
        let bits = if inverted { code ^ all } else { code };
        // Adding the lowest set bit carries through the first run and clears it.
        let lowest = bits & bits.wrapping_neg();
        let carried = bits + lowest;
        Self { uniform: carried & bits == 0, inverted, start: log2(lowest), end: log2(carried) }
    }
}

/// The exponent of a power of two, and 0 for 0. Read from a float, since that vectorises.
#[inline(always)]
fn log2(power: u32) -> u32 {
    ((power as i32 as f32).to_bits() >> 23 & 0xff).saturating_sub(127)
}

/// Fills `table` with the class of each code, and returns the number of classes.
fn number_rotation_classes(points: u32, table: &mut Vec<u16>) -> u32 {
    let all = (1u32 << points) - 1;
    let mut classes = 0;
    for code in 0..=all {
        let mut rotations = (1..points).map(|turn| (code >> turn | code << (points - turn)) & all);
        match rotations.find(|&rotated| rotated < code) {
            Some(earlier) => table.push(table[earlier as usize]),
            None => {
                table.push(classes);
                classes += 1;
            }
        }
    }
    classes.into()
}
