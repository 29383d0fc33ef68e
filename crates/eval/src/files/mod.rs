//! Score files: BEE matrices and masks, Bob's lists, and pyeer's files of one kind of score.
//!
//! [`Summary::of_file`] evaluates any of them by its path. The readers and writers in [`bee`] and
//! [`bob`] work on streams and bytes.

pub mod bee;
pub mod bob;
mod error;
mod summary;
mod text;

pub use error::{FileError, FormatError};
pub use summary::Summary;
