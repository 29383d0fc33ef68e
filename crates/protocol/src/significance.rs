//! Whether two methods differ on the same probes or pairs.

use gaborface_eval::{Bootstrap, McNemar};

use crate::{Outcomes, Result};

/// A paired comparison.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    /// McNemar's, which takes outcomes to be independent.
    pub p_value: f64,
    /// Whether that is below 5%, and the same method also wins when people are resampled.
    pub is_significant: bool,
}

impl Difference {
    /// What a table says of its asterisks, after naming what they compare.
    pub const RULE: &str = "at the 5% level, by McNemar's exact test and by resampling people";

    /// One person's outcomes go together, so McNemar's test alone would be too eager.
    pub fn between(first: &Outcomes, second: &Outcomes) -> Result<Self> {
        let p_value = McNemar::new(&first.hits, &second.hits)?.p_value;
        if p_value >= 0.05 {
            return Ok(Self { p_value, is_significant: false });
        }
        let disputed = (0..first.hits.len()).filter(|&at| first.hits[at] != second.hits[at]);
        let (wins, people): (Vec<_>, Vec<_>) =
            disputed.map(|at| (first.hits[at], first.people[at])).unzip();
        let share = Bootstrap::default().share_interval(&wins, &people)?;
        Ok(Self { p_value, is_significant: share.low > 0.5 || share.high < 0.5 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first method wins 30 outcomes and loses 10, of which each person has `each`.
    fn difference(each: usize) -> Difference {
        let outcomes = |wins: bool| Outcomes {
            hits: (0..40).map(|at| (at < 30) == wins).collect(),
            people: (0..40).map(|at| at / each).collect(),
        };
        Difference::between(&outcomes(true), &outcomes(false)).unwrap()
    }

    #[test]
    fn a_lead_among_a_few_people_is_not_significant() {
        let (many, few) = (difference(1), difference(10));
        assert!(many.is_significant && !few.is_significant);
        assert_eq!(many.p_value, few.p_value);
    }
}
