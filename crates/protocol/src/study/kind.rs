//! Which studies there are.

use std::fmt;

use gaborface::{Method, Recipe};

/// An experiment of a paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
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
        out.write_str(match self {
            Self::Table1 => "table1",
            Self::PcaEnergy => "pca-energy",
            Self::Fusion => "fusion",
            Self::Kernels => "kernels",
            Self::CpuTime => "cpu-time",
            Self::Wavelets => "wavelets",
        })
    }
}
