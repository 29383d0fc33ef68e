//! Enrolled people in memory, and search among them.

mod builder;
mod chunks;
mod deciding;
mod doubts;
mod people;
mod search;

pub use builder::IndexBuilder;
pub use doubts::Doubt;
pub use people::{Index, Route, SearchParams};
pub use search::{Candidate, Identification};
