//! Protocol runs, studies, rehearsals and benchmarks.

pub mod crops;
pub mod rehearsal;
