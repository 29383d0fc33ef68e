//! From codes to histogram bins.

use crate::LbpError;
use crate::band::LANES;

/// The most points for the mappings whose bins grow as 2^P.
pub(crate) const MAX_UNGROUPED_POINTS: u32 = 16;

/// Which codes share a bin. A code is *uniform* if its bits, read round the circle, change at most
/// twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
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
    /// The bins of `Uniform`, numbered as scikit-image's `nri_uniform` does: by the number of set
    /// bits, then by how far their run is turned clockwise from bit 0.
    UniformByOnes,
    /// A code's bin is the least of its rotations, as in scikit-image's `ror`: 2^P bins, most of
    /// them always empty. For up to 16 points.
    LeastRotation,
}

/// A mapping for one number of points.
#[derive(Debug, Clone)]
pub(crate) struct Binner {
    mapping: Mapping,
    points: u32,
    /// The bin of each code, for the one mapping that has no closed form.
    table: Vec<u16>,
}

impl Binner {
    pub(crate) fn new(mapping: Mapping, points: u32) -> Result<Self, LbpError> {
        let mut binner = Self::without_table(mapping, points);
        let grows_as_a_power =
            matches!(mapping, Mapping::Raw | Mapping::RotationInvariant | Mapping::LeastRotation);
        if grows_as_a_power && points > MAX_UNGROUPED_POINTS {
            return Err(LbpError::TooManyBins(points));
        }
        if mapping == Mapping::RotationInvariant {
            binner.table = number_rotation_classes(points);
        }
        Ok(binner)
    }

    /// For a mapping with a closed form, and for any number of points, if no bins are counted.
    pub(crate) fn without_table(mapping: Mapping, points: u32) -> Self {
        Self { mapping, points, table: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn bins(&self) -> usize {
        let points = self.points as usize;
        match self.mapping {
            Mapping::Uniform | Mapping::UniformByOnes => points * (points - 1) + 3,
            Mapping::RotationInvariantUniform => points + 2,
            Mapping::Raw | Mapping::LeastRotation => 1 << points,
            // The code with every bit set is alone in the last class.
            Mapping::RotationInvariant => usize::from(self.table[self.table.len() - 1]) + 1,
        }
    }

    /// Replaces each code by its bin.
    #[inline(always)]
    pub(crate) fn apply(&self, codes: &mut [u32]) {
        let points = self.points;
        match self.mapping {
            Mapping::Raw => {}
            Mapping::RotationInvariant => {
                for code in codes {
                    *code = self.table[*code as usize].into();
                }
            }
            Mapping::LeastRotation => {
                for codes in codes.chunks_mut(LANES) {
                    keep_least_rotations(codes, points);
                }
            }
            Mapping::UniformByOnes => {
                let last = self.bins() as u32 - 1;
                for code in codes {
                    let run = BitRun::of(*code, points);
                    let length = run.end.wrapping_sub(run.start);
                    let ones = if run.inverted { points.wrapping_sub(length) } else { length };
                    // The set bits start where the run does or, if it is one of zeros, ends.
                    let first = if run.inverted { run.end } else { run.start };
                    let turn = if first == 0 { 0 } else { points.wrapping_sub(first) };
                    let rank = ones.wrapping_sub(1).wrapping_mul(points).wrapping_add(turn);
                    let bin = if ones == 0 { 0 } else { rank.wrapping_add(1) };
                    *code = if run.uniform { bin } else { last };
                }
            }
            Mapping::Uniform => {
                let last = self.bins() as u32 - 1;
                for code in codes {
                    // Runs sort by their end, then by length; inverting reverses the order.
                    let run = BitRun::of(*code, points);
                    let rank = (run.end * (run.end + 1) / 2).wrapping_sub(run.start);
                    let bin = if run.inverted { (last - 1).wrapping_sub(rank) } else { rank };
                    *code = if run.uniform { bin } else { last };
                }
            }
            Mapping::RotationInvariantUniform => {
                let last = self.bins() as u32 - 1;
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

/// Replaces each of up to [`LANES`] codes by the least of its rotations.
#[inline(always)]
fn keep_least_rotations(codes: &mut [u32], points: u32) {
    let all = u32::MAX >> (32 - points);
    let mut originals = [0; LANES];
    originals[..codes.len()].copy_from_slice(codes);
    for turn in 1..points {
        for (least, code) in codes.iter_mut().zip(&originals) {
            *least = (*least).min((code >> turn | code << (points - turn)) & all);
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

/// The class of each code.
fn number_rotation_classes(points: u32) -> Vec<u16> {
    let mut table = Vec::new();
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
    table
}
