//! The protocols of the five databases, and the demonstration.

pub mod demo;
pub mod feret;
pub mod frgc;
pub mod lfw;
pub mod orl;
pub mod yale;
