/// Scores cannot be evaluated as asked.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EvalError {
    /// No pair shows one person twice.
    #[error("there are no genuine scores; compare some faces of the same person")]
    NoGenuine,
    /// No pair shows two people.
    #[error("there are no impostor scores; compare some faces of different people")]
    NoImpostors,
    /// An open-set test has no probe from outside the gallery.
    #[error("every probe is of an enrolled person; add probes of strangers")]
    NoStrangers,
    /// A score is NaN or +∞.
    #[error("a score is NaN or +inf; give a failed comparison the score -inf")]
    NotANumber,
    /// A rate lies outside 0 to 1.
    #[error("{0} is not a rate; give a fraction from 0 to 1, such as 0.001 for 0.1%")]
    Rate(f64),
    /// Two things that must be equally many are not.
    #[error("{needed} {what} are needed but {found} were given; check what belongs together")]
    Length {
        /// What was counted.
        what: &'static str,
        /// How many are needed.
        needed: usize,
        /// How many were given.
        found: usize,
    },
    /// A choice of pairs that needs a set compared with itself was made for two sets.
    #[error("the probes are not the gallery in the same order; use all pairs or a mask")]
    NotOneSet,
    /// A mask that has to tell genuine from impostor holds another byte.
    #[error("the mask holds {0:#04x}; use 0xff for genuine, 0x7f for impostor and 0 for unused")]
    MaskByte(u8),
    /// Resampling by person needs to know the people.
    #[error("a mask does not say who is who; give people's ids to resample by person")]
    UnknownPeople,
    /// A number of bins or resamples is unusable.
    #[error("{found} {what} were asked for; choose from 1 to {limit}")]
    Count {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        found: usize,
        /// The most that are allowed.
        limit: usize,
    },
}

impl EvalError {
    pub(crate) fn check_length(
        what: &'static str,
        needed: usize,
        found: usize,
    ) -> Result<(), Self> {
        if needed == found { Ok(()) } else { Err(Self::Length { what, needed, found }) }
    }

    pub(crate) fn check_count(what: &'static str, found: usize, limit: usize) -> Result<(), Self> {
        if (1..=limit).contains(&found) { Ok(()) } else { Err(Self::Count { what, found, limit }) }
    }

    pub(crate) fn check_scores(scores: &[f32]) -> Result<(), Self> {
        // No early exit, so that the loop vectorises.
        let usable = scores.iter().fold(true, |all, &score| all & (score < f32::INFINITY));
        if usable { Ok(()) } else { Err(Self::NotANumber) }
    }
}
