use std::ops::Range;

use gaborface_tensor::{Labels, Matrix, MatrixView};

use crate::EvalError;
use crate::scores::Scores;

/// The mask byte of a pair that shows one person.
pub const MASK_GENUINE: u8 = 0xff;
/// The mask byte of a pair that shows two people.
pub const MASK_IMPOSTOR: u8 = 0x7f;
/// The mask byte of a pair that is left out.
pub const MASK_UNUSED: u8 = 0;

/// The entries of a score matrix that count.
#[derive(Debug, Clone, Copy)]
pub enum Pairs<'a> {
    /// Every probe against every gallery face.
    All,
    /// For a set compared with itself: each pair once, above the diagonal. Suits verification.
    UpperTriangle,
    /// For a set compared with itself: each face against all others. Suits identification.
    OffDiagonal,
    /// The pairs whose byte is not zero.
    Mask(MatrixView<'a, u8>),
}

/// A borrowed matrix of scores, with a probe in each row and a gallery face in each column, and
/// the knowledge of which pairs are genuine. Entries that do not count may hold anything.
#[derive(Debug, Clone)]
pub struct Comparisons<'a> {
    pub(crate) scores: MatrixView<'a>,
    pub(crate) pairs: Pairs<'a>,
    /// The person of each column, then of each row.
    people: Labels,
    /// The columns of each person, or `None` where only the mask tells what is genuine.
    columns_of: Option<Vec<Vec<usize>>>,
}

impl<'a> Comparisons<'a> {
    /// All pairs of `scores`. `probes` and `gallery` give the person of each row and column, in one
    /// numbering of any kind: a pair is genuine when the two are equal.
    pub fn new(
        scores: MatrixView<'a>,
        probes: &[usize],
        gallery: &[usize],
    ) -> Result<Self, EvalError> {
        EvalError::check_length("probe ids", scores.rows(), probes.len())?;
        EvalError::check_length("gallery ids", scores.cols(), gallery.len())?;
        let people = Labels::new(gallery.iter().chain(probes));
        let mut columns_of = people.members();
        columns_of.iter_mut().for_each(|faces| faces.retain(|&face| face < gallery.len()));
        Ok(Self { scores, pairs: Pairs::All, people, columns_of: Some(columns_of) })
    }

    /// The pairs that `mask` marks as [`MASK_GENUINE`] or [`MASK_IMPOSTOR`], when the people are
    /// not known. Ranks then count gallery faces, not people.
    pub fn from_mask(scores: MatrixView<'a>, mask: MatrixView<'a, u8>) -> Result<Self, EvalError> {
        check_mask_shape(scores, mask)?;
        let is_odd =
            |byte: u8| (byte != MASK_GENUINE) & (byte != MASK_IMPOSTOR) & (byte != MASK_UNUSED);
        let odd_byte = |row: &[u8]| row.iter().map(|&byte| byte * u8::from(is_odd(byte))).max();
        if let Some(byte) = mask.iter_rows().filter_map(odd_byte).find(|&byte| byte != 0) {
            return Err(EvalError::MaskByte(byte));
        }
        let people = Labels::new(0..scores.cols() + scores.rows());
        Ok(Self { scores, pairs: Pairs::Mask(mask), people, columns_of: None })
    }

    /// The same scores and people, with another choice of pairs.
    pub fn with_pairs(self, pairs: Pairs<'a>) -> Result<Self, EvalError> {
        self.known_people()?;
        match pairs {
            Pairs::Mask(mask) => check_mask_shape(self.scores, mask)?,
            Pairs::UpperTriangle | Pairs::OffDiagonal if self.probes() != self.gallery() => {
                return Err(EvalError::NotOneSet);
            }
            _ => {}
        }
        Ok(Self { pairs, ..self })
    }

    /// The mask that describes these pairs, to be saved beside the scores.
    pub fn to_mask(&self) -> Matrix<u8> {
        let mut mask = Matrix::zeros(self.scores.rows(), self.scores.cols());
        for (row, bytes) in mask.iter_rows_mut().enumerate() {
            self.visit_genuine(row, |col| bytes[col] = MASK_GENUINE);
            self.visit_impostor_runs(row, |run| bytes[run].fill(MASK_IMPOSTOR));
        }
        mask
    }

