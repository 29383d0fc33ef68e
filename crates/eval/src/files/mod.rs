//! Score files: BEE matrices and masks, and Bob's lists.
//!
//! [`Summary::of_file`] evaluates any of them by its path. The readers and writers in [`bee`] and
//! [`bob`] work on streams and bytes.

pub mod bee;
pub mod bob;
mod error;
mod summary;

pub use error::{FileError, FormatError};
pub use summary::Summary;
