/// Why fusion could not be fitted or applied. Classifiers and sets are counted from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FusionError {
    /// There is too little to learn from.
    #[error("at least {needed} {what} are needed but {found} were given; supply more")]
    TooFew {
        /// What was counted.
        what: &'static str,
        /// The least number that works.
        needed: usize,
        /// The number given.
        found: usize,
    },
    /// Two numbers that must agree do not.
    #[error("{expected} {what} were expected but {found} were given; check the input's shape")]
    Mismatch {
        /// What was counted.
        what: &'static str,
        /// The number expected.
        expected: usize,
        /// The number given.
        found: usize,
    },
    /// An input is NaN or infinite, or so large that the result would be.
    #[error("a value is NaN, infinite or absurdly large; leave out the comparisons that failed")]
    NotFinite,
    /// A classifier or feature set has no deviation to divide by.
    #[error("{what} {index} does not vary over the training data; leave it out")]
    Constant {
        /// `classifier` or `feature set`.
        what: &'static str,
        /// Which one.
        index: usize,
    },
    /// A face's best cohort scores have no deviation to divide by.
    #[error("the best cohort scores are all equal; use more of them, or remove duplicate faces")]
    FlatCohort,
    /// The scores say nothing about what is to be predicted.
    #[error("the scores do not tell genuine pairs from impostors; check the labels")]
    NoSeparation,
    /// A subset names a classifier that does not exist.
    #[error("there is no classifier {index} among {classifiers}; count them from 0")]
    NoSuchClassifier {
        /// The classifier asked for.
        index: usize,
        /// How many there are.
        classifiers: usize,
    },
    /// A setting is out of range.
    #[error("`{name}` must be {allowed}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// The values that it may take.
        allowed: &'static str,
    },
}

pub(crate) fn at_least(what: &'static str, needed: usize, found: usize) -> Result<(), FusionError> {
    if found >= needed { Ok(()) } else { Err(FusionError::TooFew { what, needed, found }) }
}

pub(crate) fn exactly(
    what: &'static str,
    expected: usize,
    found: usize,
) -> Result<(), FusionError> {
    if found == expected { Ok(()) } else { Err(FusionError::Mismatch { what, expected, found }) }
}

#[inline(always)]
pub(crate) fn finite(values: &[f32]) -> Result<(), FusionError> {
    let values = gaborface_tensor::MatrixView::from_row(values);
    if values.is_finite() { Ok(()) } else { Err(FusionError::NotFinite) }
}

/// Checks that there is one slice of `pairs` scores for each of `classifiers`.
pub(crate) fn columns(
    scores: &[&[f32]],
    classifiers: usize,
    pairs: usize,
) -> Result<(), FusionError> {
    at_least("classifiers", 1, classifiers)?;
    exactly("classifiers", classifiers, scores.len())?;
    scores.iter().try_for_each(|column| exactly("pairs", pairs, column.len()))
}
