//! Protocol runs, studies, rehearsals and benchmarks.

pub mod bench;
pub mod cli;
pub mod commands;
pub mod crops;
mod faces;
mod measure;
mod output;
pub mod peers;
mod progress;
mod protocol;
mod recipes;
pub mod rehearsal;
mod run;
mod session;
pub mod strangers;
pub mod study;
