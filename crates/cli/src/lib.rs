//! The `gaborface` command: from a folder of photos to names, and "unknown" for strangers.
//!
//! It is a library so that the program and the Python package can both start it.

mod batch;
mod commands;
mod console;
mod draw;
mod finder;
mod galleries;
mod outputs;
mod scoring;

use std::ffi::OsString;

use clap::Parser;

use crate::commands::Command;
use crate::console::Console;

/// Puts names to the faces in your photos, and says "unknown" for strangers.
///
/// It needs no recognition network, and runs on the CPU. Only the finding of faces uses a neural network.
#[derive(Parser)]
#[command(name = "gaborface", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  gaborface enroll family.db people/            (people/Ada/*.jpg, people/Bo/*.jpg, ...)
  gaborface identify family.db holiday/*.jpg
  gaborface cluster album/ --output groups/     (if nothing is sorted yet)

Exit status:
  0  done; for verify, the same person
  1  verify says different people, or is unsure
  2  something failed; in a batch, the other photos were still processed";

/// Runs the command line `args`, whose first word is the program, and returns the exit status.
///
/// Call it once, as the last thing that a process does: it takes over signals and the panic hook,
/// and exits by itself after `--help` or a mistake in the arguments.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args = Vec::from_iter(args);
    let Cli { command, json } = Cli::parse_from(&args);
    gaborface_io::silence_decoder_panics();
    let console = Console::new(json, gaborface_protocol::command_line("gaborface", args));
    let outcome = command.run(&console);
    let status = console.finish(outcome);
    gaborface_io::interrupt::resume();
    status
}
