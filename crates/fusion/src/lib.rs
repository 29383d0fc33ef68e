//! Feature and score fusion.
//!
//! A matrix of scores has one pair of faces in each row and one classifier in each column. Higher
//! means more alike, before fusion and after it.
//!
//! | Type | Computes |
//! |---|---|
//! | [`FeatureFusion`] | z = (y₁/σ₁, y₂/σ₂, …), eq. 3 of Tan and Triggs (2007) |
//! | [`ZScore`], [`WeightedSum`] | Σ (sᵢ − μᵢ)/σᵢ, or the plain sum |
//! | [`Llr`] | log 𝒩(s; genuine) − log 𝒩(s; impostor), as in Arar et al. (2012), kept monotonic |
//! | [`Plsr`] | partial least squares regression of a target on the scores |
//! | [`Sffs`] | a subset of classifiers, by sequential floating forward search |
//! | [`CohortStats`] | ½ ((s − μₐ)/σₐ + (s − μᵦ)/σᵦ), from each face's nearest cohort faces |
//!
//! Every score fuser is a [`ScoreFusion`] and a [`Transform`], and its settings are a [`Fit`] on
//! whether each pair is genuine. Fit it on scores that the classifiers' own training did not see.
//! This crate starts no threads: share a fuser and give each thread a range of pairs.
//!
//! ```
//! use gaborface_fusion::{LlrParams, Matrix, ScoreFusion};
//!
//! let genuine = Matrix::from_rows([[0.7, 0.4], [0.3, 0.6], [0.6, 0.8], [0.4, 0.3]])?;
//! let impostor = Matrix::from_rows([[0.1, 0.0], [-0.1, 0.1], [0.0, -0.1], [0.1, 0.1]])?;
//! let llr = LlrParams::default().fit(genuine.view(), impostor.view())?;
//! assert!(llr.fuse(&[0.5, 0.5])? > 0.0);
//! // The plain ratio would call this a match: it is further still from the impostors.
//! assert!(llr.fuse(&[-0.9, -0.5])? < 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cohort;
mod error;
mod estimators;
mod features;
mod llr;
mod moments;
mod plsr;
mod score_fusion;
mod sffs;
mod sum;

pub use cohort::CohortStats;
pub use error::FusionError;
pub use estimators::ZScoreParams;
pub use features::{FeatureFusion, SetSpread};
pub use gaborface_tensor::{Fit, Matrix, MatrixView, ShapeError, Transform};
pub use llr::{Llr, LlrParams};
pub use moments::Moments;
pub use plsr::{Plsr, PlsrParams};
pub use score_fusion::ScoreFusion;
pub use sffs::{Move, Selection, Sffs, Step, Stop};
pub use sum::{WeightedSum, ZScore};
