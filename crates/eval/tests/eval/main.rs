//! Tests of the public interface.

mod bee;
mod bob;
mod intervals;
mod known_answers;
mod reference;
mod summary;
