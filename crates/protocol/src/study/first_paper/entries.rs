//! The variants that each experiment of Tan and Triggs compares.

use gaborface::Kernel;
use gaborface::holistic::{Discriminant, Fusion};

use crate::study::Study;
use crate::study::variants::Set::{Gabor, Grey, Lbp};
use crate::study::variants::{Set, Variant};

/// The rows of the paper's Table 1, and their rank-1 rates on FRGC 1.0.4 with each of [`METHODS`].
pub(super) const TABLE_1: [(&str, &[Set], [f64; 4]); 5] = [
    ("Gabor", &[Gabor], [0.523, 0.822, 0.451, 0.837]),
    ("LBP", &[Lbp], [0.508, 0.786, 0.527, 0.834]),
    ("Grey", &[Grey], [0.362, 0.632, 0.352, 0.669]),
    ("Gabor + LBP", &[Gabor, Lbp], [0.561, 0.891, 0.500, 0.893]),
    ("Gabor + LBP + grey", &[Gabor, Lbp, Grey], [0.597, 0.898, 0.535, 0.906]),
];
pub(super) const METHODS: [&str; 4] = ["LDA", "DCV", "KPCA", "KDCV"];
/// The shares of the energy in the sweep, in per cent.
pub(super) const ENERGIES: [u8; 8] = [50, 70, 80, 85, 90, 95, 99, 100];

/// A variant under its name.
pub(super) type Entry = (String, Variant);

/// The variants of `base` that `study` tries.
pub(super) fn entries(study: Study, base: &Variant) -> Vec<Entry> {
    let by_sets =
        TABLE_1.map(|(name, sets, _)| (name.to_owned(), Variant { sets, ..base.clone() }));
    let projected = |variant: &Variant, discriminant| Variant { discriminant, ..variant.clone() };
    match study {
        Study::Table1 => {
            let kpca = Discriminant::Kpca { kernel: Kernel::default() };
            let methods =
                [Discriminant::BASELINE_LDA, Discriminant::Dcv {}, kpca, base.discriminant.clone()];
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
