//! Enrolled people in one SQLite file, and search among them.
//!
//! The search is [`gaborface::Index`]'s: a face gets the best person's name if it reaches a
//! threshold, which is set so that a stated share of strangers, 1% by default, get any name at all.
//!
//! ```
//! use gaborface_gallery::{Gallery, Portrait, SearchParams};
//! use gaborface_synth::{Person, Shot};
//!
//! // Faces that are cut out already. For a whole photo, give its eyes in place of `None`.
//! let face = |who, shot| Portrait::new(Person::new(who).crop(&Shot::new(shot, 0.1)).view(), None);
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("family.db");
//!
//! let mut gallery = Gallery::open_or_create(path)?;
//! gallery.enroll([("Ada", face(1, 1)?), ("Bo", face(2, 2)?)])?;
//!
//! let identifier = gallery.identifier(SearchParams::default())?;
//! assert_eq!(identifier.identify(&face(2, 3)?)?.candidates[0].name, "Bo");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - The file holds its model and a [`Portrait`] of each face, so it needs no other file, and can
//!   relearn or move to another model without the photos. On Unix only its owner can read it.
//! - A new gallery of faces with landmarks takes the built-in model, which the feature `general`
//!   brings. Any other learns the recipe `quick` from whoever is enrolled: at every change up to 300
//!   faces, and beyond that once it has grown by a quarter. See [`ModelChoice`].
//! - [`Gallery::enroll_from`] also keeps each face's photo and box, and says which faces look
//!   mislabelled. [`Gallery::faces`] lists them, to be relabelled or removed one by one.
//! - Every change is one transaction. Processes that share a file wait for each other.
//! - Names are [normalised](normalised_name), and letter case matters.

mod checking;
mod copies;
mod database;
mod details;
mod editing;
mod enroll;
mod error;
mod gallery;
mod learning;
mod loading;
mod model_cache;
mod rows;
mod schema;
mod search;
mod sources;
mod version;
mod watcher;

pub use editing::EnrolledFace;
pub use enroll::{Enrolled, Enrolment, ModelChoice, check_model_size};
pub use error::{Cause, Error};
pub use gaborface::{
    Basis, Candidate, Doubt, Eyes, Identification, Image, ImageView, Model, Point, Portrait,
    Progress, Refusal, Route, SearchParams, Size, Threshold, normalised_name,
};
pub use gallery::{Counts, Gallery, Person};
pub use rows::FaceId;
pub use search::Identifier;
pub use sources::FaceSource;
pub use version::SCHEMA_VERSION;
pub use watcher::WAITING;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guide.md")]
struct Guide;
