//! Vectors that another system computed.

use serde::{Deserialize, Serialize};

use super::source::{Source, Worker};
use crate::error::{Result, require_within};
use crate::limits::MOST_VALUES;

/// Which of a face's [vectors](crate::Face::with_vectors) to take.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutsideFeatures {
    /// The vector's name, in any letter case.
    pub name: String,
    /// The number of its values.
    pub length: usize,
}

#[derive(Debug)]
pub(super) struct Outside(OutsideFeatures);

impl Outside {
    pub fn new(features: OutsideFeatures) -> Result<Self> {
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
