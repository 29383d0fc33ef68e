//! Protocol runs, studies, rehearsals and benchmarks.
