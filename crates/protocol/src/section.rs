//! What a study adds to the results.

use gaborface_report::{HeatMap, Picture, Plot, Report, Table};
use serde_json::Value;

/// A study's section of the results.
pub struct Section {
    /// Its heading, and its key under `studies` in `results.json`.
    pub name: String,
    /// Its figures, for `results.json`.
    pub data: Value,
    /// What the report shows. A terminal shows the tables alone.
    pub parts: Vec<Part>,
}

/// One thing to show.
pub enum Part {
    /// A table.
    Table(Table),
    /// A plot.
    Plot(Plot),
    /// A heat map.
    HeatMap(HeatMap),
    /// A row of pictures, with its title.
    Pictures(String, Vec<Picture>),
}

impl Part {
    pub(crate) fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub(crate) fn add_to(&self, page: &mut Report) {
        match self {
            Self::Table(table) => page.table(table),
            Self::Plot(plot) => page.plot(plot),
            Self::HeatMap(map) => page.heat_map(map),
            Self::Pictures(title, pictures) => page.pictures(title, pictures),
        };
    }
}
