//! Self-contained HTML reports with SVG plots.
//!
//! A [`Report`] is one file with no scripts and no outside requests, in light or dark as the
//! reader prefers. Every string given to it is shown as text. Rates are given as fractions and
//! shown in per cent. A [`Table`] also prints for a terminal and as Markdown. For a paper,
//! [`Report::figures`] gives each plot as SVG and CSV, and each table as CSV and LaTeX.
//!
//! ```
//! use gaborface_eval::Roc;
//! use gaborface_report::{Cell, Plot, Report, Table};
//!
//! let roc = Roc::new(&[0.9, 0.8, 0.4], &[0.5, 0.2])?;
//! let mut table = Table::new("", ["Method", "AUC %"]);
//! table.row(["LBP".into(), Cell::percent(roc.auc())]);
//! assert_eq!(table.to_string(), "Method  AUC %\n------  -----\nLBP      83.3\n");
//!
//! let mut report = Report::new("Tom & Jerry");
//! report.table(&table).plot(&Plot::roc("Verification", [("LBP", &roc)]));
//! assert!(report.to_string().contains("<h1>Tom &amp; Jerry</h1>"));
//! # Ok::<(), gaborface_eval::EvalError>(())
//! ```

mod axis;
mod bars;
mod cell;
mod curves;
mod error;
mod escape;
mod heat_map;
mod page;
mod paper;
mod picture;
mod plot;
mod svg;
mod table;

pub use axis::Axis;
pub use bars::Bars;
pub use cell::Cell;
pub use curves::System;
pub use error::ReportError;
pub use heat_map::HeatMap;
pub use page::Report;
pub use picture::Picture;
pub use plot::Plot;
pub use table::Table;
