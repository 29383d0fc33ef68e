//! Protocol runs, rehearsals and benchmarks.

mod albums;
pub mod bench;
pub mod cli;
pub mod commands;
mod folders;
mod general;
mod kinds;
pub mod peers;
mod progress;
mod protocols;
mod recipes;
pub mod rehearsal;
mod run;
pub mod strangers;

/// Runs the Rust examples of that page as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/crates.md")]
struct CratesPage;
