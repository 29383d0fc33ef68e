//! The score lists of Idiap's Bob: one comparison a line, genuine when the two people's names are
//! equal as text, however their accents are encoded.
//!
//! Names such as `Ada` and `ADA`, or `007` and `7`, are two people if each has a genuine score.
//! Otherwise one may be a slip for the other, and the list is refused.
//!
//! ```
//! use gaborface_eval::files::bob;
//!
//! let list = bob::read(b"ada ada photo-1 0.83\nbo ada photo-1 -0.12\n", false)?;
//! assert_eq!((list.genuine(), list.impostor()), (vec![0.83], vec![-0.12]));
//! assert_eq!(list.cmc()?.rank1(), 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod list;
mod read;
mod write;

pub use list::ScoreList;
pub use read::read;
pub use write::{Layout, write};

/// One line of a list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Record<'a> {
    /// Who the gallery face shows.
    pub gallery_person: &'a str,
    /// Which gallery face it is. Four columns leave this out.
    pub gallery_label: &'a str,
    /// Who the probe shows.
    pub probe_person: &'a str,
    /// Which probe it is.
    pub probe_label: &'a str,
    /// Higher means more alike.
    pub score: f32,
}
