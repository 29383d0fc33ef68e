//! The experiments of the two papers, on any protocol.

mod features;
mod first_paper;
mod significance;
mod variants;
mod wavelets;

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use gaborface::{Method, Recipe};
use gaborface_report::{HeatMap, Picture, Plot, Report, Table};
use serde_json::Value;

use crate::faces::Faces;
use crate::protocol::Protocol;
use crate::run::Run;

/// An experiment of a paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Study {
    /// Tan and Triggs' Table 1: five feature sets with LDA, DCV, KPCA and KDCV
    Table1,
    /// Their Fig. 5: the share of the energy that PCA keeps
    PcaEnergy,
    /// Their Fig. 6: feature-level against decision-level fusion
    Fusion,
    /// Their three kernels: polynomials of degree 2 and 3, and the Gaussian
    Kernels,
    /// Their Table 2: CPU time for each feature set
    CpuTime,
    /// Arar et al.: each wavelet, each block, the path of SFFS and the gain from DCT
    Wavelets,
}

impl Study {
    /// The built-in recipe that is studied if no suitable one is given.
    pub fn recipe(self) -> &'static str {
        if self == Self::Wavelets { "curvature" } else { "gabor-lbp" }
    }

    /// Whether this study can start from `recipe`.
    pub fn suits(self, recipe: &Recipe) -> bool {
        match self {
            Self::Wavelets => matches!(recipe.method, Method::Curvature(_)),
            _ => matches!(recipe.method, Method::Holistic(_)) && recipe.lighting.is_some(),
        }
    }
}

impl fmt::Display for Study {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.to_possible_value().expect("no study is hidden").get_name())
    }
}

/// What a study found.
pub(crate) struct Findings {
    /// The study.
    pub study: Study,
    /// Its figures, for `results.json`.
    pub data: Value,
    parts: Vec<Part>,
}

enum Part {
    Table(Table),
    Plot(Plot),
    HeatMap(HeatMap),
    Pictures(&'static str, Vec<Picture>),
}

impl Findings {
    /// The parts that suit a terminal.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.parts
            .iter()
            .filter_map(|part| if let Part::Table(table) = part { Some(table) } else { None })
    }

    /// Adds a section to the report.
    pub fn add_to(&self, page: &mut Report) {
        page.heading(&format!("Study: {}", self.study));
        for part in &self.parts {
            match part {
                Part::Table(table) => page.table(table),
                Part::Plot(plot) => page.plot(plot),
                Part::HeatMap(map) => page.heat_map(map),
                Part::Pictures(title, pictures) => page.pictures(title, pictures),
            };
        }
    }
}

/// Makes `studies`, all of which suit the recipe of `run`, on that run's `faces`.
pub(crate) fn conduct(
    studies: &[Study],
    protocol: &Protocol,
    faces: &Faces<'_>,
    run: &Run,
) -> Result<Vec<Findings>> {
    match &run.recipe.method {
        Method::Holistic(method) => {
            first_paper::conduct(studies, protocol, faces, &run.recipe, method)
        }
        Method::Curvature(method) => Ok(vec![wavelets::conduct(protocol, faces, run, method)?]),
        Method::Stacked(_) | Method::Whitened(_) => Ok(Vec::new()),
    }
}
