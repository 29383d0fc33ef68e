use gaborface_tensor::{Matrix, MatrixView};

use crate::centring::{centred, mean_row};
use crate::error::{check_setting, check_training};
use crate::linalg::{self, Eigen};
use crate::{Projection, Result, SubspaceError};

/// How many principal components to keep. Components of no variance are never kept.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Components {
    /// Every one.
    #[default]
    All,
    /// At most this many. A few of many are found by iteration: see [`Eigen::leading`].
    Count(usize),
    /// The fewest that hold this share of the variance, above 0 and at most 1.
    Energy(f64),
}

impl Components {
    /// Checks the range of the count or share.
    pub fn check(self) -> Result<()> {
        match self {
            Self::All => Ok(()),
            Self::Count(count) => check_setting(count > 0, "keep at least one component"),
            Self::Energy(share) => check_setting(
                share > 0.0 && share <= 1.0,
                "the energy share must be above 0 and at most 1",
            ),
        }
    }

    /// How many to keep of all the `variances`, which are in descending order.
    pub fn count_among(self, variances: &[f64]) -> usize {
        let wanted = match self {
            Self::All => variances.len(),
            Self::Count(count) => count,
            Self::Energy(share) => {
                let mut missing = share * variances.iter().sum::<f64>();
                let still_short = |variance: &&f64| {
                    missing -= *variance;
                    missing > 0.0
                };
                1 + variances.iter().take_while(still_short).count()
            }
        };
        wanted.min(variances.len())
    }

    /// These components of a Gram or scatter matrix whose rank is at most `rank`.
    pub(crate) fn of(self, symmetric: MatrixView<'_>, rank: usize) -> Result<Eigen> {
        self.check()?;
        let wanted = if let Self::Count(count) = self { count.min(rank) } else { rank };
        let eigen = Eigen::leading(symmetric, wanted)?;
        match self.count_among(&eigen.values) {
            0 => Err(SubspaceError::NoVariation),
            count => Ok(eigen.truncated(count)),
        }
    }

    /// These principal axes of rows that are centred already, from the smaller of their Gram and
    /// scatter matrices, and the sum of squares along each.
    pub(crate) fn axes(self, rows: MatrixView<'_>, rank: usize) -> Result<(Matrix, Vec<f64>)> {
        if rows.cols() <= rows.rows() {
            let eigen = self.of(linalg::scatter(rows).view(), rank)?;
            return Ok((linalg::narrow(eigen.vectors.view()), eigen.values));
        }
        let eigen = self.of(linalg::gram(rows).view(), rank)?;
        let mut axes = linalg::product(linalg::narrow(eigen.vectors.view()).view(), rows)?;
        linalg::normalise_rows(&mut axes);
        Ok((axes, eigen.values))
    }
}

/// Settings of principal component analysis.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct PcaParams {
    /// How many components to keep.
    pub components: Components,
}

gaborface_tensor::setters!(PcaParams {
    with_components(components: Components),
});

impl PcaParams {
    /// Keeps `components`.
    pub fn new(components: Components) -> Self {
        Self { components }
    }

    /// Finds the principal axes of the rows of `samples`.
    pub fn fit(&self, samples: MatrixView<'_>) -> Result<Pca> {
        check_training(samples)?;
        let (mean, freedom) = (mean_row(samples), samples.rows() - 1);
        let (basis, squares) = self.components.axes(centred(samples, &mean)?.view(), freedom)?;
        let variances = squares.iter().map(|sum| sum / freedom as f64).collect();
        Ok(Pca { projection: Projection::new(mean, basis)?, variances })
    }
}

/// Orthonormal principal axes, in descending order of variance.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pca {
    projection: Projection,
    variances: Vec<f64>,
}

impl Pca {
    /// The training variance along each axis, with divisor N − 1.
    pub fn variances(&self) -> &[f64] {
        &self.variances
    }

    /// The mean and the axes.
    pub fn projection(&self) -> &Projection {
        &self.projection
    }

    /// The coordinates of each row of `samples`.
    pub fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix> {
        self.projection.transform(samples)
    }
}
