//! Vectors that another system computed.

use serde::{Deserialize, Serialize};

use super::source::{Source, Worker};
use crate::error::{Result, require, require_within};
use crate::limits::MOST_VALUES;

/// Which of a face's [vectors](crate::Face::with_vectors) to take.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutsideFeatures {
    /// The vector's name, in any letter case.
    pub name: String,
    /// The number of its values. A recipe's text may leave it to the vectors at hand.
    #[serde(default)]
    pub length: usize,
}

impl OutsideFeatures {
    /// Takes the length from that of the vector of this name among `lengths`, which must agree with
    /// any that is set.
    pub(crate) fn fit_to(&mut self, lengths: &[(&str, usize)]) -> Result<()> {
        let Self { name, length } = self;
        let given = lengths.iter().find(|(given, _)| given.eq_ignore_ascii_case(name));
        require(
            given.is_some(),
            &format!("it takes the vectors `{name}`; give vectors of that name"),
        )?;
        let given = given.map_or(0, |given| given.1);
        let rule =
            format!("the vectors `{name}` have {given} values, not {length}; leave out `length`");
        require([0, given].contains(length), &rule)?;
        *length = given;
        Ok(())
    }
}

#[derive(Debug)]
pub(super) struct Outside(OutsideFeatures);

impl Outside {
    pub fn new(features: OutsideFeatures) -> Result<Self> {
        let rule = format!("give the `length` of the vector `{}`", features.name);
        require(features.length > 0, &rule)?;
        require_within("length", features.length, 1..=MOST_VALUES)?;
        Ok(Self(features))
    }
}

impl Source for Outside {
    fn name(&self) -> String {
        format!("The vector `{}`", self.0.name)
    }

    fn output_len(&self) -> usize {
        self.0.length
    }

    fn worker(&self) -> Worker<'_> {
        let OutsideFeatures { name, length } = &self.0;
        Box::new(move |face, out| {
            let vector = face.vectors.iter().find(|one| one.name.eq_ignore_ascii_case(name));
            let values = &vector.ok_or_else(|| format!("give it the vector `{name}`"))?.values;
            if values.len() != *length || !values.iter().all(|value| value.is_finite()) {
                return Err(format!("its vector `{name}` must have {length} finite values").into());
            }
            out.copy_from_slice(values);
            Ok(())
        })
    }
}
