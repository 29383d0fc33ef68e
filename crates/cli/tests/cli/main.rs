//! The command as a user runs it, on rendered faces unless a test says otherwise.

mod album;
mod benchmark;
mod download;
mod escaping;
mod faces;
mod folders;
mod guide;
mod library;
mod limits;
#[cfg(target_os = "linux")]
mod memory;
mod naming;
mod outputs;
mod processes;
mod real;
mod sandbox;
mod training;
#[cfg(target_os = "linux")]
mod waiting;
