//! The command line of `bench`.

use std::path::PathBuf;

use clap::Args;

/// The options of `bench`.
#[derive(Debug, Args)]
pub struct Options {
    /// The rows to run [default: the ten main ones]
    #[arg(value_name = "ROW")]
    pub(super) rows: Vec<String>,
    /// Add the rows for other shapes, settings and operations
    #[arg(long, conflicts_with = "rows")]
    pub(super) wide: bool,
    /// A built gaborface, to add a row for each of its subcommands
    #[arg(long, value_name = "FILE", requires = "detector")]
    pub(super) gaborface: Option<PathBuf>,
    /// The detector's weights, to add the row `detect`
    #[arg(long, value_name = "FILE")]
    pub(super) detector: Option<PathBuf>,
    /// Multiply the numbers of faces and scores by this, from 0.01 to 2
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR")]
    pub(super) scale: f64,
    /// The folder for results.json and results.md [default: target/xtask/bench]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Print results.json instead of the table
    #[arg(long, conflicts_with = "markdown")]
    pub(super) json: bool,
    /// Print results.md instead of the table
    #[arg(long)]
    pub(super) markdown: bool,
    /// Measure this one row here, for the process that started this one
    #[arg(long, hide = true)]
    pub(super) measure: Option<String>,
}
