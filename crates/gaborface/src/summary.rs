//! What a model says of its training.

use std::fmt;

use gaborface_subspace::Kernel;
use serde::{Deserialize, Serialize};

/// What a model was trained on, and what happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrainingSummary {
    /// Faces that were used.
    pub faces: usize,
    /// The people among them.
    pub people: usize,
    /// Choices that training made, and faces that it left out.
    pub notes: Vec<Note>,
}

/// Something that the user of a trained model should be told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Note {
    /// These faces, numbered from 0 as given, were left out: each is the same picture as one under
    /// another name, which would merge the two identities.
    ConflictingDuplicates(Vec<usize>),
    /// This kernel did best on held-out training people.
    KernelChosen(Kernel),
    /// There were too few people to choose a kernel, so the first was used.
    KernelAssumed(Kernel),
    /// SFFS chose these wavelets, each a curvature and σ / π, on held-out training people.
    WaveletsChosen(Vec<(f64, f64)>),
    /// There were too few people for SFFS, LLR and PLSR, so these wavelets' scores are summed.
    SumRule(Vec<(f64, f64)>),
    /// A general model was [adapted](crate::Model::adapted) to the training faces.
    Adapted {
        /// Whether its directions changed, and not only its calibration.
        whitened: bool,
    },
}

impl Note {
    pub(crate) fn is_adaptation(&self) -> bool {
        matches!(self, Self::Adapted { .. })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |wavelets: &[(f64, f64)]| {
            let names: Vec<_> =
                wavelets.iter().map(|(c, sigma)| format!("({c}, {sigma}π)")).collect();
            names.join(", ")
        };
        match self {
            Self::ConflictingDuplicates(faces) => {
                write!(f, "left out {} images that appear under more than one name", faces.len())
            }
            Self::KernelChosen(kernel) => write!(f, "kernel chosen on held-out people: {kernel}"),
            Self::KernelAssumed(kernel) => write!(f, "too few people to choose a kernel: {kernel}"),
            Self::WaveletsChosen(wavelets) => {
                write!(f, "wavelets chosen on held-out people: {}", list(wavelets))
            }
            Self::Adapted { whitened: true } => {
                write!(f, "a general model, adapted to these photos and calibrated on them")
            }
            Self::Adapted { whitened: false } => {
                write!(f, "a general model, calibrated on these photos; adapting it did not help")
            }
            Self::SumRule(wavelets) => {
                write!(f, "too few people for SFFS, LLR and PLSR: sum rule over {}", list(wavelets))
            }
        }
    }
}
