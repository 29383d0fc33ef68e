//! The layouts and splits of ORL, Extended Yale B, LFW, FERET and FRGC, as their owners ship them.
//!
//! Each reader takes the database's folder, a folder above it or a folder inside it, and gives:
//!
//! - `samples`: every image that the protocol uses, once, as a [`Sample`];
//! - the protocol's sets, as indices into `samples`;
//! - a [`Preflight`]: counts, digests and whatever is missing, found without decoding the database.
//!
//! A test image that is missing, or has no eyes, keeps its place in its set: the caller counts it
//! as a failure or stops. Such an image is left out of a training set. Both are named in the
//! preflight. Eyes refer to the pixels as stored, without EXIF rotation.
//!
//! ```
//! let error = gaborface_datasets::Orl::open("no/such/folder").unwrap_err();
//! assert!(error.to_string().contains("AT&T Laboratories Cambridge"));
//! ```

mod error;
pub mod feret;
pub mod frgc;
pub mod lfw;
mod locate;
mod names;
mod orl;
mod preflight;
mod roster;
mod sample;
mod yale;

pub use error::{Database, Error};
pub use feret::Feret;
pub use frgc::Frgc;
pub use lfw::{LfwFolds, LfwOpen};
pub use orl::{Orl, OrlSplit};
pub use preflight::{Count, Digest, Preflight};
pub use sample::Sample;
pub use yale::YaleB;
