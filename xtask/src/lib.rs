//! Protocol runs, studies, rehearsals and benchmarks.

pub mod bench;
pub mod cli;
pub mod commands;
pub mod crops;
mod experiment;
mod faces;
mod measure;
mod output;
pub mod peers;
mod progress;
mod protocol;
mod recipes;
pub mod rehearsal;
mod run;
mod scoring;
pub mod strangers;
pub mod study;

/// Runs the Rust examples of that page as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/crates.md")]
struct CratesPage;