    /// The person of each row, numbered from 0.
    pub(crate) fn probes(&self) -> &[usize] {
        &self.people.ids()[self.scores.cols()..]
    }

    /// The person of each column, numbered from 0.
    pub(crate) fn gallery(&self) -> &[usize] {
        &self.people.ids()[..self.scores.cols()]
    }

    /// The number of people on both sides together.
    pub(crate) fn known_people(&self) -> Result<usize, EvalError> {
        self.columns_of.as_ref().map(Vec::len).ok_or(EvalError::UnknownPeople)
    }

    /// Visits the genuine columns of `row` that count.
    pub(crate) fn visit_genuine(&self, row: usize, visit: impl FnMut(usize)) {
        let counts = |&col: &usize| match self.pairs {
            Pairs::All => true,
            Pairs::UpperTriangle => col > row,
            Pairs::OffDiagonal => col != row,
            Pairs::Mask(mask) => mask.row(row)[col] != MASK_UNUSED,
        };
        if let Some(columns_of) = &self.columns_of {
            columns_of[self.probes()[row]].iter().copied().filter(counts).for_each(visit);
        } else if let Pairs::Mask(mask) = self.pairs {
            runs(mask.row(row), 0..mask.cols(), |byte| byte == MASK_GENUINE)
                .flatten()
                .for_each(visit);
        }
    }

    /// Visits the impostor columns of `row` that count, as runs of neighbours.
    pub(crate) fn visit_impostor_runs(&self, row: usize, mut visit: impl FnMut(Range<usize>)) {
        let cols = self.scores.cols();
        if let Some(columns_of) = &self.columns_of {
            let mut start = if matches!(self.pairs, Pairs::UpperTriangle) { row + 1 } else { 0 };
            for &end in columns_of[self.probes()[row]].iter().chain([&cols]) {
                match self.pairs {
                    _ if end <= start => {}
                    Pairs::Mask(mask) => {
                        runs(mask.row(row), start..end, |byte| byte != MASK_UNUSED)
                            .for_each(&mut visit);
                    }
                    _ => visit(start..end),
                }
                start = start.max(end + 1);
            }
        } else if let Pairs::Mask(mask) = self.pairs {
            runs(mask.row(row), 0..cols, |byte| byte == MASK_IMPOSTOR).for_each(visit);
        }
    }
}

impl Scores for Comparisons<'_> {
    fn genuine(&self) -> Vec<f32> {
        let mut genuine = Vec::new();
        for (row, scores) in self.scores.iter_rows().enumerate() {
            self.visit_genuine(row, |col| genuine.push(scores[col]));
        }
        genuine
    }

    fn impostor_bound(&self) -> usize {
        self.scores.rows() * self.scores.cols()
    }

    fn visit_impostors(&self, part: usize, parts: usize, mut visit: impl FnMut(&[f32])) {
        // Interleaved rows share a triangle or a mask evenly.
        for row in (part..self.scores.rows()).step_by(parts) {
            self.visit_impostor_runs(row, |run| visit(&self.scores.row(row)[run]));
        }
    }
}

fn check_mask_shape(scores: MatrixView<'_>, mask: MatrixView<'_, u8>) -> Result<(), EvalError> {
    EvalError::check_length("mask rows", scores.rows(), mask.rows())?;
    EvalError::check_length("mask columns", scores.cols(), mask.cols())
}

/// The longest runs of wanted bytes `within` a row.
fn runs(
    bytes: &[u8],
    mut within: Range<usize>,
    wanted: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = within.start + leading(&bytes[within.clone()], |byte| !wanted(byte));
        within.start = start + leading(&bytes[start..within.end], &wanted);
        (start < within.start).then_some(start..within.start)
    })
}

/// The number of bytes before the first that fails `test`, which is applied to 16 at a time.
fn leading(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    let passes = |chunk: &&[u8; 16]| chunk.iter().fold(true, |all, &byte| all & test(byte));
    let whole = 16 * bytes.as_chunks().0.iter().take_while(passes).count();
    whole + bytes[whole..].iter().take_while(|&&byte| test(byte)).count()
}
