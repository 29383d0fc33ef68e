//! The experiments of Tan and Triggs. Each is a list of named variants, and a way to show them.

mod sheet;

use anyhow::Result;
use gaborface::holistic::{Discriminant, Fusion, Holistic};
use gaborface::{Kernel, Recipe};

use self::sheet::Sheet;
use super::variants::Set::{Gabor, Grey, Lbp};
use super::variants::{Set, Survey, Variant};
use super::{Findings, Study};
use crate::faces::Faces;
use crate::protocol::{Figure, Protocol};
use crate::recipes;

/// The rows of the paper's Table 1, and their rank-1 rates on FRGC 1.0.4 with each of [`METHODS`].
const TABLE_1: [(&str, &[Set], [f64; 4]); 5] = [
    ("Gabor", &[Gabor], [0.523, 0.822, 0.451, 0.837]),
    ("LBP", &[Lbp], [0.508, 0.786, 0.527, 0.834]),
    ("Grey", &[Grey], [0.362, 0.632, 0.352, 0.669]),
    ("Gabor + LBP", &[Gabor, Lbp], [0.561, 0.891, 0.500, 0.893]),
    ("Gabor + LBP + grey", &[Gabor, Lbp, Grey], [0.597, 0.898, 0.535, 0.906]),
];
const METHODS: [&str; 4] = ["LDA", "DCV", "KPCA", "KDCV"];
/// The shares of the energy in the sweep, in per cent.
const ENERGIES: [u8; 8] = [50, 70, 80, 85, 90, 95, 99, 100];

/// A variant under its name.
type Entry = (String, Variant);

/// Makes `studies` with the crop, the lighting and the KDCV kernels of a holistic `recipe`.
pub(super) fn conduct(
    studies: &[Study],
    protocol: &Protocol,
    faces: &Faces<'_>,
    recipe: &Recipe,
    method: &Holistic,
) -> Result<Vec<Findings>> {
    let is_kdcv = matches!(method.discriminant, Discriminant::Kdcv { .. });
    let discriminant = if is_kdcv { method.discriminant.clone() } else { Discriminant::default() };
    let base = Variant { sets: &[Gabor, Lbp], energy: None, fusion: Fusion::Feature, discriminant };
    let lists: Vec<Vec<Entry>> = studies.iter().map(|&study| entries(study, &base)).collect();
    let variants = lists.iter().flatten().map(|(_, variant)| variant.clone()).collect();
    let survey = Survey::run(protocol, faces, recipe, variants)?;
    let figures: Vec<&Figure> = protocol.studied().into_iter().map(|(_, figure)| figure).collect();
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
        Ok(Findings { study, data, parts })
    };
    studies.iter().zip(&lists).map(show).collect()
}

fn entries(study: Study, base: &Variant) -> Vec<Entry> {
    let by_sets =
        TABLE_1.map(|(name, sets, _)| (name.to_owned(), Variant { sets, ..base.clone() }));
    let projected = |variant: &Variant, discriminant| Variant { discriminant, ..variant.clone() };
    match study {
        Study::Table1 => {
            let kpca = Discriminant::Kpca { kernel: Kernel::default() };
            let methods = [recipes::lda(), Discriminant::Dcv {}, kpca, base.discriminant.clone()];
            let row = |(sets, variant): &Entry| {
                let entry =
                    |(name, method)| (format!("{sets}, {name}"), projected(variant, method));
                METHODS.into_iter().zip(methods.clone()).map(entry).collect::<Vec<_>>()
            };
            by_sets.iter().flat_map(row).collect()
        }
        Study::PcaEnergy => ENERGIES
            .map(|kept| (format!("{kept}%"), Variant { energy: Some(kept), ..base.clone() }))
            .into(),
        Study::Fusion => {
            let both_levels = |(sets, variant): &Entry| {
                [("feature", Fusion::Feature), ("decision", Fusion::Decision)].map(
                    |(level, fusion)| {
                        (format!("{sets}, {level} level"), Variant { fusion, ..variant.clone() })
                    },
                )
            };
            let (single, joined) = by_sets.split_at(3);
            single.iter().cloned().chain(joined.iter().flat_map(both_levels)).collect()
        }
        Study::Kernels => {
            let polynomials = [2, 3].map(|degree| Kernel::Polynomial { degree });
            let gaussians = [1.0, 2.0, 4.0, 8.0, 16.0].map(|width| Kernel::Gaussian { width });
            let kdcv =
                |kernel: Kernel| (kernel.to_string(), Discriminant::Kdcv { kernels: vec![kernel] });
            let linear = ("linear (DCV)".to_owned(), Discriminant::Dcv {});
            let chosen = ("chosen in training".to_owned(), Discriminant::choosing_kernel());
            let all = [linear].into_iter().chain(polynomials.map(kdcv)).chain(gaussians.map(kdcv));
            all.chain([chosen]).map(|(name, method)| (name, projected(base, method))).collect()
        }
        Study::CpuTime => by_sets.into(),
        Study::Wavelets => Vec::new(),
    }
}
