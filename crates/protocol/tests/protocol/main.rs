//! The engine, through its public interface.

mod crops;
mod experiments;
mod portraits;
