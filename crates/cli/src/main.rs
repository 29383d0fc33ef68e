//! The `gaborface` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    // The shells of Windows leave `*.jpg` to the program.
    gaborface_cli::run(wild::args_os()).into()
}
