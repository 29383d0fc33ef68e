//! Grouping the faces of an unlabelled album by person.
//!
//! It is agglomerative clustering on a graph of nearest neighbours, in two passes. Two groups merge
//! if one would be named as the other, by the rule of [`Index`](crate::Index) at a strict rate.
//! The first pass only shows which of a face's neighbours are somebody else. How alike those are is
//! the face's *crowding*: high in a large album, or on a kind of photo where everyone is alike. The
//! second pass starts afresh, with a bar that follows the crowding.

mod album;
mod group;
mod linkage;
mod merging;
mod neighbours;

pub use album::{Album, Cluster, Clustering};
