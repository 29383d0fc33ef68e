//! Protocol runs, studies, rehearsals and benchmarks.

pub mod bench;
pub mod cli;
pub mod commands;
pub mod crops;
mod experiment;
mod faces;
// The command's own handling of Ctrl-C. Its package has no library to take it from.
#[path = "../../crates/cli/src/interrupt.rs"]
mod interrupt;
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
