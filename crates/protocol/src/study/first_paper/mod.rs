//! The experiments of Tan and Triggs. Each is a list of named variants, and a way to show them.

mod entries;
mod sheet;

use gaborface::Recipe;
use gaborface::holistic::{Discriminant, Fusion, Holistic};

use self::entries::{Entry, entries};
use self::sheet::Sheet;
use super::Study;
use super::variants::Set::{Gabor, Lbp};
use super::variants::{Survey, Variant};
use crate::{Faces, Figure, Reporter, Result, Section};

/// Makes `studies` with the crop, the lighting and the KDCV kernels of a holistic `recipe`.
pub(super) fn run(
    studies: &[Study],
    faces: &Faces<'_>,
    recipe: &Recipe,
    method: &Holistic,
    progress: Reporter<'_>,
) -> Result<Vec<Section>> {
    let is_kdcv = matches!(method.discriminant, Discriminant::Kdcv { .. });
    let discriminant = if is_kdcv { method.discriminant.clone() } else { Discriminant::default() };
    let base = Variant { sets: &[Gabor, Lbp], energy: None, fusion: Fusion::Feature, discriminant };
    let lists: Vec<Vec<Entry>> = studies.iter().map(|&study| entries(study, &base)).collect();
    let variants = lists.iter().flatten().map(|(_, variant)| variant.clone()).collect();
    let survey = Survey::run(faces, recipe, variants, progress)?;
    let figures: Vec<&Figure> =
        faces.protocol.studied().into_iter().map(|(_, figure)| figure).collect();
    let show = |(&study, entries): (&Study, &Vec<Entry>)| {
        let sheet = Sheet { figures: &figures, survey: &survey, entries };
        let (parts, data) = match study {
            Study::Table1 => sheet.table_1()?,
            Study::PcaEnergy => sheet.energy_sweep()?,
            Study::CpuTime => sheet.cpu_times(),
            Study::Fusion => sheet.list(
                "Feature-level against decision-level fusion",
                "In the paper's Fig. 6, on FRGC 1.0.4, decision-level Gabor + LBP is best; grey \
                 values help at the feature level (89.3 to 90.6) and harm at the decision level.",
            )?,
            Study::Wavelets => unreachable!("it suits no holistic recipe"),
            Study::Kernels => sheet.list(
                "KDCV's kernel, on Gabor + LBP",
                "The paper tries degrees 2 and 3 and Gaussians, and reports only the best. A \
                 Gaussian's width is 2σ² over the mean squared training norm.",
            )?,
        };
        Ok(Section { name: study.to_string(), data, parts })
    };
    studies.iter().zip(&lists).map(show).collect()
}
