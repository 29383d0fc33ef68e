//! Exact CMC, ROC, EER and open-set rates, with intervals and score files.
//!
//! A *genuine* score compares two faces of one person, an *impostor* score two people. Higher
//! means more alike, and a pair is accepted when its score is at least the threshold t:
//!
//! ```text
//! VR(t)  = #{genuine ≥ t} / #genuine       the verification rate, 1 − FRR
//! FAR(t) = #{impostor ≥ t} / #impostor     the false accept rate
//! rank   = 1 + #{other people whose best score ≥ the probe's best genuine score}
//! ```
//!
//! So a tie is never a win. A score of −∞ is a failure to acquire: it counts in the totals, is
//! never accepted and has no rank. NaN and +∞ are errors. Rates are fractions.
//!
//! ```
//! use gaborface_eval::{Comparisons, Roc};
//! use gaborface_tensor::Matrix;
//!
//! let roc = Roc::new(&[0.9, 0.8, 0.5], &[0.5, 0.2])?;
//! assert_eq!(roc.at_far(0.0)?.rate, 2.0 / 3.0);
//!
//! // Two probes, of people 7 and 8, against a gallery of the same two. The second probe ties.
//! let scores = Matrix::from_rows([[0.9, 0.1], [0.5, 0.5]])?;
//! let cmc = Comparisons::new(scores.view(), &[7, 8], &[7, 8])?.cmc()?;
//! assert_eq!(cmc.rates(), [0.5, 1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bands;
mod bootstrap;
mod cmc;
mod comparisons;
mod error;
pub mod files;
mod histogram;
mod mcnemar;
mod open_set;
mod roc;
mod scores;
mod slots;
mod threshold;

pub use bands::{Bands, RocBand};
pub use bootstrap::{Bootstrap, Interval};
pub use cmc::Cmc;
pub use comparisons::{Comparisons, MASK_GENUINE, MASK_IMPOSTOR, MASK_UNUSED, Pairs};
pub use error::EvalError;
pub use gaborface_tensor::{Labels, Matrix, MatrixView, ShapeError};
pub use histogram::Histograms;
pub use mcnemar::McNemar;
pub use open_set::OpenSet;
pub use roc::{Roc, RocPoint};
pub use threshold::{OperatingPoint, threshold_at_far};
